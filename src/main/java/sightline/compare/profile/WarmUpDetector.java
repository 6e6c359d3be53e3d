package sightline.compare.profile;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.util.BinarySearch;
import sightline.util.TimeRange;

/**
 * Detects the warm-up, in which libraries load and compile kernels on first use. It ends at the last first launch that
 * is early in the run; a later first launch starts another phase of the program.
 */
final class WarmUpDetector {
    /** A first launch is early within this fraction of the launches and of the kernel time. */
    private static final double MAX_WARM_UP_FRACTION = 0.25;

    private WarmUpDetector() {}

    /** Returns the times of the warm-up within {@code processSpan} during which the GPU has no work. */
    static IntervalSet findIdleWarmUp(ScopedProcess scoped, TimeRange processSpan) {
        TimeRange warmUp = processSpan.intersect(
                new TimeRange(processSpan.fromNs(), findWarmUpEnd(scoped).orElse(processSpan.fromNs())));
        return IntervalSet.fromRange(warmUp)
                .subtract(scoped.restrictTo(warmUp)
                        .findBusyIntervals(scoped.getEvents().getGpuWork(), _ -> true));
    }

    /** Returns empty if the process has no kernels in scope. */
    private static OptionalLong findWarmUpEnd(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        boolean[] isKernel = work.matchDescriptors(op -> !op.isMemoryOp());
        long[] firstStartsNs = findFirstStarts(scoped, isKernel);
        long[] launchesBefore = new long[firstStartsNs.length + 1];
        long[] timeBefore = new long[firstStartsNs.length + 1];
        scoped.forEachMatch(work, isKernel, (_, _, startNs, _, durationNs) -> {
            int next = BinarySearch.findFirst(0, firstStartsNs.length, index -> firstStartsNs[index] > startNs);
            launchesBefore[next]++;
            timeBefore[next] += durationNs;
        });
        for (int index = 0; index < firstStartsNs.length; index++) {
            launchesBefore[index + 1] += launchesBefore[index];
            timeBefore[index + 1] += timeBefore[index];
        }
        return IntStream.range(0, firstStartsNs.length)
                .filter(index -> launchesBefore[index] <= MAX_WARM_UP_FRACTION * launchesBefore[firstStartsNs.length]
                        && timeBefore[index] <= MAX_WARM_UP_FRACTION * timeBefore[firstStartsNs.length])
                .mapToLong(index -> firstStartsNs[index])
                .max();
    }

    private static long[] findFirstStarts(ScopedProcess scoped, boolean[] isKernel) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        long[] firstStartByDescriptor = new long[isKernel.length];
        Arrays.fill(firstStartByDescriptor, Long.MAX_VALUE);
        scoped.forEachMatch(
                work,
                isKernel,
                (_, id, startNs, _, _) -> firstStartByDescriptor[id] = Math.min(firstStartByDescriptor[id], startNs));
        Map<String, Long> firstByName = new HashMap<>();
        for (int id = 0; id < isKernel.length; id++) {
            if (isKernel[id] && firstStartByDescriptor[id] != Long.MAX_VALUE) {
                firstByName.merge(work.getDescriptors().get(id).name(), firstStartByDescriptor[id], Math::min);
            }
        }
        return firstByName.values().stream().mapToLong(Long::longValue).sorted().toArray();
    }
}
