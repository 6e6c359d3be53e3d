package sightline.report.steps;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.ScopedSteps;
import sightline.analysis.steps.StepBreakdown;
import sightline.analysis.time.TimeCategory;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.ProcessTimeRange;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.PartitionedRows;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowReader;
import sightline.table.Table;
import sightline.util.TimeRange;

/** Lists the steps of each rank, with the breakdown of their time. */
public final class StepTraceReport implements Aggregator<StepTraceReport> {
    public static final Report REPORT = new Report(
            "step_trace",
            "Each time step of each rank, with the breakdown of its time",
            null,
            Report.Kind.EVENT_LIST,
            CallTreeWalker.REQUIREMENTS,
            StepTraceReport::new,
            Report.linkToNothing(),
            Dependency.STEPS);

    private static final List<Column> COLUMNS = Stream.concat(
                    Stream.of(
                            Column.createId("Step").withRole(Role.NAME),
                            Column.createId("Rank").withRole(Role.QUALIFIER),
                            Column.createTimestamp("Start (ns)"),
                            Column.createDuration("Duration (ns)").withRole(Role.KEY_METRIC)),
                    StepBreakdown.CATEGORIES.stream()
                            .map(category -> Column.createDuration(category.getTitle() + " (ns)")))
            .toList();

    private final AnalysisContext context;
    private final List<Supplier<RowReader>> partitions = new ArrayList<>();
    private final Set<TimeCategory> recorded;
    private boolean hostRunsAhead;

    private StepTraceReport(AnalysisContext context) {
        this.context = context;
        recorded = StepBreakdown.findRecordedCategories(context.getRun());
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        StepBreakdown breakdown = StepBreakdown.computeBreakdown(context.getSteps(), scoped);
        hostRunsAhead |= breakdown.steps().isHostAhead(scoped.getProcess());
        ScopedSteps steps = breakdown.steps();
        ProcessTimeRange window = ProcessTimeRange.createForProcess(
                scoped.getProcess(),
                scoped.getWindow().fromNs(),
                scoped.getWindow().toNs());
        Integer rank = scoped.getProcess().getRankOrNull();

        List<Row> rows = Table.createLazyRows(steps.size(), position -> {
            TimeRange times = steps.getTimeRange(position).intersect(window.timeRange());
            return Row.fromCells(
                            steps.getNumber(position),
                            rank,
                            times.fromNs(),
                            steps.durations().get(position))
                    .appendCells(StepBreakdown.CATEGORIES.stream()
                            .<@Nullable Object>map(category ->
                                    recorded.contains(category) ? breakdown.getPartNs(category, position) : null)
                            .toArray())
                    .withKey(new ProcessTimeRange(window.process(), window.processName(), times));
        });
        partitions.add(() -> RowReader.fromRows(
                rows,
                position -> (long) steps.getNumber(position) << Integer.SIZE | Objects.requireNonNullElse(rank, 0)));
    }

    @Override
    public void merge(StepTraceReport other) {
        partitions.addAll(other.partitions);
        hostRunsAhead |= other.hostRunsAhead;
    }

    @Override
    public Table buildTable() {
        return new Table(COLUMNS, new PartitionedRows(COLUMNS.size(), partitions, context.getProgress()))
                .withDiagnostics(context.getSteps().getDiagnostics())
                .withDiagnosticIf(hostRunsAhead, DiagnosticCode.HOST_RUNS_AHEAD.create());
    }
}
