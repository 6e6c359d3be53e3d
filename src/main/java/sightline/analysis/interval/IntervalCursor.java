package sightline.analysis.interval;

/** A position in an {@link IntervalSet}. Queries can come in any order, and take constant time if their times ascend. */
public final class IntervalCursor {
    private final IntervalSet intervals;
    private int index;
    private long previousEndNs = Long.MAX_VALUE;
    private long startNs;
    private long endNs;

    public interface Visitor {
        void visitInterval(long fromNs, long toNs);
    }

    public IntervalCursor(IntervalSet intervals) {
        this.intervals = intervals;
    }

    /** Moves to the first interval that ends after {@code timeNs}. */
    public IntervalCursor moveTo(long timeNs) {
        if (timeNs >= previousEndNs && timeNs >= endNs) {
            moveToNext();
        }
        if (timeNs < previousEndNs || timeNs >= endNs) {
            seekInterval(timeNs);
        }
        return this;
    }

    private void seekInterval(long timeNs) {
        index = intervals.skipEndedIntervals(timeNs < previousEndNs ? 0 : index, timeNs);
        previousEndNs = index == 0 ? Long.MIN_VALUE : intervals.getEndNs(index - 1);
        readInterval();
    }

    void moveToNext() {
        index++;
        previousEndNs = endNs;
        readInterval();
    }

    private void readInterval() {
        startNs = hasInterval() ? intervals.getStartNs(index) : Long.MAX_VALUE;
        endNs = hasInterval() ? intervals.getEndNs(index) : Long.MAX_VALUE;
    }

    public int getIndex() {
        return index;
    }

    /** Returns {@code Long.MIN_VALUE} at the first interval. */
    public long getPreviousEndNs() {
        return previousEndNs;
    }

    boolean hasInterval() {
        return index < intervals.size();
    }

    /** Returns {@code Long.MAX_VALUE} behind the last interval, as {@link #getEndNs} does. */
    public long getStartNs() {
        return startNs;
    }

    public long getEndNs() {
        return endNs;
    }

    public boolean contains(long timeNs) {
        return moveTo(timeNs).startNs <= timeNs;
    }

    /** Returns the length of the set's intersection with {@code [fromNs, toNs)}. */
    public long getOverlapNs(long fromNs, long toNs) {
        moveTo(fromNs);
        long firstOverlapNs = Math.max(0, Math.min(toNs, endNs) - Math.min(toNs, Math.max(fromNs, startNs)));
        return toNs <= endNs ? firstOverlapNs : firstOverlapNs + getLaterOverlapNs(toNs);
    }

    private long getLaterOverlapNs(long toNs) {
        int last = intervals.skipEndedIntervals(index + 1, toNs);
        return intervals.sumLengthsNs(index + 1, last)
                + (last < intervals.size() ? Math.max(0, toNs - intervals.getStartNs(last)) : 0);
    }

    /** Passes the parts of {@code [fromNs, toNs)} that are inside and outside the set to the visitors, in order. */
    public void splitRange(long fromNs, long toNs, Visitor inside, Visitor outside) {
        long timeNs = fromNs;
        while (timeNs < toNs) {
            moveTo(timeNs);
            long partEndNs = Math.min(toNs, startNs > timeNs ? startNs : endNs);
            if (startNs > timeNs) {
                outside.visitInterval(timeNs, partEndNs);
            } else {
                inside.visitInterval(timeNs, partEndNs);
            }
            timeNs = partEndNs;
        }
    }
}
