package sightline.explain.facts;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.analysis.time.TimeBreakdown;
import sightline.model.CallStack;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.ProcessTimeRange;
import sightline.model.Track;
import sightline.util.Units;

/**
 * The startup or the teardown of one process.
 *
 * @param ownNs the time that CPU samples, or else NVTX ranges, show to be the program's own code
 * @param ownCode a message that names that code, or the empty string
 */
public record Phase(
        ProcessTimeRange times, long profilerNs, long mpiNs, long gpuRuntimeNs, long ownNs, String ownCode) {
    static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(
            EventKind.CUDA_CALLS,
            EventKind.OPENACC,
            EventKind.MPI,
            EventKind.NVTX,
            EventKind.OVERHEAD,
            EventKind.CPU_SAMPLES);

    /** A sample stands for the time until the next one, but for no longer than the lowest sampling rate allows. */
    private static final long MAX_SAMPLE_INTERVAL_NS = 10_000_000;

    /** Describes the window of {@code scoped}. */
    static Phase describePhase(ScopedProcess scoped) {
        IntervalSet profiler = ProcessActivity.PROFILER.findIntervals(scoped);
        IntervalSet mpi = ProcessActivity.MPI.findIntervals(scoped);
        IntervalSet gpuRuntime = ProcessActivity.GPU_RUNTIME.findIntervals(scoped);
        boolean isSampled = !scoped.getEvents().getCpuSamples().isEmpty();
        TimeBreakdown breakdown = new TimeBreakdown(
                scoped.getTimesInScope(),
                profiler,
                mpi,
                gpuRuntime,
                isSampled
                        ? findSampledOwnCode(scoped)
                        : scoped.findBusyIntervals(scoped.getEvents().getNvtxRanges(), Phase::isOwnRange));
        HostCodeProfile profile = new HostCodeProfile();
        profile.addProcess(scoped);
        return new Phase(
                ProcessTimeRange.createForProcess(
                        scoped.getProcess(),
                        scoped.getWindow().fromNs(),
                        scoped.getWindow().toNs()),
                breakdown.getDurationNs(0),
                breakdown.getDurationNs(1),
                breakdown.getDurationNs(2),
                breakdown.getDurationNs(3),
                isSampled ? profile.describeHottestFunction().orElse("") : describeLongestRange(scoped));
    }

    /** Libraries have their own domains. */
    private static boolean isOwnRange(NvtxRange range) {
        return range.enclosesCalls() && range.domain().isEmpty();
    }

    private static IntervalSet findSampledOwnCode(ScopedProcess scoped) {
        EventTable<CallStack> samples = scoped.getEvents().getCpuSamples();
        Map<Integer, Boolean> isOwnById = new HashMap<>();
        IntervalSet.Builder times = new IntervalSet.Builder();
        for (Track thread : samples.getTracks()) {
            scoped.forEachEvent(samples, thread, (row, _) -> {
                if (thread.size() > 1
                        && isOwnById.computeIfAbsent(
                                samples.getDescriptorId(row),
                                id -> HostCodeProfile.isOwnCode(
                                        samples.getDescriptors().get(id)))) {
                    long startNs = samples.getStartNs(row);
                    long intervalNs = Math.abs(samples.getStartNs(row + 1 < thread.to() ? row + 1 : row - 1) - startNs);
                    times.addInterval(startNs, startNs + Math.min(intervalNs, MAX_SAMPLE_INTERVAL_NS));
                }
            });
        }
        return times.build();
    }

    /** Prefers the innermost range that has at least half of the longest one's time. */
    private static String describeLongestRange(ScopedProcess scoped) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        IntToLongFunction durationByRow = scoped.createDurationFunction(ranges);
        IntList rows = scoped.findRows(ranges, Phase::isOwnRange).asIntList();
        long longestNs = rows.intStream().mapToLong(durationByRow).max().orElse(0);
        return rows
                .intStream()
                .filter(row -> 2 * durationByRow.applyAsLong(row) > longestNs)
                .reduce((_, inner) -> inner)
                .stream()
                .mapToObj(row ->
                        " It is in the NVTX range " + ranges.getDescriptor(row).getShortName() + ".")
                .findFirst()
                .orElse("");
    }

    public long getDurationNs() {
        return times.timeRange().getLengthNs();
    }

    /** Returns text such as {@code 2 s in MPI}, for the parts of at least 5%. */
    public String formatParts() {
        return FindingFormatter.formatList(Stream.of(
                        Map.entry("the profiler", profilerNs),
                        Map.entry("MPI", mpiNs),
                        Map.entry("the GPU's runtime", gpuRuntimeNs),
                        Map.entry("the program's own code", ownNs))
                .filter(part -> part.getValue() > 0 && part.getValue() * 20 >= getDurationNs())
                .map(part -> Units.formatDuration(part.getValue()) + " in " + part.getKey())
                .toList());
    }
}
