package sightline.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The key of a row that is a node of a tree. A top-level node has no parent. */
public record TreePath(@Nullable TreePath parent, String name) {
    private static final String SEPARATOR = "/";
    private static final String INDENT = "  ";

    public int getDepth() {
        return parent == null ? 0 : parent.getDepth() + 1;
    }

    /** Returns the text of the row's name cell, such as {@code step/physics/radiation}. */
    public String formatPath() {
        return parent == null ? name : parent.formatPath() + SEPARATOR + name;
    }

    public static String formatPath(List<String> names) {
        return String.join(SEPARATOR, names);
    }

    /** {@code names} are from the top level down, and not empty. */
    public static TreePath fromNames(List<String> names) {
        return new TreePath(names.size() == 1 ? null : fromNames(names.subList(0, names.size() - 1)), names.getLast());
    }

    public List<String> listNames() {
        return Stream.iterate(this, Objects::nonNull, path -> path.parent)
                .map(TreePath::name)
                .toList()
                .reversed();
    }

    public static boolean isTree(Table table) {
        return !(table.rows() instanceof PartitionedRows)
                && !table.isEmpty()
                && table.rows().getFirst().findKey(TreePath.class).isPresent();
    }

    /** Replaces the path of each row that follows its ancestors with its indented name. A sorted or filtered row keeps its path. */
    public static List<Row> indentNames(List<Row> rows, int nameColumn) {
        List<Row> indented = new ArrayList<>();
        Deque<TreePath> ancestors = new ArrayDeque<>();
        for (Row row : rows) {
            TreePath path = RowHierarchy.getPath(row);
            while (!ancestors.isEmpty() && !ancestors.element().equals(path.parent)) {
                ancestors.pop();
            }
            List<@Nullable Object> cells = new ArrayList<>(row.cells());
            if (!ancestors.isEmpty()) {
                cells.set(nameColumn, INDENT.repeat(ancestors.size()) + path.name);
            }
            ancestors.push(path);
            indented.add(new Row(cells, row.keys()));
        }
        return indented;
    }
}
