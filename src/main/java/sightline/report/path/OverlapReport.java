package sightline.report.path;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.correlation.OriginCursor;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.NcclMatching;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NestingIndex;
import sightline.model.ProcessEvents;
import sightline.model.Track;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports how much of each rank's communication its kernels hide, by NVTX range, and how much its streams overlap. */
public final class OverlapReport implements Aggregator<OverlapReport> {
    public static final Report REPORT = new Report(
            "overlap_sum",
            "MPI, NCCL and copies: hidden behind kernels, or exposed",
            null,
            Report.Kind.SUMMARY,
            EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.MPI, EventKind.NVTX),
            OverlapReport::new,
            Report.linkToNothing(),
            Dependency.GPU_ACTIVITY);

    private static final List<Column> COLUMNS = List.of(
            Column.createId("Rank").withRole(Role.KEY_METRIC),
            Column.createName("Name"),
            Column.createText("Range").withRole(Role.QUALIFIER),
            Column.createDuration("Total Time (ns)"),
            Column.createDuration("Hidden (ns)").withRole(Role.KEY_METRIC),
            Column.createDuration("Exposed (ns)").withRole(Role.TOTAL),
            Column.createPercent("Hidden (%)"),
            Column.createDuration("Stream Overlap (ns)"),
            Column.createDuration("NCCL Wait (ns)"),
            Column.createText("Late Rank"));

    private final NcclMatching nccl;
    private final boolean hasGpuData;
    private final GroupMap<Key, Times> groups = new GroupMap<>(Times::new);
    private final List<Row> streamRows = new ArrayList<>();

    private record Key(@Nullable Integer rank, String name, String range) {}

    private static final class Times {
        private final MaxIntervalTracker longest = new MaxIntervalTracker();
        private final Map<String, Long> waitsByLateProcess = new LinkedHashMap<>();
        private long totalNs;
        private long hiddenNs;

        void merge(Times other) {
            longest.merge(other.longest);
            other.waitsByLateProcess.forEach((title, waitNs) -> waitsByLateProcess.merge(title, waitNs, Long::sum));
            totalNs += other.totalNs;
            hiddenNs += other.hiddenNs;
        }
    }

    private OverlapReport(AnalysisContext context) {
        nccl = context.getGpuActivity().getNcclMatching();
        hasGpuData = context.getRun().hasData(Api.CUDA);
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        EventTable<GpuOp> work = events.getGpuWork();
        IntervalSet kernels = ProcessActivity.KERNELS.findIntervals(scoped.withoutRanges());
        IntervalCursor kernelsInScope = new IntervalCursor(kernels.intersect(scoped.getTimesInScope()));
        NestingIndex mpiNesting = events.getMpiCalls().getNesting();
        addEvents(
                scoped,
                events.getMpiCalls(),
                call -> !call.isInit() && !call.isFinalize(),
                row -> mpiNesting.getParent(row) == EventTable.NONE,
                "MPI",
                kernelsInScope);
        MpiTransfers transfers = MpiTransfers.findOrBuild(scoped.getProcess());
        addEvents(
                scoped,
                work,
                GpuOp.Copy.class::isInstance,
                row -> transfers.findCall(row) == EventTable.NONE,
                "Copies",
                new IntervalCursor(kernels));
        IntFunction<Times> ncclTimes =
                addEvents(scoped, work, GpuOp::isNccl, _ -> true, "NCCL", new IntervalCursor(kernels));
        IntToLongFunction durationByRow = scoped.createDurationFunction(work);
        nccl.forEachWait(scoped.getProcess(), wait -> {
            if (durationByRow.applyAsLong(wait.row()) > 0) {
                ncclTimes
                        .apply(wait.row())
                        .waitsByLateProcess
                        .merge(
                                wait.latest().title(),
                                scoped.clipToWindow(work.getStartNs(wait.row()), wait.endNs()),
                                Long::sum);
            }
        });
        addStreams(scoped);
    }

    /** Adds the events that pass both filters, and returns a lookup from a row to its group. */
    private <L extends EventDescriptor> IntFunction<Times> addEvents(
            ScopedProcess scoped,
            EventTable<L> table,
            Predicate<L> filter,
            IntPredicate rowFilter,
            String name,
            IntervalCursor kernels) {
        OriginCursor origins = new OriginCursor(scoped.getProcess(), table);
        NvtxRangeNames names = new NvtxRangeNames(scoped);
        Map<String, Times> timesByRange = new HashMap<>();
        IntFunction<Times> timesByRow = row -> timesByRange.computeIfAbsent(
                names.getName(origins.findRange(row)),
                range -> groups.getOrCreate(new Key(
                        scoped.getProcess().getRankOrNull(),
                        name,
                        range.isEmpty() ? GpuIdleAttribution.UNNAMED : range)));
        table.findMatchingDescriptors(filter)
                .ifPresent(matches -> scoped.forEachMatch(table, matches, (row, _, startNs, endNs, durationNs) -> {
                    if (rowFilter.test(row)) {
                        Times times = timesByRow.apply(row);
                        long hiddenNs = kernels.getOverlapNs(startNs, endNs);
                        times.totalNs += durationNs;
                        times.hiddenNs += hiddenNs;
                        times.longest.offerInterval(scoped.getProcess(), startNs, endNs, durationNs - hiddenNs);
                    }
                }));
        return timesByRow;
    }

    /** The overlap is by how much the busy times of the streams exceed their union. */
    private void addStreams(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        IntervalSet.Builder union = new IntervalSet.Builder();
        long totalNs = 0;
        for (Track stream : work.getTracks()) {
            IntervalSet busy = scoped.findBusyIntervals(work, List.of(stream), op -> !op.isMigration());
            union.addAll(busy);
            totalNs += busy.getLengthNs();
        }
        if (totalNs > 0) {
            streamRows.add(Row.fromCells(
                    scoped.getProcess().getRankOrNull(),
                    "Streams",
                    "",
                    totalNs,
                    null,
                    null,
                    null,
                    totalNs - union.build().getLengthNs(),
                    null,
                    null));
        }
    }

    @Override
    public void merge(OverlapReport other) {
        groups.merge(other.groups, Times::merge);
        streamRows.addAll(other.streamRows);
    }

    @Override
    public Table buildTable() {
        List<Row> rows = new ArrayList<>(
                GroupRows.sortByTotal(groups, times -> times.totalNs - times.hiddenNs, this::createRow));
        rows.addAll(streamRows);
        return hasGpuData
                ? new Table(COLUMNS, rows)
                : new Table(COLUMNS, List.of()).withDiagnostic(DiagnosticCode.OVERLAP_UNKNOWN.create());
    }

    private Row createRow(Key key, Times times) {
        return Row.fromCells(
                        key.rank(),
                        key.name(),
                        key.range(),
                        times.totalNs,
                        times.hiddenNs,
                        times.totalNs - times.hiddenNs)
                .appendCells(
                        TimeColumns.computePercent(times.hiddenNs, times.totalNs),
                        null,
                        times.waitsByLateProcess.values().stream()
                                .reduce(Long::sum)
                                .orElse(null),
                        times.waitsByLateProcess.entrySet().stream()
                                .filter(entry -> entry.getValue() > 0)
                                .max(Map.Entry.comparingByValue())
                                .map(Map.Entry::getKey)
                                .orElse(null))
                .withKey(times.longest.getTimeRange().orElse(null));
    }
}
