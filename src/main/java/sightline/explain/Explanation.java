package sightline.explain;

import java.util.List;
import java.util.stream.Stream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.Diagnostic;
import sightline.explain.rules.Finding;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Progress;

/**
 * What costs a run the most, and what to do about it.
 *
 * @param findings the most important first
 * @param summaries the top rows of one summary for each API, OpenACC first
 * @param conclusion how to read the findings, or why there are none
 * @param coverage the limits of the input
 */
public record Explanation(
        TraceBreakdown breakdown,
        List<Finding> findings,
        List<Table> summaries,
        Diagnostic conclusion,
        List<Diagnostic> coverage) {
    public static final String FINDINGS = "findings";

    public List<String> formatNotes() {
        return buildFindingsTable().formatNotes();
    }

    public static Explanation explainRun(AnalysisCache cache, Scope scope, Progress progress) {
        return Explainer.explainRun(cache, scope, progress);
    }

    /** Returns the tables of the findings, the breakdown and the summaries. */
    public List<Table> buildTables() {
        Stream<Table> bar = breakdown.buildTable().isEmpty()
                ? Stream.of()
                : Stream.of(breakdown.buildTable().withDiagnostics(coverage));
        return Stream.of(Stream.of(buildFindingsTable()), bar, summaries.stream())
                .flatMap(tables -> tables)
                .toList();
    }

    public Table buildFindingsTable() {
        return new Table(
                        FINDINGS,
                        "Findings",
                        List.of(
                                Column.createDuration("At Stake (ns)"),
                                Column.createName("Finding"),
                                Column.createText("Location"),
                                Column.createText("Evidence"),
                                Column.createText("Advice"),
                                Column.createText("Rule").withRole(Role.DETAIL),
                                Column.createText("Worst Process").withRole(Role.DETAIL),
                                Column.createTimestamp("Worst From (ns)").withRole(Role.DETAIL),
                                Column.createTimestamp("Worst To (ns)").withRole(Role.DETAIL),
                                Column.createDuration("On Path (ns)"),
                                Column.createText("One-Time")),
                        findings.stream().map(Explanation::createCells).toList(),
                        List.of(conclusion))
                .withDiagnostics(coverage);
    }

    private static Row createCells(Finding finding) {
        return Row.fromCells(finding.costNs(), finding.title(), finding.location(), finding.evidence())
                .appendCells(finding.advice(), finding.ruleId())
                .withKey(finding)
                .appendCells(finding.worstCase()
                        .map(worst -> Row.fromCells(
                                worst.processName(),
                                worst.timeRange().fromNs(),
                                worst.timeRange().toNs()))
                        .orElse(Row.fromCells(null, null, null)))
                .appendCells(finding.pathNs(), finding.isOneTime() ? "yes" : "no");
    }
}
