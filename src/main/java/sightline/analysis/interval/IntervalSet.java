package sightline.analysis.interval;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.Lazy;
import sightline.util.TimeRange;

/** An immutable set of times, as sorted, disjoint, non-adjacent half-open intervals outside the heap. */
public final class IntervalSet {
    public static final IntervalSet NONE = new Builder().build();
    public static final IntervalSet UNBOUNDED = fromRange(TimeRange.UNBOUNDED);

    /** Up to this many intervals, an overlap is summed directly, so that a short scope never computes the prefix sums. */
    private static final int MAX_SUMMED_INTERVALS = 16;

    private final LongColumn starts;
    private final LongColumn ends;
    private final long lengthNs;
    private final long shiftNs;
    private final Lazy<LongColumn> lengthsBefore = new Lazy<>(this::sumLengths);

    /** The stored form of a set. {@code shiftNs} is added to the times in the columns. */
    public record Index(LongColumn starts, LongColumn ends, long lengthNs, long shiftNs) {}

    /** Returns the set whose times are those of {@code index} plus {@code originNs}. */
    public IntervalSet(Index index, long originNs) {
        starts = index.starts;
        ends = index.ends;
        lengthNs = index.lengthNs;
        shiftNs = index.shiftNs + originNs;
    }

    /** Returns the stored form, with times relative to {@code originNs}. */
    public Index toIndex(long originNs) {
        return new Index(starts, ends, lengthNs, shiftNs - originNs);
    }

    public static IntervalSet fromRange(long startNs, long endNs) {
        return new Builder().addInterval(startNs, endNs).build();
    }

    public static IntervalSet fromRange(TimeRange range) {
        return fromRange(range.fromNs(), range.toNs());
    }

    private LongColumn sumLengths() {
        LongColumnBuilder sums = new LongColumnBuilder();
        long sumNs = 0;
        for (int index = 0; index < size(); index++) {
            sums.add(sumNs);
            sumNs += getEndNs(index) - getStartNs(index);
        }
        return sums.build();
    }

    public int size() {
        return starts.size();
    }

    public boolean isEmpty() {
        return starts.isEmpty();
    }

    public long getStartNs(int index) {
        return starts.get(index) + shiftNs;
    }

    public long getEndNs(int index) {
        return ends.get(index) + shiftNs;
    }

    public long getLengthNs() {
        return lengthNs;
    }

    /** Returns the first interval from {@code from} on that ends after {@code timeNs}, or {@link #size}. It is faster if that is near. */
    int skipEndedIntervals(int from, long timeNs) {
        return from == 0
                ? ends.findFirstAtLeast(0, size(), timeNs - shiftNs + 1)
                : ends.findFirstAtLeastNear(from, size(), timeNs - shiftNs + 1);
    }

    public boolean contains(long timeNs) {
        return new IntervalCursor(this).contains(timeNs);
    }

    /** Returns the length of the intersection with {@code [startNs, endNs)}. */
    public long getOverlapNs(long startNs, long endNs) {
        return new IntervalCursor(this).getOverlapNs(startNs, endNs);
    }

    public long getOverlapNs(TimeRange range) {
        return getOverlapNs(range.fromNs(), range.toNs());
    }

    /** Returns the total length of the intervals {@code [from, to)}. */
    long sumLengthsNs(int from, int to) {
        if (to - from > MAX_SUMMED_INTERVALS) {
            return getLengthBefore(to) - getLengthBefore(from);
        }
        long sumNs = 0;
        for (int index = from; index < to; index++) {
            sumNs += ends.get(index) - starts.get(index);
        }
        return sumNs;
    }

    private long getLengthBefore(int index) {
        return index == 0 ? 0 : index < size() ? lengthsBefore.get().get(index) : lengthNs;
    }

    /** Returns the range from the first start to the last end, or empty if the set is empty. */
    public Optional<TimeRange> findTimeSpan() {
        return isEmpty() ? Optional.empty() : Optional.of(new TimeRange(getStartNs(0), getEndNs(size() - 1)));
    }

    public IntervalSet union(IntervalSet other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Builder either = new Builder();
        IntervalCursor own = new IntervalCursor(this).moveTo(-TimeRange.MAX_TIME_NS);
        IntervalCursor others = new IntervalCursor(other).moveTo(-TimeRange.MAX_TIME_NS);
        while (own.hasInterval() || others.hasInterval()) {
            IntervalCursor earlier = own.getStartNs() <= others.getStartNs() ? own : others;
            either.addInterval(earlier.getStartNs(), earlier.getEndNs());
            earlier.moveToNext();
        }
        return either.build();
    }

    /** The cost is linear in the size of the smaller set and of the result. */
    public IntervalSet intersect(IntervalSet other) {
        if (other.size() < size()) {
            return other.intersect(this);
        }
        if (size() == 1 && getStartNs(0) <= other.getStartNs(0) && getEndNs(0) >= other.getEndNs(other.size() - 1)) {
            return other;
        }
        Builder both = new Builder();
        forEachPart(other, both::addInterval, (_, _) -> {});
        return both.build();
    }

    public IntervalSet subtract(IntervalSet other) {
        Builder remainder = new Builder();
        forEachPart(other, (_, _) -> {}, remainder::addInterval);
        return remainder.build();
    }

    private void forEachPart(
            IntervalSet other, IntervalCursor.Visitor insideOther, IntervalCursor.Visitor outsideOther) {
        IntervalCursor cursor = new IntervalCursor(other);
        for (int index = 0; index < size(); index++) {
            cursor.splitRange(getStartNs(index), getEndNs(index), insideOther, outsideOther);
        }
    }

    /** Collects intervals in any order. Those with ascending starts need no sorting. */
    public static final class Builder {
        private final LongColumnBuilder starts = new LongColumnBuilder();
        private final LongColumnBuilder ends = new LongColumnBuilder();
        private final List<IntervalSet> addedSets = new ArrayList<>();
        private long lengthNs;
        private long lastStartNs = Long.MIN_VALUE;
        private long lastEndNs = Long.MIN_VALUE;
        private @Nullable PairSorter earlierIntervals;
        private @Nullable IntervalSet result;

        public Builder addInterval(long startNs, long endNs) {
            if (endNs <= startNs) {
                return this;
            }
            if (startNs > lastEndNs) {
                flushLastInterval();
                lastStartNs = startNs;
                lastEndNs = endNs;
            } else if (startNs >= lastStartNs) {
                lastEndNs = Math.max(lastEndNs, endNs);
            } else {
                earlierIntervals = Objects.requireNonNullElseGet(earlierIntervals, PairSorter::new);
                earlierIntervals.addPair(startNs, endNs);
            }
            return this;
        }

        private void flushLastInterval() {
            if (lastEndNs > lastStartNs) {
                starts.add(lastStartNs);
                ends.add(lastEndNs);
                lengthNs += lastEndNs - lastStartNs;
            }
        }

        public Builder addAll(IntervalSet intervals) {
            addedSets.add(intervals);
            return this;
        }

        private static IntervalSet uniteSets(List<IntervalSet> sets) {
            int middle = sets.size() / 2;
            return middle == 0
                    ? sets.getFirst()
                    : uniteSets(sets.subList(0, middle)).union(uniteSets(sets.subList(middle, sets.size())));
        }

        /** No interval may be added afterward. */
        public IntervalSet build() {
            if (result == null) {
                flushLastInterval();
                addedSets.add(new IntervalSet(new Index(starts.build(), ends.build(), lengthNs, 0), 0));
                if (earlierIntervals != null) {
                    Builder sorted = new Builder();
                    earlierIntervals.forEachSorted(sorted::addInterval);
                    addedSets.add(sorted.build());
                }
                result = uniteSets(addedSets);
            }
            return result;
        }
    }
}
