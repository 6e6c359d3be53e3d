package sightline.report.registry;

import java.util.ArrayList;
import java.util.List;
import sightline.analysis.diagnostics.MissingDataDiagnostics;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.table.Table;
import sightline.util.Progress;

/** Selects the reports when the user names none. */
public final class DefaultReports {
    private DefaultReports() {}

    /** Runs the default summaries of the recorded APIs. */
    public static List<Table> runDefaultReports(Run run, Scope scope, Progress progress) {
        return runNonEmptyReports(new AnalysisCache(run), scope, ReportRegistry.getDefaultReports(), progress);
    }

    /** Runs {@code reports}, and returns the tables that have rows. */
    public static List<Table> runNonEmptyReports(
            AnalysisCache cache, Scope scope, List<Report> reports, Progress progress) {
        List<Report> possible = reports.stream()
                .filter(report ->
                        ReportRegistry.mayHaveRows(report, cache.getRun().getEventKinds()))
                .toList();
        return ReportRunner.runReports(cache, scope, possible, progress).stream()
                .filter(table -> !table.isEmpty())
                .toList();
    }

    /** Returns the reasons for expected tables that are not among {@code tables}. */
    public static List<String> describeMissingData(Run run, List<Table> tables) {
        List<String> missing = new ArrayList<>(MissingDataDiagnostics.diagnoseRun(run).stream()
                .filter(gap -> gap.unexpected() && (!run.hasData(gap.api()) || gap.isSchemaGap()))
                .filter(gap ->
                        tables.stream().noneMatch(table -> table.diagnostics().contains(gap.diagnostic())))
                .map(MissingDataDiagnostics.MissingData::formatMessage)
                .toList());
        if (tables.isEmpty()) {
            missing.add(
                    run.getRowCount(EventKind.ALL) == 0
                            ? run.getName() + " has no events to summarize: 'sightline info' says what it has."
                            : "There are no events to summarize in this scope.");
        }
        return missing;
    }
}
