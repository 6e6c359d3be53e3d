package sightline.report;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.table.Table;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Computes the tables of reports in one analysis pass, and attaches their diagnostics. */
public final class ReportRunner {
    private ReportRunner() {}

    public static List<Table> runReports(AnalysisCache cache, Scope scope, List<Report> reports, Progress progress) {
        AnalysisPass pass = AnalysisPass.preparePass(cache, scope, collectDependencies(reports), progress);
        List<Supplier<Table>> tables =
                reports.stream().map(report -> registerReport(pass, report)).toList();
        pass.execute();
        return Parallel.mapTasks(tables, Supplier::get);
    }

    public static Table runReport(AnalysisCache cache, Scope scope, Report report, Progress progress) {
        return runReports(cache, scope, List.of(report), progress).getFirst();
    }

    public static Set<Dependency> collectDependencies(List<Report> reports, Dependency... others) {
        return Stream.concat(reports.stream().flatMap(report -> report.dependencies().stream()), Stream.of(others))
                .collect(Collectors.toSet());
    }

    /** Adds the report's aggregator to {@code pass}. The table is available once the pass was executed. */
    public static Supplier<Table> registerReport(AnalysisPass pass, Report report) {
        Aggregator<?> aggregator = addAggregator(pass, report);
        boolean acrossRanks = report.kind() == Report.Kind.ACROSS_RANKS;

        return () -> diagnoseIfEmpty(aggregator.buildTable(), report, pass)
                .withName(report.name(), report.title())
                .withDiagnostics(pass.getCoverageDiagnostics(report.requirements(), acrossRanks));
    }

    @SuppressWarnings("unchecked") // A report's factory returns instances of one class.
    private static <A extends Aggregator<A>> A addAggregator(AnalysisPass pass, Report report) {
        return pass.addReducer(report.requirements(), report.columnGroup(), () ->
                (A) report.aggregatorFactory().apply(pass.getContext()));
    }

    private static Table diagnoseIfEmpty(Table table, Report report, AnalysisPass pass) {
        if (!table.isEmpty()) {
            return table;
        }
        Table result = table.withDiagnostics(pass.diagnoseEmptyResult(report.api(), report.requirements()));
        return result.withDiagnosticIf(
                result.diagnostics().isEmpty(),
                (pass.getContext().getScope().isUnrestricted()
                                ? DiagnosticCode.NO_EVENTS_IN_RUN
                                : DiagnosticCode.NO_EVENTS_IN_SCOPE)
                        .create());
    }
}
