package sightline.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a tree table, by parent. Every row has a {@link TreePath}, and the table has all ancestors of a row. */
public final class RowHierarchy {
    private final Map<TreePath, Row> rowsByPath = new HashMap<>();
    private final Set<TreePath> selectedPaths = new HashSet<>();
    private final Map<@Nullable TreePath, List<Row>> childrenByParent = new HashMap<>();

    /** Keeps the {@code selected} ones of {@code allRows} and their ancestors. Siblings are in the order of {@code selected}. */
    public RowHierarchy(List<Row> allRows, List<Row> selected) {
        allRows.forEach(row -> rowsByPath.putIfAbsent(getPath(row), row));
        selected.forEach(row -> selectedPaths.add(getPath(row)));
        Set<TreePath> addedPaths = new HashSet<>();
        for (Row row : selected) {
            TreePath path = getPath(row);
            // A selected ancestor is added at its own position.
            while (addedPaths.add(path)) {
                childrenByParent
                        .computeIfAbsent(path.parent(), _ -> new ArrayList<>())
                        .add(Objects.requireNonNull(rowsByPath.get(path)));
                path = path.parent() == null || selectedPaths.contains(path.parent()) ? path : path.parent();
            }
        }
    }

    public static TreePath getPath(Row row) {
        return row.findKey(TreePath.class).orElseThrow();
    }

    public Optional<Row> findRow(TreePath path) {
        return Optional.ofNullable(rowsByPath.get(path));
    }

    /** Returns false for a row that is only the ancestor of a selected one. */
    public boolean isSelected(TreePath path) {
        return selectedPaths.contains(path);
    }

    /** Returns the top level for a null {@code parent}. */
    public List<Row> getChildren(@Nullable TreePath parent) {
        return childrenByParent.getOrDefault(parent, List.of());
    }

    /** Returns the rows in preorder, without the descendants of the {@code collapsed} ones. */
    public List<Row> listRows(Set<TreePath> collapsed) {
        List<Row> rows = new ArrayList<>();
        addRows(null, collapsed, rows);
        return rows;
    }

    private void addRows(@Nullable TreePath parent, Set<TreePath> collapsed, List<Row> rows) {
        for (Row child : getChildren(parent)) {
            rows.add(child);
            if (!collapsed.contains(getPath(child))) {
                addRows(getPath(child), collapsed, rows);
            }
        }
    }
}
