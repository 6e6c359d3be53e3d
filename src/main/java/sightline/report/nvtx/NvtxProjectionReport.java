package sightline.report.nvtx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.NvtxProjection;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Distribution;

/** Reports the {@link NvtxProjection} of the ranges by name. */
public final class NvtxProjectionReport implements Aggregator<NvtxProjectionReport> {
    public static final Report REPORT = new Report(
            "nvtx_gpu_proj_sum",
            "NVTX ranges projected on the GPU",
            Api.NVTX,
            Report.Kind.SUMMARY,
            Set.of(EventKind.NVTX, EventKind.CUDA_CALLS, EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS),
            _ -> new NvtxProjectionReport(),
            Report.linkByName(NvtxRange.class));

    private final GroupMap<NvtxRange, Projections> groups = new GroupMap<>(Projections::new);

    private static final class Projections {
        private final Distribution times = new Distribution();
        private long rangeTimeNs;
        private long operations;
        private long levels;
        private long children;
    }

    private record OpenRange(int row, Projections group) {}

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();

        IntFunction<@Nullable Projections> groupByRow =
                groups.indexByDescriptor(ranges, scoped.getScope()::normalizeDescriptor);
        Deque<OpenRange> openRanges = new ArrayDeque<>();
        projectRanges(scoped, (row, gpuStartNs, gpuEndNs, launchCount) -> {
            Projections group = Objects.requireNonNull(groupByRow.apply(row));
            int threadStart = ranges.getTrack(row).from();
            while (!openRanges.isEmpty()
                    && (openRanges.peek().row < threadStart
                            || ranges.getEndNs(openRanges.peek().row) < ranges.getEndNs(row))) {
                openRanges.pop();
            }
            if (!openRanges.isEmpty()) {
                openRanges.peek().group.children++;
            }
            group.times.addValue(scoped.clipToWindow(gpuStartNs, gpuEndNs));
            group.rangeTimeNs += scoped.clipToScope(ranges.getStartNs(row), ranges.getEndNs(row));
            group.operations += launchCount;
            group.levels += openRanges.size();
            openRanges.push(new OpenRange(row, group));
        });
    }

    /** As in nsys, graphs that were traced as a whole do not count. */
    static void projectRanges(ScopedProcess scoped, NvtxProjection.Visitor visitor) {
        NvtxProjection.projectRanges(
                scoped, () -> LaunchedWork.findWork(scoped, op -> !(op instanceof GpuOp.Graph)), visitor);
    }

    @Override
    public void merge(NvtxProjectionReport other) {
        groups.merge(other.groups, (group, otherGroup) -> {
            group.times.merge(otherGroup.times);
            group.rangeTimeNs += otherGroup.rangeTimeNs;
            group.operations += otherGroup.operations;
            group.levels += otherGroup.levels;
            group.children += otherGroup.children;
        });
    }

    @Override
    public Table buildTable() {
        List<Column> columns = new ArrayList<>(List.of(
                Column.createName("Range"),
                Column.createText("Style").withRole(Role.QUALIFIER),
                Column.createDuration("Total Proj Time (ns)").withRole(Role.TOTAL),
                Column.createDuration("Total Range Time (ns)"),
                Column.createCount("Range Instances").withRole(Role.COUNT)));
        columns.addAll(TimeColumns.createDistributionColumns("Proj ", Role.STDDEV));
        columns.add(Column.createCount("Total GPU Ops"));
        Stream.of("Avg GPU Ops", "Avg Range Lvl", "Avg Num Child")
                .forEach(name -> columns.add(Column.createCount(name).withRole(Role.DETAIL)));
        return new Table(columns, GroupRows.sortByTotal(groups, group -> group.times.getTotal(), (key, group) -> {
            double count = (double) group.times.getCount();
            return Row.fromCells(key.name(), key.style().getTitle())
                    .withKey(key)
                    .appendCells(group.times.getTotal(), group.rangeTimeNs, group.times.getCount())
                    .appendCells(TimeColumns.createDistributionCells(group.times))
                    .appendCells(
                            group.operations, group.operations / count, group.levels / count, group.children / count);
        }));
    }
}
