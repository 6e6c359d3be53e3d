package sightline.analysis.calltree;

import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CallStack;
import sightline.model.EventTable;
import sightline.model.ProcessTimeRange;
import sightline.model.Track;
import sightline.util.Distribution;

/** The CPU samples of a call stack, or of a group of stacks. */
public final class SampleCounts {
    private long count;
    private long gpuIdleCount;
    private long gpuIdleInStepsNs;
    private @Nullable ProcessTimeRange example;

    /**
     * Passes the samples in scope of each stack that has any to {@code visitor}.
     *
     * @param steps the times of the steps in scope
     */
    public static void forEachStack(
            ScopedProcess scoped, IntervalSet steps, BiConsumer<CallStack, SampleCounts> visitor) {
        EventTable<CallStack> samples = scoped.getEvents().getCpuSamples();
        if (samples.isEmpty()) {
            return;
        }
        IntervalCursor gpuBusy = new IntervalCursor(
                scoped.withoutRanges().findBusyIntervals(scoped.getEvents().getGpuWork(), _ -> true));
        IntervalCursor inSteps = new IntervalCursor(steps);
        long intervalNs = steps.isEmpty() ? 0 : estimateIntervalNs(samples);
        int[] counts = new int[samples.getDescriptors().size()];
        int[] idleCounts = new int[counts.length];
        int[] idleCountsInSteps = new int[counts.length];
        int[] exampleRows = new int[counts.length];
        scoped.forEachInterval(samples, (row, id, timeNs, _, _) -> {
            exampleRows[id] = counts[id]++ == 0 ? row : exampleRows[id];
            if (!gpuBusy.contains(timeNs)) {
                idleCounts[id]++;
                idleCountsInSteps[id] += inSteps.contains(timeNs) ? 1 : 0;
            }
        });
        for (int id = 0; id < counts.length; id++) {
            if (counts[id] > 0) {
                SampleCounts stack = new SampleCounts();
                stack.count = counts[id];
                stack.gpuIdleCount = idleCounts[id];
                stack.gpuIdleInStepsNs = idleCountsInSteps[id] * intervalNs;
                long timeNs = samples.getStartNs(exampleRows[id]);
                stack.example = ProcessTimeRange.createForProcess(scoped.getProcess(), timeNs, timeNs);
                visitor.accept(samples.getDescriptors().get(id), stack);
            }
        }
    }

    /** The sampling period is in cycles, so its duration is the median distance between the samples of a thread. */
    private static long estimateIntervalNs(EventTable<CallStack> samples) {
        Distribution distances = new Distribution();
        for (Track thread : samples.getTracks()) {
            for (int row = thread.from() + 1; row < thread.to(); row++) {
                distances.addValue(samples.getStartNs(row) - samples.getStartNs(row - 1));
            }
        }
        return distances.getCount() == 0
                ? 0
                : Math.round(distances.computeSummary().median());
    }

    public void addCounts(SampleCounts other) {
        count += other.count;
        gpuIdleCount += other.gpuIdleCount;
        gpuIdleInStepsNs += other.gpuIdleInStepsNs;
        example = example == null ? other.example : example;
    }

    public long getCount() {
        return count;
    }

    /** Returns the number of samples during which the process had no work on a GPU. */
    public long getGpuIdleCount() {
        return gpuIdleCount;
    }

    /** Returns the CPU time that those samples stand for, inside steps. */
    public long getGpuIdleInStepsNs() {
        return gpuIdleInStepsNs;
    }

    /** Returns the time of one of the samples. */
    public Optional<ProcessTimeRange> findExample() {
        return Optional.ofNullable(example);
    }
}
