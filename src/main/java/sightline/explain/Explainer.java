package sightline.explain;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.explain.facts.RunFacts;
import sightline.explain.rules.Finding;
import sightline.explain.rules.RuleEngine;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.report.TimeColumns;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Computes the findings, the breakdown and the summaries of a run in one pass. */
final class Explainer {
    private static final int MAX_SUMMARY_ROWS = 5;
    private static final double MIN_KERNEL_BOUND_PERCENT = 80;

    private Explainer() {}

    static Explanation explainRun(AnalysisCache cache, Scope scope, Progress progress) {
        Run run = cache.getRun();
        AnalysisPass pass = AnalysisPass.preparePass(cache, scope, EnumSet.allOf(Dependency.class), progress);
        RunFacts facts = new RunFacts(pass);
        RuleEngine rules = new RuleEngine(facts, pass);
        List<Supplier<Table>> summaries = selectSummaries(run)
                .map(report -> ReportRunner.registerReport(pass, report))
                .toList();
        pass.execute();
        List<Finding> findings = rules.collectFindings();
        TraceBreakdown breakdown = TraceBreakdownBuilder.buildBreakdown(facts);
        return new Explanation(
                breakdown,
                findings,
                Parallel.mapTasks(summaries, Supplier::get).stream()
                        .filter(table -> !table.isEmpty())
                        .map(Explainer::truncateRows)
                        .toList(),
                createConclusion(run, findings, breakdown),
                pass.getCoverageDiagnostics(EventKind.ALL, true));
    }

    private static Stream<Report> selectSummaries(Run run) {
        return Arrays.stream(Api.values())
                .filter(run::hasData)
                .flatMap(api -> ReportRegistry.getAllReports().stream()
                        .filter(report -> report.api() == api && report.isSummary())
                        .filter(report -> report.requirements().stream().anyMatch(run::hasData))
                        .limit(1));
    }

    /** Copies the top rows, so that the full table can be freed. */
    private static Table truncateRows(Table table) {
        int omittedCount = table.rows().size() - MAX_SUMMARY_ROWS;
        return omittedCount <= 0
                ? table
                : table.withRows(List.copyOf(table.rows().subList(0, MAX_SUMMARY_ROWS)))
                        .withDiagnostic(DiagnosticCode.ROWS_OMITTED.create(omittedCount));
    }

    private static Diagnostic createConclusion(Run run, List<Finding> findings, TraceBreakdown breakdown) {
        if (!findings.isEmpty()) {
            return DiagnosticCode.SAVING_IS_UPPER_BOUND.create(findings.size());
        }
        double kernelPercent = TimeColumns.computePercent(
                breakdown.getDurationNs(TraceBreakdown.Category.KERNELS), breakdown.getTotalNs());
        if (kernelPercent >= MIN_KERNEL_BOUND_PERCENT) {
            return DiagnosticCode.KERNEL_BOUND.create(Math.round(kernelPercent));
        }
        return (run.hasData(Api.MPI) || run.hasGpuWork()
                        ? DiagnosticCode.NO_FINDINGS
                        : DiagnosticCode.NOTHING_TO_EXPLAIN)
                .create();
    }
}
