package sightline.ui.table;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import sightline.table.Row;
import sightline.table.RowHierarchy;
import sightline.table.TreePath;

/** The expanded and collapsed nodes of a {@link TableViewer} whose table is a tree. */
final class TreeState {
    private final Set<TreePath> collapsedPaths = new HashSet<>();
    private final Consumer<TreePath> onToggled;
    private Optional<RowHierarchy> hierarchy = Optional.empty();

    TreeState(Consumer<TreePath> onToggled) {
        this.onToggled = onToggled;
    }

    /** {@code newHierarchy} is empty for a flat table. A filter expands all nodes, so that its matches are visible. */
    void setHierarchy(Optional<RowHierarchy> newHierarchy, boolean isFiltered) {
        hierarchy = newHierarchy;
        if (isFiltered) {
            collapsedPaths.clear();
        }
    }

    Optional<RowHierarchy> getHierarchy() {
        return hierarchy;
    }

    /** Returns empty for a flat table. */
    Optional<List<Row>> listRows() {
        return hierarchy.map(tree -> tree.listRows(collapsedPaths));
    }

    boolean hasChildren(TreePath path) {
        return hierarchy.filter(tree -> !tree.getChildren(path).isEmpty()).isPresent();
    }

    boolean isExpanded(TreePath path) {
        return hasChildren(path) && !collapsedPaths.contains(path);
    }

    void setExpanded(TreePath path, boolean isExpanded) {
        if (hasChildren(path) && (isExpanded ? collapsedPaths.remove(path) : collapsedPaths.add(path))) {
            onToggled.accept(path);
        }
    }

    void expandAncestors(TreePath path) {
        for (TreePath ancestor = path.parent(); ancestor != null; ancestor = ancestor.parent()) {
            collapsedPaths.remove(ancestor);
        }
    }
}
