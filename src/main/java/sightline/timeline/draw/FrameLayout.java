package sightline.timeline.draw;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import sightline.model.EventRef;
import sightline.model.GpuOp;
import sightline.timeline.Timeline;
import sightline.timeline.rows.LanePosition;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.rows.RowLayout;
import sightline.timeline.view.Viewport;
import sightline.util.TimeRange;

/**
 * The coordinates of everything in one frame. Painting and hit testing both use it.
 *
 * @param scroll the vertical offset of the rows that are not pinned
 */
public record FrameLayout(Timeline timeline, RowLayout layout, Viewport view, Geometry geometry, int scroll) {
    private static final int HIT_TOLERANCE_PX = 3;

    /** Far outside any frame, and small enough that integer arithmetic does not overflow. */
    private static final double MAX_COORDINATE = 1e8;

    /** The pinned rows have at most two thirds of the height. */
    public PixelRect getPinnedRect() {
        PixelRect rows = geometry.getRowsRect();
        return rows.withY(rows.top(), rows.top() + Math.min(layout.getPinnedHeight(), rows.getHeight() * 2 / 3));
    }

    public PixelRect getScrollingRect() {
        return geometry.getRowsRect().withY(getPinnedRect().bottom(), geometry.height());
    }

    public PixelRect getContainerRect(RowBounds row) {
        return row.pinned() ? getPinnedRect() : getScrollingRect();
    }

    public int getMaxScroll() {
        return Math.max(0, layout.getScrollingHeight() - getScrollingRect().getHeight());
    }

    public List<RowBounds> getVisibleRows() {
        List<RowBounds> rows =
                new ArrayList<>(layout.findRowsBetween(true, 0, getPinnedRect().getHeight()));
        rows.addAll(layout.findRowsBetween(
                false, scroll, scroll + getScrollingRect().getHeight()));
        return rows;
    }

    /** Returns the indexes of the strips of {@code row} that are on screen. */
    IntStream getVisibleStrips(RowBounds row) {
        int top = getRect(row).top();
        PixelRect container = getContainerRect(row);
        return row.strips().isEmpty()
                ? IntStream.empty()
                : IntStream.rangeClosed(
                        row.getStripAt(container.top() - top), row.getStripAt(container.bottom() - top));
    }

    /** Returns the process header that covers the first scrolling row. */
    public Optional<RowBounds> findStickyHeader() {
        return layout.findStickyHeader(scroll);
    }

    PixelRect getRectBelowHeader() {
        PixelRect container = getScrollingRect();
        return findStickyHeader()
                .map(row -> container.withY(getRect(row).bottom(), container.bottom()))
                .orElse(container);
    }

    /** Returns the rectangle of a row, including its header. */
    public PixelRect getRect(RowBounds row) {
        int top = getContainerRect(row).top() + row.top() - (row.pinned() ? 0 : scroll);
        return geometry.getBounds().withY(top, top + row.height());
    }

    /** Returns the rectangle of a strip, excluding the gap below it. */
    public PixelRect getRect(RowBounds row, int strip) {
        int top = getRect(row).top() + row.getStripTop(strip);
        return geometry.getPlotRect().withY(top, top + row.stripHeight() - geometry.toPixels(1));
    }

    public double getX(long time) {
        PixelRect plot = geometry.getPlotRect();
        return Math.max(
                -MAX_COORDINATE, Math.min(MAX_COORDINATE, plot.left() + view.getPositionOf(time) * plot.getWidth()));
    }

    /** Returns 0 at the left edge of the plot and 1 at its right edge. */
    public double getPositionAt(double x) {
        return (x - geometry.getPlotRect().left()) / geometry.getPlotRect().getWidth();
    }

    /** Returns the part of {@code strip} that a time range covers, at least one pixel wide. */
    public PixelRect getTimeRect(PixelRect strip, long fromNs, long toNs) {
        int left = (int) Math.round(getX(fromNs));
        return strip.withX(left, Math.max(left + 1, (int) Math.round(getX(toNs))));
    }

    /** Returns the rectangle of an event in its lane or its collapsed group. It can be off screen. */
    public Optional<PixelRect> getRect(EventRef event) {
        TimeRange time = event.getTimeRange();
        return timeline.findLanePosition(event)
                .flatMap(position -> layout.findVisibleAncestor(position.row()).map(row -> {
                    int last = row.strips().size() - 1;
                    int strip = row.row() == position.row()
                            ? position.lane()
                            : event.getDescriptor() instanceof GpuOp ? last : 0;
                    PixelRect line = last < 0 ? getRect(row) : getRect(row, Math.min(strip, last));
                    // A row that has scrolled under the pinned rows is treated as above the frame.
                    boolean covered = line.getMiddleY() < getContainerRect(row).top();
                    return getTimeRect(covered ? line.withY(-line.getHeight(), 0) : line, time.fromNs(), time.toNs());
                }));
    }

    /** Returns 0 if the lane is visible, and otherwise the distance that centers it. */
    public int computeScrollDelta(LanePosition position) {
        PixelRect container = getRectBelowHeader();
        return layout.findVisibleAncestor(position.row())
                .map(row -> getRect(row, position.lane()))
                .filter(lane -> lane.top() < container.top() || lane.bottom() > container.bottom())
                .map(lane -> lane.getMiddleY() - container.getMiddleY())
                .orElse(0);
    }

    /** Returns the time range of the pixel at {@code x}, at least 1 ns long. */
    public TimeRange getTimeRangeAt(double x) {
        long fromNs = view.getFirstTimeAtOrAfter(getPositionAt(x)) - 1;
        return new TimeRange(fromNs, Math.max(fromNs + 1, view.getFirstTimeAtOrAfter(getPositionAt(x + 1))));
    }

    public Optional<RowBounds> findRowAt(double y) {
        boolean pinned = y < getScrollingRect().top();
        int within = (int) Math.floor(y)
                - (pinned ? getPinnedRect().top() : getScrollingRect().top() - scroll);
        return findStickyHeader()
                .filter(row -> !pinned && within < row.getBottom())
                .or(() -> layout.findRowsBetween(pinned, within, within + 1).stream()
                        .findFirst());
    }

    /** Returns the event at a point, or the nearest one within a few pixels. */
    public Optional<Hit> findHitAt(double x, double y) {
        if (!geometry.getPlotRect().containsPoint(x, y)) {
            return Optional.empty();
        }
        long time = view.getFirstTimeAtOrAfter(getPositionAt(x));
        return findRowAt(y).filter(row -> !row.strips().isEmpty()).flatMap(row -> {
            int strip = row.getStripAt((int) y - getRect(row).top());
            return row.strips().get(strip).stream()
                    .flatMap(lane -> lane.findNeighbors(time)
                            .mapToObj(index -> new Hit(
                                    lane.getEvent(index),
                                    getTimeRect(getRect(row, strip), lane.getStartNs(index), lane.getEndNs(index)))))
                    .filter(hit -> hit.getDistanceTo(x) <= geometry.toPixels(HIT_TOLERANCE_PX))
                    .min(Comparator.comparingDouble(hit -> hit.getDistanceTo(x)));
        });
    }

    public record Hit(EventRef event, PixelRect area) {
        /** Returns the distance in whole pixels, which is 0 inside the rectangle. */
        double getDistanceTo(double x) {
            return Math.max(0, Math.max(area.left() - Math.floor(x), Math.floor(x) + 1 - area.right()));
        }
    }
}
