package sightline.timeline.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LaneSource;
import sightline.util.BinarySearch;
import sightline.util.Units;

/** The positions and heights of the visible rows of a {@link RowTree}. It is recreated when the tree changes. */
public final class RowLayout {
    private static final int LANE_HEIGHT_PX = 18;
    private static final int GROUP_HEIGHT_PX = 22;
    private static final int COUNTER_HEIGHT_PX = 24;
    private static final int SUMMARY_HEIGHT_PX = 35;
    private static final int DENSE_SUMMARY_HEIGHT_PX = 15;
    private static final int PADDING = 3;

    private final RowTree tree;
    private final double scale;
    private final boolean dense;
    private final List<RowBounds> pinned = new ArrayList<>();
    private final List<RowBounds> scrolling = new ArrayList<>();
    private final List<RowBounds> roots;
    private final Map<TimelineRow, RowBounds> boundsByRow = new HashMap<>();

    /** {@code scale} is the number of device pixels per layout pixel. */
    public RowLayout(RowTree tree, double scale) {
        this.tree = tree;
        this.scale = scale;
        dense = tree.isDense();
        tree.getSortedRoots().forEach(root -> addWithChildren(root, 0));
        roots = scrolling.stream().filter(row -> row.depth() == 0).toList();
        for (TimelineRow row : tree.getPinnedRows()) {
            String owner = row.getKind() == TimelineRow.Kind.PROCESS
                    ? ""
                    : row.getProcess()
                            .map(process -> process.getTitle() + " › ")
                            .orElse("");
            addRow(row, owner + row.getTitle(), 0, true);
        }
    }

    private void addWithChildren(TimelineRow row, int depth) {
        if (tree.isVisible(row)) {
            addRow(row, row.getTitle(), depth, false);
            if (tree.isExpanded(row)) {
                row.getChildren().forEach(child -> addWithChildren(child, depth + 1));
            }
        }
    }

    private void addRow(TimelineRow row, String title, int depth, boolean isPinned) {
        boolean expanded = tree.isExpanded(row) && !(isPinned && row.isGroup());
        List<List<Lane>> strips = getVisibleStrips(row, expanded);
        String detail = tree.getOrder().formatDetail(row);
        int stripHeight = toPixels(LANE_HEIGHT_PX);
        int height = toPixels(COUNTER_HEIGHT_PX);
        if (row.isGroup()) {
            boolean summary = row.getKind() == TimelineRow.Kind.PROCESS && !expanded;
            height = toPixels(summary ? (dense ? DENSE_SUMMARY_HEIGHT_PX : SUMMARY_HEIGHT_PX) : GROUP_HEIGHT_PX);
            stripHeight = (height - toPixels(summary && dense ? 1 : PADDING)) / Math.max(1, strips.size());
        } else if (!strips.isEmpty()) {
            height = strips.size() * stripHeight + toPixels(PADDING);
            int hiddenCount = row.getStrips().size() - strips.size();
            detail = hiddenCount > 0 ? "+" + Units.formatCount(hiddenCount, "level") : detail;
        }
        List<RowBounds> list = isPinned ? pinned : scrolling;
        RowBounds bounds = new RowBounds(
                row, title, detail, depth, expanded, isPinned, getHeight(list), height, strips, stripHeight);
        list.add(bounds);
        boundsByRow.put(row, bounds);
    }

    /** An expanded group has no summary strips, except for a GPU with several streams. */
    private static List<List<Lane>> getVisibleStrips(TimelineRow row, boolean expanded) {
        List<List<Lane>> strips = row.getStrips();
        if (!expanded) {
            return strips.subList(0, row.getCollapsedLaneCount());
        }
        if (!row.isGroup()) {
            return strips;
        }
        long streams = row.getChildren().stream()
                .filter(child -> child.getKind() == TimelineRow.Kind.EVENTS)
                .map(child -> child.getStrips().getFirst().getFirst().getSource())
                .filter(LaneSource::isGpuWork)
                .count();
        return streams > 1 ? strips : List.of();
    }

    private int toPixels(int length) {
        return (int) Math.round(length * scale);
    }

    private static int getHeight(List<RowBounds> rows) {
        return rows.isEmpty() ? 0 : rows.get(rows.size() - 1).getBottom();
    }

    public double getScale() {
        return scale;
    }

    public int getPinnedHeight() {
        return getHeight(pinned);
    }

    public int getScrollingHeight() {
        return getHeight(scrolling);
    }

    /** Returns the pinned or the scrolling rows that overlap {@code [top, bottom)}. */
    public List<RowBounds> findRowsBetween(boolean isPinned, int top, int bottom) {
        List<RowBounds> rows = isPinned ? pinned : scrolling;
        int first =
                BinarySearch.findFirst(0, rows.size(), index -> rows.get(index).getBottom() > top);
        return rows.subList(
                first,
                BinarySearch.findFirst(
                        first, rows.size(), index -> rows.get(index).top() >= bottom));
    }

    /** Returns the header of the topmost process, positioned to stay on screen until the next one displaces it. */
    public Optional<RowBounds> findStickyHeader(int scroll) {
        int next = BinarySearch.findFirst(
                0, roots.size(), index -> roots.get(index).top() >= scroll);
        if (next == 0 || roots.size() == 1 || !roots.get(next - 1).expanded()) {
            return Optional.empty();
        }
        RowBounds root = roots.get(next - 1);
        int end = next < roots.size() ? roots.get(next).top() : getScrollingHeight();
        return Optional.of(root.withTop(Math.min(scroll, end - root.height())));
    }

    /**
     * Returns the bounds of {@code row}, preferring its pinned copy, or of its collapsed ancestor. Empty if it is
     * hidden.
     */
    public Optional<RowBounds> findVisibleAncestor(TimelineRow row) {
        return row.streamAncestry()
                .map(boundsByRow::get)
                .filter(Objects::nonNull)
                .findFirst()
                .filter(bounds -> bounds.row() == row || !bounds.expanded());
    }
}
