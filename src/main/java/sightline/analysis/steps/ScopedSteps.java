package sightline.analysis.steps;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.stream.IntStream;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.TimeRange;

/**
 * The steps of a process that have time in scope.
 *
 * @param indexes into {@code all}, ascending
 * @param durations of those steps, clipped to the scope
 */
public record ScopedSteps(ProcessSteps all, LongColumn indexes, LongColumn durations) {
    /** Warm-up lasts while steps take this many times the median. */
    static final double WARM_UP_RATIO = 1.5;

    private static final int SAMPLE_COUNT = 16;

    public static ScopedSteps selectSteps(ProcessSteps all, ScopedProcess scoped) {
        IntervalCursor times = new IntervalCursor(scoped.getTimesInScope());
        LongColumnBuilder indexes = new LongColumnBuilder();
        LongColumnBuilder durations = new LongColumnBuilder();
        for (int index = 0; index < all.size(); index++) {
            long durationNs = times.getOverlapNs(all.getStartNs(index), all.getEndNs(index));
            if (durationNs > 0 || times.contains(all.getStartNs(index))) {
                indexes.add(index);
                durations.add(durationNs);
            }
        }
        return new ScopedSteps(all, indexes.build(), durations.build());
    }

    public int size() {
        return indexes.size();
    }

    public boolean isEmpty() {
        return indexes.isEmpty();
    }

    /** Returns the number, from 1, of the step at {@code position}. */
    public int getNumber(int position) {
        return indexes.getInt(position) + 1;
    }

    /** Returns the whole step, regardless of the scope. */
    public TimeRange getTimeRange(int position) {
        return all.getTimeRange(indexes.getInt(position));
    }

    /** Returns a quantile of the durations of the steps {@code [from, to)}, which must not be empty. */
    double computeQuantileNs(int from, int to, double fraction) {
        long[] sorted = IntStream.range(from, to).mapToLong(durations::get).toArray();
        LongArrays.unstableSort(sorted);
        double index = fraction * (sorted.length - 1);
        return (sorted[(int) Math.floor(index)] + sorted[(int) Math.ceil(index)]) / 2.0;
    }

    /** Counts the first step and the slow ones that follow it, up to half of all. */
    public int countWarmUpSteps() {
        if (size() < ProcessSteps.MIN_COUNT) {
            return 0;
        }
        double thresholdNs = WARM_UP_RATIO * computeQuantileNs(0, size(), 0.5);
        int count = 1;
        while (durations.get(count) > thresholdNs && count < size() / 2) {
            count++;
        }
        return count;
    }

    /** Returns true if the GPU work of most steps ends more than a step after them. It tests a sample of the steps. */
    public boolean isHostAhead(TracedProcess process) {
        int sampleCount = Math.min(size(), SAMPLE_COUNT);
        long aheadCount = IntStream.range(0, sampleCount)
                .mapToObj(sample -> getTimeRange((int) ((long) sample * size() / sampleCount)))
                .filter(step -> process.getEvents().getCudaCalls().getTracks().stream()
                        .flatMapToInt(thread -> process.getCorrelationIndex()
                                .findWorkLaunchedIn(thread.key(), step.fromNs(), step.toNs())
                                .intStream())
                        .anyMatch(row ->
                                process.getEvents().getGpuWork().getEndNs(row) > step.toNs() + step.getLengthNs()))
                .count();
        return 2 * aheadCount > sampleCount;
    }
}
