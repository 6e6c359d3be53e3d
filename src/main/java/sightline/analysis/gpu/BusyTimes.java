package sightline.analysis.gpu;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.util.Progress;

/**
 * The part of an index that has the busy times of one process, by CUDA device number. They are relative to the start of
 * its first row of GPU work, and so equal on every clock.
 */
public record BusyTimes(Map<Integer, OnDevice> byDevice) {
    record OnDevice(IntervalSet.Index busy, IntervalSet.Index kernels, IntervalSet.Index nccl) {}

    public static BusyTimes findOrBuild(TracedProcess process) {
        return process.findOrBuildPart("busy", EventKind.GPU_WORK, BusyTimes.class, () -> buildTimes(process));
    }

    private static BusyTimes buildTimes(TracedProcess process) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        ScopedProcess scoped = new ScopedProcess(process, Scope.ALL, new Progress());
        Map<Integer, OnDevice> byDevice = new TreeMap<>();
        work.getTracks().stream()
                .collect(Collectors.groupingBy(track -> ((TrackKey.GpuStream) track.key()).device()))
                .forEach((device, streams) -> byDevice.put(
                        device,
                        new OnDevice(
                                scoped.findBusyIntervals(work, streams, _ -> true)
                                        .toIndex(work.getStartNs(0)),
                                scoped.findBusyIntervals(work, streams, GpuOp::isComputation)
                                        .toIndex(work.getStartNs(0)),
                                scoped.findBusyIntervals(work, streams, GpuOp::isNccl)
                                        .toIndex(work.getStartNs(0)))));
        return new BusyTimes(byDevice);
    }
}
