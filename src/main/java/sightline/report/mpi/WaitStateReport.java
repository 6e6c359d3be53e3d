package sightline.report.mpi;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.mpi.WaitState;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports MPI wait states by waiting rank, awaited rank, call and NVTX range. */
public final class WaitStateReport extends MatchedMpiAggregator<WaitStateReport> {
    public static final Report REPORT = new Report(
            "mpi_wait_sum",
            "Time in MPI calls spent waiting for another rank",
            Api.MPI,
            Report.Kind.ACROSS_RANKS,
            Set.of(EventKind.MPI, EventKind.NVTX),
            WaitStateReport::new,
            Report.linkByName(MpiCall.class),
            Dependency.MPI_MATCHING);

    private static final List<Column> COLUMNS = List.of(
            Column.createPercent("Time (%)").withRole(Role.SHARE),
            Column.createDuration("Wait Time (ns)").withRole(Role.TOTAL),
            Column.createCount("Count").withRole(Role.COUNT),
            Column.createDuration("Max (ns)").withRole(Role.DETAIL),
            Column.createDuration("Call Time (ns)").withRole(Role.DETAIL),
            Column.createId("Rank").withRole(Role.QUALIFIER),
            Column.createId("Waited For").withRole(Role.QUALIFIER),
            Column.createText("Kind").withRole(Role.QUALIFIER),
            Column.createText("NVTX Range").withRole(Role.QUALIFIER),
            Column.createName("Name"));

    private final GroupMap<Key, Waits> groups = new GroupMap<>(Waits::new);
    private final GroupMap<Integer, Waits> byLateRank = new GroupMap<>(Waits::new);

    private record Key(int rank, int awaited, WaitState.Kind kind, String range, String call) {}

    private static final class Waits {
        private long totalNs;
        private long count;
        private long max;
        private long inCalls;

        void addWait(long durationNs, long call) {
            totalNs += durationNs;
            count++;
            max = Math.max(max, durationNs);
            inCalls += call;
        }

        void merge(Waits other) {
            totalNs += other.totalNs;
            count += other.count;
            max = Math.max(max, other.max);
            inCalls += other.inCalls;
        }
    }

    private WaitStateReport(AnalysisContext context) {
        super(context);
    }

    @Override
    List<Diagnostic> diagnoseEmptyTable() {
        return List.of((hasMatches() ? DiagnosticCode.MPI_NO_WAITS : DiagnosticCode.MPI_WAITS_UNKNOWN).create());
    }

    @Override
    void addRank(MpiRank rank, ScopedProcess scoped) {
        EventTable<MpiCall> calls = rank.getCalls();
        NvtxRangeNames ranges = new NvtxRangeNames(scoped);
        WaitState.forEachWait(getMpiJob(), scoped, wait -> {
            int call = wait.call();
            String range = ranges.findEnclosingName(calls, call);
            long durationNs = scoped.getScopedDurationNs(calls, call);
            groups.getOrCreate(new Key(
                            rank.getRank(),
                            wait.awaitedRank(),
                            wait.kind(),
                            range,
                            calls.getDescriptor(call).name()))
                    .addWait(wait.durationNs(), durationNs);
            byLateRank.getOrCreate(wait.awaitedRank()).addWait(wait.durationNs(), durationNs);
        });
    }

    @Override
    void mergeRanks(WaitStateReport other) {
        groups.merge(other.groups, Waits::merge);
        byLateRank.merge(other.byLateRank, Waits::merge);
    }

    @Override
    Table buildRows() {
        long all = groups.sumMetric(waits -> waits.totalNs);
        Table table = new Table(
                COLUMNS,
                GroupRows.sortByTotal(
                        groups,
                        waits -> waits.totalNs,
                        (key, waits) -> Row.fromCells(
                                        TimeColumns.computePercent(waits.totalNs, all), waits.totalNs, waits.count)
                                .appendCells(waits.max, waits.inCalls, key.rank(), key.awaited())
                                .appendCells(key.kind().getTitle(), key.range(), key.call())));
        return byLateRank.asMap().entrySet().stream()
                .max(Comparator.comparingLong(late -> late.getValue().totalNs))
                .map(late -> table.withDiagnostic(DiagnosticCode.MPI_TOP_DELAY.create(
                        late.getKey().toString(), Duration.ofNanos(late.getValue().totalNs), Duration.ofNanos(all))))
                .orElse(table);
    }
}
