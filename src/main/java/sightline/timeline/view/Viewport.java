package sightline.timeline.view;

import sightline.util.TimeRange;

/**
 * The visible time range. The left edge is an integer plus a fraction, so that its precision is constant over a run of
 * days. A position is 0 at the left edge and 1 at the right.
 */
public record Viewport(long originNs, double fractionNs, double spanNs) {
    /** At the maximum zoom, 1 ns is a tenth of the width. */
    public static final double MIN_SPAN_NS = 10;

    private static final double MARGIN_FRACTION = 0.1;

    public static Viewport fromRange(TimeRange range) {
        return new Viewport(range.fromNs(), 0, Math.max(MIN_SPAN_NS, (double) range.getLengthNs()));
    }

    /** Centers {@code range}, with a margin on each side. */
    public static Viewport createAround(TimeRange range) {
        double span = Math.max(MIN_SPAN_NS, range.getLengthNs() * (1 + 2 * MARGIN_FRACTION));
        return new Viewport(range.fromNs(), 0, span).shiftAndResize((range.getLengthNs() - span) / 2, span);
    }

    /** Returns the smallest integer range that covers the viewport. */
    public TimeRange getRange() {
        return new TimeRange(originNs, originNs + (long) Math.ceil(fractionNs + spanNs));
    }

    public double getPositionOf(long timeNs) {
        return (timeNs - originNs - fractionNs) / spanNs;
    }

    /** Rounds to the nearest nanosecond. */
    public long getTimeAt(double position) {
        return originNs + Math.round(fractionNs + position * spanNs);
    }

    /** Rounds up to a whole nanosecond. */
    public long getFirstTimeAtOrAfter(double position) {
        return originNs + (long) Math.ceil(fractionNs + position * spanNs);
    }

    public Viewport shiftBy(long shiftNs) {
        return new Viewport(originNs + shiftNs, fractionNs, spanNs);
    }

    /** Moves right by a fraction of the width. */
    public Viewport panBy(double widths) {
        return shiftAndResize(widths * spanNs, spanNs);
    }

    /** Zooms in by {@code factor}, keeping the time at {@code position} fixed. */
    public Viewport zoomBy(double factor, double position) {
        double newSpan = Math.max(MIN_SPAN_NS, spanNs / factor);
        return shiftAndResize(position * (spanNs - newSpan), newSpan);
    }

    public Viewport centerOn(long timeNs) {
        return new Viewport(timeNs, 0, spanNs).panBy(-0.5);
    }

    /** Moves the viewport into {@code bounds}, and narrows it if necessary. */
    public Viewport clampTo(TimeRange bounds) {
        if (spanNs >= bounds.getLengthNs()) {
            return fromRange(bounds);
        }
        if (getPositionOf(bounds.fromNs()) > 0) {
            return new Viewport(bounds.fromNs(), 0, spanNs);
        }
        return getPositionOf(bounds.toNs()) < 1 ? new Viewport(bounds.toNs(), 0, spanNs).panBy(-1) : this;
    }

    /** Pans to {@code event}, and also zooms if it is too long or too short to see at the current scale. */
    public Viewport revealRange(TimeRange range) {
        double widthFraction = range.getLengthNs() / spanNs;
        long middle = range.fromNs() + range.getLengthNs() / 2;
        if (widthFraction > 1) {
            return createAround(range);
        }
        if (widthFraction < 0.004 && range.getLengthNs() > 0) {
            return new Viewport(middle, 0, Math.max(MIN_SPAN_NS, range.getLengthNs() * 12.0)).centerOn(middle);
        }
        return getPositionOf(range.fromNs()) >= 0 && getPositionOf(range.toNs()) <= 1 ? this : centerOn(middle);
    }

    private Viewport shiftAndResize(double shiftNs, double newSpan) {
        double left = fractionNs + shiftNs;
        double whole = Math.floor(left);
        return new Viewport(originNs + (long) whole, left - whole, newSpan);
    }
}
