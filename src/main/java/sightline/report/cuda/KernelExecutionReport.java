package sightline.report.cuda;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.CorrelationIndex;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.ProcessId;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Distribution;

/** Reports the API, queue, kernel and total time of each kernel and thread. */
public final class KernelExecutionReport implements Aggregator<KernelExecutionReport> {
    public static final Report REPORT = new Report(
            "cuda_kern_exec_sum",
            "Kernels from launch to end: total, call, queue and kernel time",
            Api.CUDA,
            Report.Kind.METRICS,
            Set.of(EventKind.KERNELS, EventKind.CUDA_CALLS),
            _ -> new KernelExecutionReport(),
            Report.linkByName(GpuOp.Kernel.class));

    private static final Row NEVER_QUEUED = Row.fromCells(null, null, null, null, 0.0);

    private final GroupMap<Key, Times> groups = new GroupMap<>(Times::new);

    private record Key(ProcessId process, long thread, int device, String call, String kernel) {}

    private record Times(Distribution total, Distribution call, Distribution queue, Distribution kernel) {
        Times() {
            this(new Distribution(), new Distribution(), new Distribution(), new Distribution());
        }
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        ProcessId process = ProcessId.fromProcess(scoped.getProcess());
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        boolean[] isKernel = work.matchDescriptors(GpuOp.Kernel.class::isInstance);
        work.getTracks().forEach(stream -> addStream(scoped, process, stream, isKernel));
    }

    private void addStream(ScopedProcess scoped, ProcessId process, Track stream, boolean[] isKernel) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        EventTable<CudaCall> calls = scoped.getEvents().getCudaCalls();
        CorrelationIndex launches = scoped.getProcess().getCorrelationIndex();
        int device = ((TrackKey.GpuStream) stream.key()).device();
        IdentityHashMap<Track, Long2ObjectMap<Times>> byThreadAndDescriptorIds = new IdentityHashMap<>();
        scoped.forEachMatch(work, stream, isKernel, (row, descriptorId, startNs, endNs, duration) -> {
            int call = launches.getApiCallRow(row);
            if (call == EventTable.NONE) {
                return;
            }
            Track thread = calls.getTrack(call);
            Times times = byThreadAndDescriptorIds
                    .computeIfAbsent(thread, _ -> new Long2ObjectOpenHashMap<>())
                    .computeIfAbsent(
                            ((long) calls.getDescriptorId(call) << 32) | descriptorId,
                            _ -> groups.getOrCreate(new Key(
                                    process,
                                    ((TrackKey.HostThread) thread.key()).id(),
                                    device,
                                    calls.getDescriptor(call).name(),
                                    work.getDescriptor(row).name())));
            long callStartNs = calls.getStartNs(call);
            long callEndNs = calls.getEndNs(call);
            times.total.addValue(scoped.clipToWindow(callStartNs, Math.max(callEndNs, endNs)));
            times.call.addValue(scoped.clipToWindow(callStartNs, callEndNs));
            if (startNs >= callEndNs) {
                times.queue.addValue(scoped.clipToWindow(callEndNs, startNs));
            }
            times.kernel.addValue(duration);
        });
    }

    @Override
    public void merge(KernelExecutionReport other) {
        groups.merge(other.groups, (times, otherTimes) -> {
            times.total.merge(otherTimes.total);
            times.call.merge(otherTimes.call);
            times.queue.merge(otherTimes.queue);
            times.kernel.merge(otherTimes.kernel);
        });
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        List<Column> columns = new ArrayList<>(List.of(
                Column.createId("PID").withRole(Role.DETAIL),
                Column.createId("TID").withRole(Role.DETAIL),
                Column.createId("DevId").withRole(Role.DETAIL),
                Column.createCount("Count").withRole(Role.COUNT),
                Column.createCount("QCount").withRole(Role.DETAIL)));
        columns.addAll(TimeColumns.createDistributionColumns("T", Role.STDDEV));
        List.of("A", "Q", "K")
                .forEach(prefix -> columns.addAll(TimeColumns.createDistributionColumns(prefix, Role.DETAIL)));
        Collections.addAll(columns, Column.createText("API Name"), Column.createName("Kernel Name"));
        return new Table(
                columns,
                GroupRows.sortByTotal(
                        groups,
                        times -> times.total.getTotal(),
                        (key, times) -> Row.fromCells(
                                        key.process.pid(),
                                        key.thread,
                                        key.device,
                                        times.total.getCount(),
                                        times.queue.getCount())
                                .appendCells(TimeColumns.createDistributionCells(times.total))
                                .appendCells(TimeColumns.createDistributionCells(times.call))
                                .appendCells(
                                        times.queue.getCount() == 0
                                                ? NEVER_QUEUED
                                                : TimeColumns.createDistributionCells(times.queue))
                                .appendCells(TimeColumns.createDistributionCells(times.kernel))
                                .appendCells(key.call, key.kernel)));
    }
}
