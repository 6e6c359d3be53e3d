package sightline.cli;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.app.RunCharts;
import sightline.explain.Explanation;
import sightline.explain.TraceBreakdown;
import sightline.explain.rules.Finding;
import sightline.export.HtmlPage;
import sightline.export.OutputFormat;
import sightline.export.TextWriter;
import sightline.model.ProcessTimeRange;
import sightline.model.Run;
import sightline.report.registry.DefaultReports;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Units;

@Command(
        name = "explain",
        description = "List the main bottlenecks, each with its maximum saving and a recommendation.",
        footer = {"  sightline explain run.sqlite", "  sightline explain ranks/ --skip-startup -f md"})
final class ExplainCommand extends TraceCommand {
    private static final int BAR_WIDTH = 30;
    private static final String INDENT = "     ";

    @Parameters(paramLabel = "PATH", arity = "1..*", description = PATHS)
    private List<Path> paths = List.of();

    @Mixin
    private OutputOptions output;

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        Scope scope = scopeOptions.createScope();
        Run run = openRun(paths, terminal);
        Explanation explanation =
                terminal.withProgress(progress -> Explanation.explainRun(new AnalysisCache(run), scope, progress));
        if (output.isForTerminal()) {
            List<Table> tables = output.selectRows(
                    Stream.concat(Stream.of(explanation.buildFindingsTable()), explanation.summaries().stream())
                            .toList(),
                    false,
                    terminal);
            boolean hasFindings = tables.getFirst().name().equals(Explanation.FINDINGS);
            List<Table> summaries = tables.subList(hasFindings ? 1 : 0, tables.size());
            printBreakdown(explanation.breakdown(), terminal);
            if (hasFindings) {
                printFindings(tables.getFirst(), output.getLimits(terminal).maxRows(), terminal);
                terminal.out().write(summaries.isEmpty() ? "" : "\n");
            }
            output.writeTables(summaries, run.getFiles(), terminal);
        } else if (output.isForPage()) {
            output.writePage(buildPage(explanation, run, scope, terminal), "explain", run.getFiles(), terminal);
        } else { // CSV on standard output has a single header.
            boolean oneTable = output.getFormat() == OutputFormat.CSV && !output.hasOutputDirectory();
            output.writeTables(
                    output.selectRows(
                            oneTable ? List.of(explanation.buildFindingsTable()) : explanation.buildTables(),
                            false,
                            terminal),
                    run.getFiles(),
                    terminal);
        }
        DefaultReports.describeMissingData(run, explanation.buildTables()).forEach(terminal::printNote);
        return Cli.SUCCESS;
    }

    private HtmlPage buildPage(Explanation explanation, Run run, Scope scope, Terminal terminal) {
        PageBuilder page = new PageBuilder();
        if (!explanation.breakdown().slices().isEmpty()) {
            page.addChart(RunCharts.createBreakdownChart(explanation.breakdown()));
        }
        explanation.breakdown().phases().forEach(phase -> page.addParagraph(HtmlPage.Style.NOTE, phase.formatText()));
        page.addHeading("Findings");
        explanation
                .findings()
                .forEach(finding -> page.addParagraph(HtmlPage.Style.HEADLINE, finding.formatHeading())
                        .addParagraph(HtmlPage.Style.PLAIN, finding.evidence())
                        .addParagraph(HtmlPage.Style.PLAIN, "Try: " + finding.advice()));
        explanation.formatNotes().forEach(note -> page.addParagraph(HtmlPage.Style.NOTE, note));
        return terminal.withProgress(progress -> page.addTimeline(run.getName(), run, scope, progress))
                .addTables(output.selectRows(explanation.summaries(), false, terminal))
                .buildPage(run.getName());
    }

    private static void printBreakdown(TraceBreakdown breakdown, Terminal terminal) throws IOException {
        Table table = breakdown.buildTable();
        if (table.isEmpty()) {
            return;
        }
        terminal.out().write(TextWriter.wrapText(table.title(), "", terminal.width()));
        List<Row> rows =
                table.rows().stream().filter(row -> row.getCell(0) != null).toList();
        int nameWidth =
                rows.stream().mapToInt(row -> row.getText(2).length()).max().orElse(0);
        int barWidth = Math.max(0, Math.min(BAR_WIDTH, terminal.width() - nameWidth - 24));
        for (Row row : rows) {
            String line = String.format(
                    Locale.ROOT,
                    "  %6s  %10s  %-" + nameWidth + "s  %s",
                    table.columns().getFirst().formatForDisplay(row.getCell(0)),
                    table.columns().get(1).formatForDisplay(row.getCell(1)),
                    row.getText(2),
                    "█".repeat((int) Math.round(barWidth * row.getDouble(0) / 100)));
            terminal.out().write(line.stripTrailing() + "\n");
        }
        for (TraceBreakdown.PhaseLine phase : breakdown.phases()) {
            terminal.out().write(TextWriter.wrapText(phase.formatText(), "  ", terminal.width()));
        }
        terminal.out().write("\n");
    }

    private static void printFindings(Table table, int limit, Terminal terminal) throws IOException {
        Writer out = terminal.out();
        int width = terminal.width();
        out.write("Findings\n");
        List<Finding> findings = table.rows().stream()
                .flatMap(row -> row.findKey(Finding.class).stream())
                .toList();
        for (int i = 0; i < Math.min(limit, findings.size()); i++) {
            Finding finding = findings.get(i);
            String number = String.format(Locale.ROOT, "%3d. ", i + 1);

            out.write(number
                    + TextWriter.wrapText(finding.formatHeading(), INDENT, width)
                            .substring(number.length()));
            out.write(TextWriter.wrapText(finding.evidence(), INDENT, width));
            out.write(TextWriter.wrapText("Try: " + finding.advice(), INDENT, width));
            out.write(finding.worstCase()
                    .map(worst -> TextWriter.wrapText("Worst case: " + formatTimeRange(worst) + ".", INDENT, width))
                    .orElse(""));
            out.write("\n");
        }
        if (findings.size() > limit) {
            out.write("  ... and " + Units.formatCount(findings.size() - limit, "more finding")
                    + " (--top 0 shows all).\n");
        }
        for (String note : table.formatNotes()) {
            out.write(TextWriter.wrapText(note, "  ", width));
        }
    }

    private static String formatTimeRange(ProcessTimeRange timeRange) {
        return timeRange.processName() + ", "
                + Units.formatDuration(timeRange.timeRange().getLengthNs()) + " from "
                + Units.formatFixed((double) timeRange.timeRange().fromNs() / 1e9, 6) + " s";
    }
}
