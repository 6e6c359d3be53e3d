package sightline.report.host;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import sightline.analysis.calltree.SampleCounts;
import sightline.analysis.calltree.StackFilter;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.CallStack;
import sightline.model.CallStack.Frame;
import sightline.model.EventKind;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports CPU samples by function, in total and while the GPU is idle, which indicates code that is not ported. */
public final class CpuSampleReport implements Aggregator<CpuSampleReport> {
    public static final Report REPORT = new Report(
            "cpu_sample_sum",
            "CPU samples by function, overall and while the GPU was idle",
            Api.CPU,
            Report.Kind.SUMMARY,
            EventKind.withGpuWork(EventKind.CPU_SAMPLES),
            context -> new CpuSampleReport(context.getRun().hasData(Api.CUDA)),
            descriptor -> descriptor instanceof CallStack stack
                    ? StackFilter.foldUnresolvedFrame(stack.frames().getFirst()).function()
                    : null);

    private static final List<Column> COLUMNS = List.of(
            Column.createPercent("Self (%)").withRole(Role.SHARE),
            Column.createCount("Self Samples").withRole(Role.TOTAL),
            Column.createPercent("Total (%)"),
            Column.createCount("Total Samples"),
            Column.createCount("GPU Idle Self"),
            Column.createCount("GPU Idle Total"),
            Column.createText("Module").withRole(Role.QUALIFIER),
            Column.createName("Name"));

    private final boolean hasGpuData;
    private final GroupMap<Frame, Counts> functions = new GroupMap<>(Counts::new);

    private long stackCount;

    private static final class Counts {
        private long self;
        private long total;
        private long idleSelf;
        private long idleTotal;
        private long lastStack;
    }

    private CpuSampleReport(boolean hasGpuData) {
        this.hasGpuData = hasGpuData;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        SampleCounts.forEachStack(
                scoped,
                IntervalSet.NONE,
                (stack, samples) -> countStack(stack, samples.getCount(), samples.getGpuIdleCount()));
    }

    /** A recursive function counts once per sample. */
    private void countStack(CallStack stack, long all, long idle) {
        Counts innermost = functions.getOrCreate(
                StackFilter.foldUnresolvedFrame(stack.frames().getFirst()));
        innermost.self += all;
        innermost.idleSelf += idle;
        stackCount++;
        for (Frame frame : stack.frames()) {
            if (StackFilter.isRealFrame(frame) || frame.equals(stack.frames().getFirst())) {
                Counts counts = functions.getOrCreate(StackFilter.foldUnresolvedFrame(frame));
                if (counts.lastStack != stackCount) {
                    counts.lastStack = stackCount;
                    counts.total += all;
                    counts.idleTotal += idle;
                }
            }
        }
    }

    @Override
    public void merge(CpuSampleReport other) {
        functions.merge(other.functions, (counts, otherCounts) -> {
            counts.self += otherCounts.self;
            counts.total += otherCounts.total;
            counts.idleSelf += otherCounts.idleSelf;
            counts.idleTotal += otherCounts.idleTotal;
        });
    }

    @Override
    public Table buildTable() {
        long all = functions.sumMetric(counts -> counts.self);
        Comparator<Counts> hottest =
                Comparator.<Counts>comparingLong(counts -> -counts.self).thenComparingLong(counts -> -counts.total);
        return new Table(
                COLUMNS,
                GroupRows.sortByComparator(
                        functions,
                        Map.Entry.comparingByValue(hottest),
                        (frame, counts) -> Row.fromCells(TimeColumns.computePercent(counts.self, all), counts.self)
                                .appendCells(TimeColumns.computePercent(counts.total, all), counts.total)
                                .appendCells(
                                        hasGpuData
                                                ? Row.fromCells(counts.idleSelf, counts.idleTotal)
                                                : Row.fromCells(null, null))
                                .appendCells(frame.module(), frame.function())));
    }
}
