package sightline.report.calltree;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallLabel;
import sightline.analysis.calltree.CallTree;
import sightline.model.SourceLocation;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.TreePath;

/** Lists the nodes of a call tree as rows, each below its parent. */
final class TreeRows {
    private TreeRows() {}

    /**
     * Returns the nodes that pass {@code filter} in preorder, with siblings in descending order of {@code weight}.
     *
     * @param cellFactory returns the cells that follow the path
     */
    static <V> List<Row> createRows(
            CallTree<V> root,
            Predicate<CallTree<V>> filter,
            ToLongFunction<V> weight,
            Function<CallTree<V>, Row> cellFactory) {
        List<Map.Entry<TreePath, CallTree<V>>> nodes = new ArrayList<>();
        addChildren(root, null, filter, Comparator.comparingLong(node -> -weight.applyAsLong(node.getValue())), nodes);
        return Table.createLazyRows(nodes.size(), index -> {
            TreePath path = nodes.get(index).getKey();
            CallTree<V> node = nodes.get(index).getValue();
            return Row.fromCells(path.formatPath())
                    .appendCells(cellFactory.apply(node))
                    .withKey(path)
                    .withKey(node.getLabel())
                    .withKey(findLocation(node));
        });
    }

    /** GPU work has the line of its directive, and a routine that of its first one. */
    private static @Nullable SourceLocation findLocation(CallTree<?> node) {
        Stream<CallTree<?>> related = node.getLabel().kind() == CallLabel.Kind.ROUTINE
                ? node.getChildren().stream().map(child -> child)
                : Stream.concat(Stream.of(node), Stream.ofNullable(node.getParent()));
        return related.flatMap(other -> Stream.ofNullable(other.getLabel().location()))
                .min(Comparator.comparingInt(SourceLocation::line))
                .orElse(null);
    }

    /** A node is kept if it or one of its descendants passes the filter. */
    private static <V> void addChildren(
            CallTree<V> parent,
            @Nullable TreePath parentPath,
            Predicate<CallTree<V>> filter,
            Comparator<CallTree<V>> order,
            List<Map.Entry<TreePath, CallTree<V>>> nodes) {
        for (CallTree<V> node : parent.getChildren().stream().sorted(order).toList()) {
            TreePath path = new TreePath(parentPath, node.getLabel().name());
            nodes.add(Map.entry(path, node));
            int sizeWithoutChildren = nodes.size();
            addChildren(node, path, filter, order, nodes);
            if (nodes.size() == sizeWithoutChildren && !filter.test(node)) {
                nodes.removeLast();
            }
        }
    }
}
