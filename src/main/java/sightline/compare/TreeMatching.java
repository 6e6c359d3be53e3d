package sightline.compare;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sightline.compare.profile.ReportProfile;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.TreePath;

/** Matches the paths of two trees, whose directives and kernels can have moved. Other summaries have no paths. */
final class TreeMatching {
    private final Map<String, String> renames = new HashMap<>();

    /** The keys of each node by its path in the after run, or in the before run if it was removed. */
    private final Map<String, List<Object>> keysByPath = new HashMap<>();

    /** {@code nodeRenames} maps the names of nodes in the before run to those in the after run. */
    TreeMatching(List<ReportProfile.Node> before, List<ReportProfile.Node> after, Map<String, String> nodeRenames) {
        for (ReportProfile.Node node : before) {
            TreePath renamed = TreePath.fromNames(node.path().stream()
                    .map(name -> nodeRenames.getOrDefault(name, name))
                    .toList());
            renames.put(TreePath.formatPath(node.path()), renamed.formatPath());
            keysByPath.put(TreePath.formatPath(node.path()), List.of(renamed, node.label()));
        }
        after.forEach(node -> keysByPath.put(
                TreePath.formatPath(node.path()), List.of(TreePath.fromNames(node.path()), node.label())));
    }

    boolean isTree() {
        return !keysByPath.isEmpty();
    }

    Map<String, String> getRenames() {
        return renames;
    }

    /** Adds the keys of its node to each row of a diff. */
    Table addKeys(Table diff) {
        return !isTree()
                ? diff
                : diff.withRows(Table.createLazyRows(diff.rows().size(), index -> {
                    Row row = diff.rows().get(index);
                    return row.appendCells(new Row(
                            List.of(),
                            Objects.requireNonNull(
                                    keysByPath.get(Diff.getChange(row).name()))));
                }));
    }
}
