package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.app.RunCharts;
import sightline.app.RunSources;
import sightline.compare.ComparableReports;
import sightline.compare.Comparison;
import sightline.compare.Diff;
import sightline.compare.RegressionCheck;
import sightline.compare.Verdict;
import sightline.compare.profile.RunSource;
import sightline.export.HtmlPage;
import sightline.importer.RunOpener;
import sightline.model.Run;
import sightline.report.Report;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Parallel;
import sightline.util.Progress;

@Command(
        name = "diff",
        description = "Compare two runs, or repeats of each. Directives and kernels are matched across source edits.",
        footer = {
            "  sightline diff before.sqlite after.sqlite",
            "  sightline diff --before a1/ a2/ a3/ --after b1/ b2/ b3/",
            "  sightline diff baseline.json run/ --fail-above 5 --fail-above copy_bytes=0",
            "  sightline diff 'old-*.sqlite' 'new-*.sqlite' -r openacc_line_sum -f csv"
        })
final class DiffCommand extends TraceCommand {
    @Parameters(
            paramLabel = "RUN",
            arity = "0..2",
            description = "The run before and the run after: each a file, a directory, a quoted glob or a baseline.")
    private List<Path> pair = List.of();

    @Option(
            names = "--before",
            paramLabel = "RUN",
            arity = "1..*",
            description = "Repeats of the run before, one for each argument.")
    private List<Path> beforeRepeats = List.of();

    @Option(names = "--after", paramLabel = "RUN", arity = "1..*", description = "Repeats of the run after.")
    private List<Path> afterRepeats = List.of();

    @Mixin
    private SummaryOptions summaries;

    @Option(
            names = "--fail-above",
            paramLabel = "[METRIC=]PERCENT",
            description =
                    "Exit with 1 if the metric grew by more than this, and with 2 if it is unknown or the runs are not comparable. METRIC is elapsed (default; with --steps or --nvtx the mean step or range), kernel_time, copy_bytes, mpi_time, nvtx:NAME, directive:FILE:LINE or kernel:NAME. Can be repeated.")
    private List<String> limits = List.of();

    @Mixin
    private ArgumentOptions argumentOptions;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        List<RegressionCheck> checks =
                limits.stream().map(RegressionCheck::parseCheck).toList();
        List<Report> namedReports = summaries.findNamedReports(Verdict.TABLE_NAMES::contains);
        List<RunSource> sides = openSources(scopeOptions.createScope(), this::openSides, terminal);
        List<Report> reports = summaries.isExplicit()
                ? namedReports
                : ComparableReports.selectReports(
                        sides.stream().map(RunSource::getSetup).toList(), summaries.selectsAll());
        List<Report> neededReports = Stream.concat(
                        reports.stream(), checks.stream().flatMap(check -> check.findRequiredReport().stream()))
                .distinct()
                .toList();
        Comparison comparison = terminal.withProgress(
                progress -> Comparison.compareRuns(sides.getFirst(), sides.getLast(), neededReports, progress));
        List<Table> diffs =
                Parallel.mapTasks(reports, report -> findDiffTable(comparison, report, namedReports.contains(report)))
                        .stream()
                        .flatMap(Optional::stream)
                        .toList();
        List<RegressionCheck.Result> results = checks.stream()
                .map(check -> check.evaluateCheck(comparison))
                .distinct()
                .toList();
        int status = results.stream().mapToInt(DiffCommand::getExitStatus).max().orElse(Cli.SUCCESS);
        try {
            writeOutput(comparison, sides, diffs, results, terminal);
        } catch (StandardOutput.ClosedPipeException closedPipe) {
            // A failed check determines the exit status even if the output is not read.
            if (status == Cli.SUCCESS) {
                throw closedPipe;
            }
        }
        results.stream()
                .filter(result -> getExitStatus(result) != Cli.SUCCESS)
                .map(RegressionCheck.Result::message)
                .forEach(terminal::printError);
        return status;
    }

    private static int getExitStatus(RegressionCheck.Result result) {
        return switch (result.outcome()) {
            case PASSED -> Cli.SUCCESS;
            case FAILED -> Cli.CHECK_FAILED;
            case UNKNOWN -> Cli.BAD_INPUT;
        };
    }

    private List<RunSource> openSides(RunSources sources, Progress progress) {
        if (pair.size() == 2 && beforeRepeats.isEmpty() && afterRepeats.isEmpty()) {
            return pair.stream()
                    .map(path -> sources.openRepeats(List.of(path), progress))
                    .toList();
        }
        if (!pair.isEmpty() || beforeRepeats.isEmpty() || afterRepeats.isEmpty()) {
            throw new BadInputException(
                    "diff takes either BEFORE and AFTER, or --before RUN... and --after RUN.... See 'sightline diff --help'.");
        }
        List<RunSource> sides =
                List.of(sources.openRepeats(beforeRepeats, progress), sources.openRepeats(afterRepeats, progress));
        RunOpener.requireSeparateJobs(
                sides.stream().flatMap(side -> side.getRuns().stream()).toList());
        return sides;
    }

    private Optional<Table> findDiffTable(Comparison comparison, Report report, boolean isNamed) {
        Optional<Diff> diff = comparison.findDiff(report);
        if (diff.isEmpty() && isNamed && summaries.isExplicit()) {
            throw new BadInputException("The baseline has no " + report.name()
                    + ": its run did not record those events, or an earlier release wrote it.");
        }
        return diff.filter(found -> isNamed || found.hasComparableRows())
                .map(found -> found.getTable(output.getFormat().supportsNotes()));
    }

    private void writeOutput(
            Comparison comparison,
            List<RunSource> sides,
            List<Table> diffs,
            List<RegressionCheck.Result> results,
            Terminal terminal)
            throws IOException {
        List<Run> firstRuns =
                sides.stream().flatMap(side -> side.getRuns().stream().limit(1)).toList();
        Verdict verdict = argumentOptions.showsArguments() && firstRuns.size() == 2
                ? comparison.getVerdict().withArguments(firstRuns.getFirst(), firstRuns.getLast())
                : comparison.getVerdict();
        boolean forDisplay = output.getFormat().supportsNotes();
        List<Table> verdictTables = verdict.buildTables(forDisplay).stream()
                .filter(table -> forDisplay || summaries.includesOwnTable(table.name()))
                .toList();
        List<Table> tables =
                new ArrayList<>(diffs.isEmpty() ? output.selectRows(verdictTables, false, terminal) : verdictTables);
        tables.addAll(output.selectRows(diffs, summaries.isExplicit(), terminal));
        if (!forDisplay) {
            verdict.formatMessages().forEach(terminal::printNote);
        }
        List<Path> inputs = listInputs(
                sides,
                Stream.of(pair, beforeRepeats, afterRepeats)
                        .flatMap(List::stream)
                        .toList());
        if (!output.isForPage()) {
            output.writeTables(tables, inputs, terminal);
            return;
        }
        PageBuilder page = new PageBuilder().addParagraph(HtmlPage.Style.HEADLINE, verdict.headline());
        results.forEach(result -> page.addParagraph(
                getExitStatus(result) == Cli.SUCCESS ? HtmlPage.Style.PLAIN : HtmlPage.Style.FAILURE,
                result.message()));
        verdict.remarks().forEach(remark -> page.addParagraph(HtmlPage.Style.PLAIN, remark));
        verdict.warnings().forEach(warning -> page.addParagraph(HtmlPage.Style.WARNING, warning.formatMessage()));
        page.addChart(RunCharts.createComparisonChart(comparison));
        firstRuns.forEach(run -> terminal.withProgress(
                progress -> page.addTimeline(run.getName(), run, scopeOptions.createScope(), progress)));
        page.addTables(tables.stream()
                .filter(table -> !table.name().equals(Verdict.NAME))
                .toList());
        output.writePage(page.buildPage(verdict.title()), "diff", inputs, terminal);
    }
}
