package sightline.compare.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.Track;
import sightline.util.TimeRange;

/** Finds the longest idle gaps of the GPUs, and names each by the kernels around it, so that two runs can match them. */
final class IdleGaps {
    private static final int MAX_GAP_COUNT = 16;
    private static final int MAX_SKIPPED_COPIES = 1000;

    private final GpuActivity activity;
    private final Map<Device, List<TimeRange>> gapsByDevice = new HashMap<>();
    private final Map<MeasurementKey, Measurement> longestByKey = new HashMap<>();
    private long omittedNs;

    IdleGaps(GpuActivity activity) {
        this.activity = activity;
    }

    void addProcess(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        activity.findTracksByDevice(scoped.getProcess()).forEach((gpu, streams) -> {
            for (TimeRange gap :
                    gapsByDevice.computeIfAbsent(gpu, _ -> findLongestGaps(gpu.busy(), scoped.getWindow()))) {
                longestByKey.merge(
                        new MeasurementKey(
                                findKernelName(work, streams, gap, 1), List.of(findKernelName(work, streams, gap, -1))),
                        Measurement.createMeasurement((double) gap.getLengthNs()),
                        BinaryOperator.maxBy(Comparator.comparingDouble(Measurement::total)));
            }
        });
    }

    private List<TimeRange> findLongestGaps(IntervalSet busy, TimeRange window) {
        PriorityQueue<TimeRange> longest = new PriorityQueue<>(Comparator.comparingLong(TimeRange::getLengthNs));
        for (int index = 1; index < busy.size(); index++) {
            long fromNs = busy.getEndNs(index - 1);
            long toNs = busy.getStartNs(index);
            if (toNs - fromNs > omittedNs && fromNs >= window.fromNs() && toNs <= window.toNs()) {
                longest.add(new TimeRange(fromNs, toNs));
                omittedNs = longest.size() > MAX_GAP_COUNT ? longest.remove().getLengthNs() : omittedNs;
            }
        }
        return List.copyOf(longest);
    }

    /** Returns the nearest kernel after the gap for a {@code direction} of 1, and before it for -1; or the empty string. */
    private static String findKernelName(EventTable<GpuOp> work, List<Track> streams, TimeRange gap, int direction) {
        return streams.stream()
                .flatMap(stream -> IntStream.iterate(
                                work.findFirstStartingAtOrAfter(stream, gap.toNs()) + Math.min(0, direction),
                                row -> row >= stream.from() && row < stream.to(),
                                row -> row + direction)
                        .limit(MAX_SKIPPED_COPIES)
                        .filter(row -> !work.getDescriptor(row).isMemoryOp())
                        .limit(1)
                        .boxed())
                .min(Comparator.comparingLong(row -> direction * work.getStartNs(row)))
                .map(row -> work.getDescriptor(row).name())
                .orElse("");
    }

    MeasuredRows buildRows() {
        return new MeasuredRows(MeasuredRows.fromMap(longestByKey).rows(), (double) omittedNs)
                .selectLargest(MAX_GAP_COUNT);
    }
}
