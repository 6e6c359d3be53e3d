package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import sightline.analysis.scope.Scope;
import sightline.app.RunCharts;
import sightline.compare.profile.RunSource;
import sightline.compare.trend.Trend;
import sightline.compare.trend.TrendRun;
import sightline.export.HtmlPage;
import sightline.report.Report;
import sightline.table.Table;
import sightline.util.BadInputException;

@Command(
        name = "trend",
        description =
                "Tabulate a series of runs: versions of a program, or rank counts with their speed-up and efficiency.",
        footer = {
            "  sightline trend v1.sqlite v2.sqlite v3.sqlite -r openacc_line_sum",
            "  sightline trend ranks1/ ranks2/ ranks4/ -o scaling.html"
        })
final class TrendCommand extends TraceCommand {
    @Parameters(paramLabel = "RUN", arity = "1..*", description = RUNS)
    private List<Path> paths = List.of();

    @Mixin
    private SummaryOptions summaries;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        Scope scope = scopeOptions.createScope();
        List<Report> namedReports = summaries.findNamedReports(Trend.TABLE_NAMES::contains);
        List<RunSource> sources = openSources(
                scope,
                (opener, progress) ->
                        opener.openRuns(paths.stream().map(List::of).toList(), progress),
                terminal);
        List<Report> reports =
                summaries.isExplicit() ? namedReports : Trend.selectReports(sources, summaries.selectsAll());
        Trend trend = terminal.withProgress(progress -> Trend.computeTrend(sources, reports, progress));
        boolean forDisplay = output.getFormat().supportsNotes();

        List<Table> headlines = trend.buildHeadlineTables().stream()
                .filter(table -> summaries.includesOwnTable(table.name())
                        || (forDisplay && table.name().equals(Trend.RUNS_TABLE)))
                .toList();
        List<Table> series = reports.stream()
                .map(report -> trend.buildReportTable(report, forDisplay))
                .filter(table -> summaries.isExplicit() || !table.isEmpty())
                .toList();
        if (headlines.isEmpty() && series.isEmpty()) {
            throw new BadInputException("The tables on scaling need comparable runs with different numbers of ranks.");
        }
        List<Table> tables = Stream.concat(
                        (series.isEmpty() ? output.selectRows(headlines, false, terminal) : headlines).stream(),
                        output.selectRows(series, summaries.isExplicit(), terminal).stream())
                .toList();
        if (output.isForPage()) {
            output.writePage(
                    buildPage(trend, sources, tables, terminal), "trend", listInputs(sources, paths), terminal);
        } else {
            output.writeTables(tables, listInputs(sources, paths), terminal);
        }
        return Cli.SUCCESS;
    }

    /** Draws the timelines of the first and the last run that is no baseline. */
    private HtmlPage buildPage(Trend trend, List<RunSource> sources, List<Table> tables, Terminal terminal) {
        List<TrendRun> runs = trend.getRuns();
        PageBuilder page = new PageBuilder().addParagraph(HtmlPage.Style.HEADLINE, trend.formatHeadline());
        RunCharts.createTrendCharts(trend).forEach(page::addChart);
        page.addTables(tables.subList(0, 1));
        int[] recorded = IntStream.range(0, sources.size())
                .filter(index -> !sources.get(index).getRuns().isEmpty())
                .toArray();
        IntStream.of(recorded)
                .filter(index -> index == recorded[0] || index == recorded[recorded.length - 1])
                .forEach(index -> terminal.withProgress(progress -> page.addTimeline(
                        runs.get(index).name(),
                        sources.get(index).getRuns().getFirst(),
                        scopeOptions.createScope(),
                        progress)));
        return page.addTables(tables.subList(1, tables.size())).buildPage(trend.formatTitle());
    }
}
