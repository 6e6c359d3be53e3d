package sightline.util;

/** The half-open range {@code [fromNs, toNs)}. */
public record TimeRange(long fromNs, long toNs) {
    /** Later than any trace, and small enough that adding a clock offset does not overflow. */
    public static final long MAX_TIME_NS = Long.MAX_VALUE / 2;

    public static final TimeRange UNBOUNDED = new TimeRange(-MAX_TIME_NS, MAX_TIME_NS);

    public long getLengthNs() {
        return toNs - fromNs;
    }

    public boolean isUnbounded() {
        return equals(UNBOUNDED);
    }

    /** An unbounded end stays unbounded. */
    public TimeRange shiftBy(long shiftNs) {
        return new TimeRange(
                fromNs == UNBOUNDED.fromNs ? fromNs : fromNs + shiftNs, toNs == UNBOUNDED.toNs ? toNs : toNs + shiftNs);
    }

    public TimeRange intersect(TimeRange other) {
        long startNs = Math.max(fromNs, other.fromNs);
        return new TimeRange(startNs, Math.max(startNs, Math.min(toNs, other.toNs)));
    }

    public TimeRange spanWith(TimeRange other) {
        return new TimeRange(Math.min(fromNs, other.fromNs), Math.max(toNs, other.toNs));
    }
}
