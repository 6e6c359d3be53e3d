package sightline.analysis.gpu;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import sightline.analysis.interval.IntervalSet;
import sightline.util.TimeRange;

/** Finds the long idle gaps of a GPU that do not recur, such as those in which a library loads or results are written. */
public final class OneTimeGaps {
    private static final long MIN_GAP_NS = 1_000_000;
    private static final int MAX_GAP_COUNT = 100;

    /** Gaps are alike if their lengths are within this factor. */
    private static final int SIMILARITY_FACTOR = 3;

    /** How many gaps can be alike and still not recur: if one is inside the time loop, if none is, and if no loop is known. */
    private static final int MAX_SIMILAR_IN_LOOP = 1;

    private static final int MAX_SIMILAR_OUTSIDE_LOOP = 10;
    private static final int MAX_SIMILAR_WITHOUT_LOOP = 3;

    private OneTimeGaps() {}

    /** Each gap is at least 1% of the span of {@code busy}. {@code timeLoop} is that from the second step on. */
    public static IntervalSet findGaps(IntervalSet busy, Optional<TimeRange> timeLoop) {
        long minGapNs = Math.max(
                MIN_GAP_NS, busy.findTimeSpan().map(TimeRange::getLengthNs).orElse(0L) / MAX_GAP_COUNT);
        List<TimeRange> gaps = IntStream.range(1, busy.size())
                .filter(index -> busy.getStartNs(index) - busy.getEndNs(index - 1) >= minGapNs / SIMILARITY_FACTOR)
                .mapToObj(index -> new TimeRange(busy.getEndNs(index - 1), busy.getStartNs(index)))
                .toList();
        IntervalSet.Builder oneTimeGaps = new IntervalSet.Builder();
        for (TimeRange gap : gaps) {
            List<TimeRange> similarGaps =
                    gaps.stream().filter(other -> areSimilar(gap, other)).toList();
            int maxSimilarCount = timeLoop.map(loop -> similarGaps.stream()
                                    .anyMatch(other -> 2 * loop.intersect(other).getLengthNs() > other.getLengthNs())
                            ? MAX_SIMILAR_IN_LOOP
                            : MAX_SIMILAR_OUTSIDE_LOOP)
                    .orElse(MAX_SIMILAR_WITHOUT_LOOP);
            if (gap.getLengthNs() >= minGapNs && similarGaps.size() <= maxSimilarCount) {
                oneTimeGaps.addInterval(gap.fromNs(), gap.toNs());
            }
        }
        return oneTimeGaps.build();
    }

    private static boolean areSimilar(TimeRange first, TimeRange second) {
        return Math.max(first.getLengthNs(), second.getLengthNs())
                <= SIMILARITY_FACTOR * Math.min(first.getLengthNs(), second.getLengthNs());
    }
}
