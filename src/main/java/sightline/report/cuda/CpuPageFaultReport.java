package sightline.report.cuda;

import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.PageFault;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** The nsys-compatible count of Unified Memory page faults on the CPU, by the function that caused them. */
public final class CpuPageFaultReport implements Aggregator<CpuPageFaultReport> {
    public static final Report REPORT = new Report(
            "um_cpu_page_faults_sum",
            "Unified memory: CPU page faults by function",
            Api.CUDA,
            Report.Kind.SUMMARY,
            Set.of(EventKind.PAGE_FAULTS),
            _ -> new CpuPageFaultReport(),
            descriptor -> descriptor instanceof PageFault fault && !fault.onGpu() ? fault.function() : null);

    private static final List<Column> COLUMNS = List.of(
            Column.createCount("CPU Page Faults").withRole(Role.TOTAL),
            Column.createName("CPU Instruction Address"),
            Column.createText("Source File").withRole(Role.QUALIFIER),
            Column.createId("Source Line").withRole(Role.QUALIFIER));

    private final GroupMap<PageFault, long[]> counts = new GroupMap<>(() -> new long[1]);

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<PageFault> faults = scoped.getEvents().getPageFaults();
        IntFunction<long @Nullable []> countByRow =
                counts.indexByDescriptor(faults, fault -> fault.onGpu() ? null : fault);
        scoped.forEachEvent(faults, (row, _) -> {
            long[] count = countByRow.apply(row);
            if (count != null) {
                count[0]++;
            }
        });
    }

    @Override
    public void merge(CpuPageFaultReport other) {
        counts.merge(other.counts, (count, otherCount) -> count[0] += otherCount[0]);
    }

    @Override
    public Table buildTable() {
        return new Table(
                COLUMNS,
                GroupRows.sortByTotal(
                        counts,
                        count -> count[0],
                        (fault, count) -> Row.fromCells(
                                count[0], fault.function(), fault.file(), fault.line() < 0 ? null : fault.line())));
    }
}
