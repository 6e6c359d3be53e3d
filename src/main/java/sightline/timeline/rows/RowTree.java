package sightline.timeline.rows;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The user's state of the rows: expanded, pinned, hidden, filtered and sorted. */
public final class RowTree {
    /** With more processes, each is initially one thin row. */
    private static final int MAX_EXPANDED_PROCESSES = 8;

    private final List<TimelineRow> roots;
    private final Set<TimelineRow> expanded = new HashSet<>();
    private final Set<TimelineRow> hidden = new HashSet<>();
    private final Set<TimelineRow> pinned = new LinkedHashSet<>();
    private final Set<TimelineRow> closedUnderFilter = new HashSet<>();
    private final Set<TimelineRow> aboveMatches = new HashSet<>();
    private final Set<TimelineRow> matches = new HashSet<>();
    private boolean filtered;
    private RankOrder order = RankOrder.BY_RANK;

    /** Expands all processes if there are at most two, the first one if there are a few, and otherwise none. */
    public RowTree(List<TimelineRow> roots) {
        this.roots = roots;
        expandAll();
        expanded.removeIf(row -> row.getKind() == TimelineRow.Kind.WORKER);
        List<TimelineRow> processes = getProcessRows();
        if (processes.size() > 2) {
            processes.stream().skip(isDense() ? 0 : 1).forEach(expanded::remove);
        }
    }

    private List<TimelineRow> getProcessRows() {
        return roots.stream()
                .filter(row -> row.getKind() == TimelineRow.Kind.PROCESS)
                .toList();
    }

    public boolean isDense() {
        return getProcessRows().size() > MAX_EXPANDED_PROCESSES;
    }

    public static boolean canExpand(TimelineRow row) {
        return row.isGroup() || row.getStrips().size() > row.getCollapsedLaneCount();
    }

    public boolean isExpanded(TimelineRow row) {
        return aboveMatches.contains(row) ? !closedUnderFilter.contains(row) : expanded.contains(row);
    }

    public void toggleExpanded(TimelineRow row) {
        toggleMembership(aboveMatches.contains(row) ? closedUnderFilter : expanded, row);
    }

    private static void toggleMembership(Set<TimelineRow> rows, TimelineRow row) {
        if (!rows.remove(row)) {
            rows.add(row);
        }
    }

    /** Does not expand helper threads and launchers. */
    public void expandAll() {
        closedUnderFilter.clear();
        roots.stream()
                .flatMap(TimelineRow::streamSubtree)
                .filter(row -> row.isGroup() && row.streamAncestry().noneMatch(RowTree::isAuxiliary))
                .forEach(expanded::add);
    }

    private static boolean isAuxiliary(TimelineRow row) {
        return row.getKind() == TimelineRow.Kind.AUXILIARY;
    }

    /** Leaves one row per process. */
    public void collapseAll() {
        roots.forEach(expanded::remove);
        closedUnderFilter.addAll(roots);
    }

    /** Expands and unhides the rows that conceal a lane. Does not change the filter. */
    public void revealLane(LanePosition position) {
        position.row().streamAncestry().forEach(row -> {
            hidden.remove(row);
            closedUnderFilter.remove(row);
            if (row.isGroup() || position.lane() >= row.getCollapsedLaneCount()) {
                expanded.add(row);
            }
        });
    }

    public boolean isPinned(TimelineRow row) {
        return pinned.contains(row);
    }

    public void togglePinned(TimelineRow row) {
        toggleMembership(pinned, row);
    }

    List<TimelineRow> getPinnedRows() {
        return List.copyOf(pinned);
    }

    public void hideRow(TimelineRow row) {
        hidden.add(row);
        pinned.remove(row);
    }

    public void hideRowsWithSameTitle(TimelineRow reference) {
        roots.stream()
                .flatMap(TimelineRow::streamSubtree)
                .filter(row -> row.getTitle().equals(reference.getTitle()))
                .forEach(this::hideRow);
    }

    public int getHiddenCount() {
        return hidden.size();
    }

    public void showHidden() {
        hidden.clear();
    }

    /** Keeps the rows whose names contain {@code text}, ignoring case, with their ancestors and descendants. */
    public void setFilter(String text) {
        String filterText = text.strip().toLowerCase(Locale.ROOT);
        filtered = !filterText.isEmpty();
        matches.clear();
        aboveMatches.clear();
        closedUnderFilter.clear();
        if (filtered) {
            roots.stream()
                    .flatMap(TimelineRow::streamSubtree)
                    .filter(row -> (row.getTitle() + " " + row.getDetail())
                            .toLowerCase(Locale.ROOT)
                            .contains(filterText))
                    .forEach(matches::add);
            matches.forEach(match -> match.streamAncestry().skip(1).forEach(aboveMatches::add));
        }
    }

    public boolean passesFilter(TimelineRow row) {
        return !filtered || aboveMatches.contains(row) || row.streamAncestry().anyMatch(matches::contains);
    }

    boolean isVisible(TimelineRow row) {
        return !hidden.contains(row) && passesFilter(row);
    }

    public RankOrder getOrder() {
        return order;
    }

    public void setOrder(RankOrder newOrder) {
        order = newOrder;
    }

    List<TimelineRow> getSortedRoots() {
        return roots.stream().sorted(order.createComparator()).toList();
    }
}
