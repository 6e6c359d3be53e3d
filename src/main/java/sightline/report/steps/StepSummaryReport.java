package sightline.report.steps;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.StepClass;
import sightline.analysis.steps.StepGroup;
import sightline.analysis.steps.StepSummary;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.TreePath;

/** Reports the usual step, the classes of steps that differ from it, and the activities that only some steps have. */
public final class StepSummaryReport implements Aggregator<StepSummaryReport> {
    public static final Report REPORT = new Report(
            "step_sum",
            "The usual time step, the slow ones, and what only some steps do",
            null,
            Report.Kind.METRICS,
            CallTreeWalker.REQUIREMENTS,
            context -> new StepSummaryReport(new StepSummary(context.getSteps())),
            Report.linkToNothing(),
            Dependency.STEPS);

    private static final List<Column> COLUMNS = List.of(
            Column.createName("Name"),
            Column.createText("Kind").withRole(Role.DETAIL),
            Column.createCount("Steps").withRole(Role.COUNT),
            Column.createCount("Period").withRole(Role.KEY_METRIC),
            Column.createDuration("Avg (ns)").withRole(Role.MEAN),
            Column.createPercent("Time (%)").withRole(Role.KEY_METRIC),
            Column.createDuration("Growth (ns)"),
            Column.createText("Grows In"),
            Column.createCount("Ranks").withRole(Role.DETAIL),
            Column.createText("Path").withRole(Role.DETAIL));

    private final StepSummary summary;

    private StepSummaryReport(StepSummary summary) {
        this.summary = summary;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        summary.addProcess(scoped);
    }

    @Override
    public void merge(StepSummaryReport other) {
        summary.merge(other.summary);
    }

    @Override
    public Table buildTable() {

        Stream<Row> classes = summary.getGroupsByClass().entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(StepClass::kind).thenComparingInt(StepClass::period)))
                .map(entry -> Row.fromCells(
                                formatName(entry.getKey()),
                                entry.getKey().kind().getKeyword())
                        .appendCells(createCells(entry.getValue(), null)));
        Stream<Row> activities = summary.getGroupsByActivity().entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().getTimeNs()))
                .map(entry -> Row.fromCells(entry.getKey().getLast(), "activity")
                        .appendCells(createCells(entry.getValue(), TreePath.formatPath(entry.getKey()))));
        return new Table(COLUMNS, Stream.concat(classes, activities).toList())
                .withDiagnostics(summary.getDiagnostics());
    }

    private static String formatName(StepClass stepClass) {
        return switch (stepClass.kind()) {
            case USUAL -> "Usual steps";
            case WARM_UP -> "Warm-up steps";
            case PERIODIC -> "Slow steps, 1 in " + stepClass.period();
            case DRIFT -> "Drift: the last third";
            case OUTLIER -> "Irregular outliers";
        };
    }

    private Row createCells(StepGroup group, @Nullable String path) {
        return Row.fromCells(group.getStepsPerProcess(), group.findPeriod().orElse(null), group.getMeanNs())
                .appendCells(TimeColumns.computePercent(group.getTimeNs(), summary.getTimeNs()))
                .appendCells(group.findGrowth()
                        .map(growth -> Row.fromCells(growth.perStepNs(), formatGrowthPath(growth)))
                        .orElse(Row.fromCells(null, null)))
                .appendCells(group.getProcessCount(), path)
                .withKey(group.getLongestStep());
    }

    public static String formatGrowthPath(StepGroup.Growth growth) {
        return growth.path().isEmpty() ? "(host code, or no single call)" : TreePath.formatPath(growth.path());
    }
}
