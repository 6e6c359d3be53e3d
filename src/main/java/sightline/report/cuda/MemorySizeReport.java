package sightline.report.cuda;

import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import sightline.analysis.scope.DescriptorLookup;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Distribution;
import sightline.util.Units;

/** Reports the sizes of copies and memsets. One that the scope clips counts in full; one of unknown size is skipped. */
public final class MemorySizeReport implements Aggregator<MemorySizeReport> {
    public static final Report REPORT = new Report(
            "cuda_gpu_mem_size_sum",
            "Copies and memsets by size",
            Api.CUDA,
            Report.Kind.MAIN_SUMMARY,
            Set.of(EventKind.COPIES, EventKind.MEMSETS),
            _ -> new MemorySizeReport(),
            CudaTimeReports::getMemoryOpName);

    private final GroupMap<String, Distribution> groups = new GroupMap<>(Distribution::new);

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        DescriptorLookup<Distribution> groupById = groups.indexByDescriptorId(work, CudaTimeReports::getMemoryOpName);
        scoped.forEachInterval(work, (row, descriptorId, _, _, _) -> {
            long sizeBytes = work.getValue(EventColumn.BYTES, row);
            Distribution sizes = sizeBytes >= 0 ? groupById.get(descriptorId) : null;
            if (sizes != null) {
                sizes.addValue(sizeBytes);
            }
        });
    }

    @Override
    public void merge(MemorySizeReport other) {
        groups.merge(other.groups, Distribution::merge);
    }

    private static Row createRow(String name, Distribution sizes) {
        Distribution.Summary summary = sizes.computeSummary();
        return Row.fromCells(sizes.getTotal() / Units.BYTES_PER_MEGABYTE, sizes.getCount())
                .appendCells(DoubleStream.of(
                                summary.mean(),
                                summary.median(),
                                (double) summary.min(),
                                (double) summary.max(),
                                summary.standardDeviation())
                        .mapToObj(bytes -> bytes / Units.BYTES_PER_MEGABYTE)
                        .toArray())
                .appendCells(name);
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        return new Table(
                List.of(
                        Column.createMegabytes("Total (MB)").withRole(Role.TOTAL),
                        Column.createCount("Count").withRole(Role.COUNT),
                        Column.createMegabytes("Avg (MB)"),
                        Column.createMegabytes("Med (MB)").withRole(Role.DETAIL),
                        Column.createMegabytes("Min (MB)").withRole(Role.DETAIL),
                        Column.createMegabytes("Max (MB)").withRole(Role.DETAIL),
                        Column.createMegabytes("StdDev (MB)").withRole(Role.STDDEV),
                        Column.createName("Operation")),
                GroupRows.sortByTotal(groups, Distribution::getTotal, MemorySizeReport::createRow));
    }
}
