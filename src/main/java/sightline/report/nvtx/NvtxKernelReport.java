package sightline.report.nvtx;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.RangeCoverage;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.CorrelationIndex;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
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

/** Reports the kernels launched inside each NVTX range. A kernel counts in every range around its launch. */
public final class NvtxKernelReport implements Aggregator<NvtxKernelReport> {
    public static final Report REPORT = new Report(
            "nvtx_kern_sum",
            "Kernels by the NVTX ranges that launched them",
            Api.NVTX,
            Report.Kind.SUMMARY,
            Set.of(EventKind.NVTX, EventKind.CUDA_CALLS, EventKind.KERNELS),
            context -> new NvtxKernelReport(context.getRun().hasData(EventKind.NVTX)),
            Report.linkByName(GpuOp.Kernel.class));

    private final boolean hasRanges;
    private final GroupMap<Key, Kernels> groups = new GroupMap<>(Kernels::new);
    /** A kernel without a launch call has no process and no thread. */
    private record Key(
            @Nullable NvtxRange range,
            @Nullable ProcessId process,
            @Nullable Long thread,
            String kernel) {}

    private static final class Kernels {
        private final Distribution times = new Distribution();
        private long ranges;
        private int lastPosition = EventTable.NONE;
    }

    private NvtxKernelReport(boolean hasRanges) {
        this.hasRanges = hasRanges;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        if (hasRanges) {
            new ProcessScan(scoped).scanKernels();
        }
    }

    private final class ProcessScan {
        private final ScopedProcess scoped;
        private final EventTable<GpuOp> work;
        private final LaunchedWork launched;
        private final IdentityHashMap<RangeCoverage.@Nullable OpenRanges, Long2ObjectMap<Kernels>>
                byRangeThreadAndKernel = new IdentityHashMap<>();

        ProcessScan(ScopedProcess scoped) {
            this.scoped = scoped;
            work = scoped.getEvents().getGpuWork();
            launched = LaunchedWork.findWork(scoped, GpuOp.Kernel.class::isInstance);
        }

        void scanKernels() {
            RangeCoverage.forEachWork(scoped, launched, this::countKernel);
            addUncorrelatedKernels();
        }

        /** As in nsys, a kernel whose launch call was not recorded has no range, process or thread. */
        private void addUncorrelatedKernels() {
            CorrelationIndex launches = scoped.getProcess().getCorrelationIndex();
            if (launches.getLaunchOrder().workRows().size() < work.size()) {
                scoped.forEachEvent(work, (row, durationNs) -> {
                    if (launches.getApiCallRow(row) == EventTable.NONE
                            && work.getDescriptor(row) instanceof GpuOp.Kernel kernel) {
                        groups.getOrCreate(new Key(null, null, null, kernel.name()))
                                .times
                                .addValue(durationNs);
                    }
                });
            }
        }

        private void countKernel(int position, List<RangeCoverage.OpenRanges> openNames) {
            int kernel = launched.getWorkRow(position);
            long durationNs = scoped.clipToWindow(work.getStartNs(kernel), work.getEndNs(kernel));
            Track thread = scoped.getEvents().getCudaCalls().getTrack(launched.getCallRow(position));
            if (openNames.isEmpty()) {
                getGroup(null, thread, kernel).times.addValue(durationNs);
            }
            for (RangeCoverage.OpenRanges ranges : openNames) {
                Kernels group = getGroup(ranges, thread, kernel);
                group.times.addValues(durationNs, ranges.getCount());
                group.ranges += ranges.countOpenedAfter(group.lastPosition);
                group.lastPosition = position;
            }
        }

        private Kernels getGroup(RangeCoverage.@Nullable OpenRanges ranges, Track thread, int kernel) {
            return byRangeThreadAndKernel
                    .computeIfAbsent(ranges, _ -> new Long2ObjectOpenHashMap<>(2))
                    .computeIfAbsent(
                            (long) thread.from() << Integer.SIZE | work.getDescriptorId(kernel),
                            _ -> groups.getOrCreate(new Key(
                                    ranges == null
                                            ? null
                                            : scoped.getScope()
                                                    .normalizeDescriptor(scoped.getEvents()
                                                            .getNvtxRanges()
                                                            .getDescriptor(ranges.getRow())),
                                    ProcessId.fromProcess(scoped.getProcess()),
                                    ((TrackKey.HostThread) thread.key()).id(),
                                    work.getDescriptor(kernel).name())));
        }
    }

    /** Only the kernels without a process are in the groups of both. */
    @Override
    public void merge(NvtxKernelReport other) {
        groups.merge(other.groups, (group, otherGroup) -> group.times.merge(otherGroup.times));
    }

    @Override
    public Table buildTable() {
        List<Column> columns = new ArrayList<>(List.of(
                Column.createText("NVTX Range").withRole(Role.QUALIFIER),
                Column.createText("Style").withRole(Role.QUALIFIER),
                Column.createId("PID").withRole(Role.DETAIL),
                Column.createId("TID").withRole(Role.DETAIL),
                Column.createCount("NVTX Inst"),
                Column.createCount("Kern Inst").withRole(Role.COUNT),
                Column.createDuration("Total Time (ns)").withRole(Role.TOTAL)));
        columns.addAll(TimeColumns.createDistributionColumns("", Role.STDDEV));
        columns.add(Column.createName("Kernel Name"));
        return new Table(
                columns,
                GroupRows.sortByTotal(
                        groups,
                        group -> group.times.getTotal(),
                        (key, group) -> Row.fromCells(
                                        key.range == null ? "" : key.range.name(),
                                        key.range == null
                                                ? ""
                                                : key.range.style().getTitle(),
                                        key.process == null ? null : key.process.pid(),
                                        key.thread,
                                        group.ranges,
                                        group.times.getCount(),
                                        group.times.getTotal())
                                .appendCells(TimeColumns.createDistributionCells(group.times))
                                .appendCells(key.kernel)
                                .withKey(key.range)));
    }
}
