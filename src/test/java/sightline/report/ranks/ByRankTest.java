package sightline.report.ranks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.report.path.CriticalPathReport;
import sightline.report.registry.ReportRegistry;
import sightline.table.Role;
import sightline.table.Table;
import sightline.testing.CliRun;
import sightline.testing.JobBuilder;
import sightline.testing.Traces;
import sightline.util.BadInputException;
import sightline.util.Progress;

class ByRankTest {
    private static Table buildByRankTable(Run run, Scope scope, Report report) {
        return ReportRunner.runReports(
                        new AnalysisCache(run), scope, List.of(ByRankAggregator.wrapReport(report)), new Progress())
                .getFirst();
    }

    @Test
    void missingRowCountsAsZeroForRank(@TempDir Path directory) {
        JobBuilder job = new JobBuilder(3);
        job.getRank(0).getTrace().addKernel("all", 100, 200);
        job.getRank(1)
                .getTrace()
                .addKernel("all", 100, 300)
                .addKernel("all", 400, 600)
                .addKernel("one", 700, 730);
        job.getRank(2).getTrace().addKernel("all", 100, 200);
        Table table =
                buildByRankTable(job.openRun(directory), Scope.ALL, ReportRegistry.getReport("cuda_gpu_kern_sum"));
        assertThat(Traces.formatRows(
                        table, "Name", "Min (ns)", "Mean (ns)", "Max (ns)", "Max - Mean (ns)", "Slowest Rank", "Ranks"))
                .containsExactly("all 100 200.0 400 200.0 1 3", "one 0 10.0 30 20.0 1 1");
        assertThat(Traces.findRow(table, "all")).containsEntry("Imbalance (%)", 50.0);
    }

    @Test
    void directivesOfHeatNaiveAreSlowestOnRankZero() {
        assertThat(CliRun.execute(
                                "stats",
                                Traces.HEAT_NAIVE,
                                "-r",
                                "openacc_line_sum",
                                "--by-rank",
                                "--skip-startup",
                                "-f",
                                "csv")
                        .getCsvRows())
                .filteredOn(row -> row.get("Location").matches("heat.c:(24|33)"))
                .hasSize(2)
                .allSatisfy(row -> assertThat(row).containsEntry("Slowest Rank", "0"));
    }

    /** The critical path of one rank alone is another than its part of the path of several. */
    static Stream<String> listSummaries() {
        return ReportRegistry.getAllReports().stream()
                .filter(report -> report.isSummary() && !report.equals(CriticalPathReport.REPORT))
                .map(Report::name);
    }

    @ParameterizedTest
    @MethodSource("listSummaries")
    void meansMatchSingleRankTablesForEverySummary(String name) {
        Run run = Traces.openRun(Traces.HEAT_TUNED);
        double standalone = IntStream.of(1, 3)
                .mapToDouble(rank -> getTotal(Traces.buildTable(run, Scope.ALL.withRanks(Set.of(rank)), name)))
                .sum();
        Table table = buildByRankTable(run, Scope.ALL.withRanks(Set.of(1, 3)), ReportRegistry.getReport(name));
        assertThat(2 * getTotal(table)).isCloseTo(standalone, within(0.01));
    }

    @Test
    void partsOfTheRanksAddUpToTheCriticalPath() {
        Run run = Traces.openRun(Traces.HEAT_TUNED);
        assertThat(4 * getTotal(buildByRankTable(run, Scope.ALL, CriticalPathReport.REPORT)))
                .isCloseTo(getTotal(Traces.buildTable(run, "critical_path_sum")), within(0.01));
    }

    private static double getTotal(Table table) {
        int column = table.findColumn(Role.TOTAL).orElseThrow();
        return table.rows().stream().mapToDouble(row -> row.getDouble(column)).sum();
    }

    @Test
    void runWithoutRanksIsRejected() {
        assertThatThrownBy(() -> buildByRankTable(
                        Traces.openRun(Traces.CUDA_MIX), Scope.ALL, ReportRegistry.getReport("cuda_api_sum")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no MPI ranks");
    }
}
