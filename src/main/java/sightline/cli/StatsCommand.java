package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.export.OutputLimits;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.report.nsys.OverlapFilter;
import sightline.report.nsys.ReportRequest;
import sightline.report.ranks.ByRankAggregator;
import sightline.report.registry.DefaultReports;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;
import sightline.util.TimeRange;

@Command(
        name = "stats",
        description = "Print summaries. With no -r: those of each API that was recorded.",
        footer = {
            "  sightline stats run.sqlite",
            "  sightline stats ranks/ -r openacc_line_sum --skip-startup",
            "  sightline stats ranks/ -r all -f csv -o tables"
        })
final class StatsCommand extends TraceCommand {
    @Parameters(paramLabel = "PATH", description = PATHS)
    private List<Path> paths = List.of();

    @Option(
            names = {"-r", "--report"},
            paramLabel = "NAME",
            split = ",",
            completionCandidates = ReportNames.class,
            description =
                    "The reports to print, or all for every one that has data. Kernel reports take :base, :mangled and :nvtx-name; cpu_call_tree takes :bottom-up and :libraries.")
    private List<String> names = List.of();

    @Option(names = "--by-rank", description = "Compare each row of a summary between the ranks.")
    private boolean byRank;

    @Option(names = "--list", description = "Describe the reports.")
    private boolean list;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ScopeOptions scopeOptions;

    @Option(
            names = "--filter-time",
            paramLabel = "START/END",
            description = "As in nsys: the whole of each event that overlaps these times.")
    private @Nullable String timeFilter;

    @Option(
            names = "--filter-nvtx",
            paramLabel = "RANGE",
            description = "The same for the times of one NVTX range: NAME[@DOMAIN][/INDEX].")
    private @Nullable String nvtxFilter;

    /** A changed report is always exported again, and output files are always replaced. */
    @Option(
            names = {"--force-export", "--force-overwrite"},
            arity = "0..1",
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private List<Boolean> ignoredNsysOptions = List.of();

    @Override
    int execute(Terminal terminal) throws IOException {
        if (list) {
            output.getFormat()
                    .writeTables(
                            output.selectRows(List.of(ReportRegistry.buildCatalog()), true, terminal),
                            new OutputLimits(OutputLimits.NONE.maxRows(), terminal.width()),
                            terminal.out());
            return Cli.SUCCESS;
        }
        if (paths.isEmpty()) {
            throw new BadInputException("Name a trace to summarize. See 'sightline stats --help'.");
        }
        Scope scope = scopeOptions.createScope();
        boolean all = names.contains(ReportNames.ALL);
        List<ReportRequest> requests = names.stream()
                .filter(name -> !name.equals(ReportNames.ALL))
                .distinct()
                .map(ReportRequest::parseRequest)
                .toList();
        boolean areExplicit = !all && !requests.isEmpty();
        Run run = openRun(paths, terminal);
        List<Table> tables = terminal.withProgress(progress -> {
            AnalysisCache cache = new AnalysisCache(run);
            Optional<OverlapFilter> filter = findOverlapFilter(cache, scope, progress);
            List<Report> reports = (areExplicit ? requests : getCandidateRequests(all))
                    .stream()
                            .map(request -> request.createReport(filter))
                            .map(report -> byRank ? ByRankAggregator.wrapReport(report) : report)
                            .toList();
            // With a time range, the pass aligns the clocks, on which the filter's times are, and diagnoses an empty
            // result as a scope's.
            Scope aligned = filter.isPresent()
                    ? scope.withTime(scope.timeRange()
                            .intersect(new TimeRange(1 - TimeRange.MAX_TIME_NS, TimeRange.MAX_TIME_NS)))
                    : scope;
            return areExplicit
                    ? ReportRunner.runReports(cache, aligned, reports, progress)
                    : DefaultReports.runNonEmptyReports(cache, aligned, reports, progress);
        });
        output.writeTables(output.selectRows(tables, areExplicit, terminal), run.getFiles(), terminal);
        if (!areExplicit) {
            DefaultReports.describeMissingData(run, tables).forEach(terminal::printNote);
        }
        return Cli.SUCCESS;
    }

    /** As in nsys, an NVTX filter overrides a time filter. */
    private Optional<OverlapFilter> findOverlapFilter(AnalysisCache cache, Scope scope, Progress progress) {
        return Optional.ofNullable(nvtxFilter)
                .map(range -> OverlapFilter.findNvtxRange(range, cache, scope, progress))
                .or(() -> Optional.ofNullable(timeFilter).map(OverlapFilter::parseTimes));
    }

    private List<ReportRequest> getCandidateRequests(boolean all) {
        return (all ? ReportRegistry.getAllReports() : ReportRegistry.getDefaultReports())
                .stream()
                        .filter(report -> !byRank || report.isSummary())
                        .map(report -> new ReportRequest(report, List.of()))
                        .toList();
    }
}
