package sightline.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.compare.ComparableReports;
import sightline.compare.Comparison;
import sightline.compare.Diff;
import sightline.diagnostic.DiagnosticCode;
import sightline.explain.Explanation;
import sightline.export.OutputFormat;
import sightline.model.Run;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.testing.Cases;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

/** Missing data is reported with every table, and is never shown as zero or as a perfect value. */
class CoverageTest {
    @TempDir
    Path directory;

    private static List<Path> getRankFiles(int... ranks) {
        return Arrays.stream(ranks)
                .mapToObj(rank -> Traces.HEAT_NAIVE.resolve("heat-naive-rank" + rank + ".sqlite"))
                .toList();
    }

    @Test
    void everyTableReportsMissingRanks() {
        Run run = Traces.openRun(getRankFiles(0, 1, 3));
        Comparison comparison = Traces.compareRuns(run, run, Scope.ALL, ComparableReports.getAllReports());

        assertThat(Stream.of(
                                ReportRunner.runReports(
                                        new AnalysisCache(run),
                                        Scope.ALL,
                                        ReportRegistry.getAllReports(),
                                        new Progress()),
                                Explanation.explainRun(new AnalysisCache(run), Scope.ALL, new Progress())
                                        .buildTables(),
                                comparison.getVerdict().buildTables(false),
                                Traces.getAllDiffs(comparison).stream()
                                        .map(Diff::machineTable)
                                        .toList())
                        .flatMap(List::stream))
                .hasSizeGreaterThan(60)
                .allSatisfy(table -> assertThat(table.diagnostics())
                        .as(table.name())
                        .contains(DiagnosticCode.RANKS_MISSING.create(3, 4, "0-1,3")));
    }

    @ParameterizedTest
    @EnumSource(OutputFormat.class)
    void everyFormatPrintsTheCoverage(OutputFormat format) {
        CliRun run = CliRun.execute("stats", Traces.NAIVE_RANK_0, "-r", "cuda_api_sum", "-f", format);

        assertThat(format.supportsNotes() ? run.out() : run.err()).contains("1 of 4 ranks");
    }

    @Test
    void oneRankOfAJobHasNoLoadBalanceAndNoWaits() {
        Run run = Traces.openRun(Traces.NAIVE_RANK_0);

        assertThat(Traces.formatRows(Traces.buildTable(run, "efficiency_sum"), "Metric", "Value"))
                .contains("Load balance -", "GPU load balance -");
        assertThat(Traces.formatRows(Traces.buildTable(run, "mpi_rank_sum"), "Wait Time (ns)", "Caused Wait (ns)"))
                .containsExactly("- -");
        assertThat(Traces.getCodes(Traces.buildTable(run, "mpi_wait_sum")))
                .contains(DiagnosticCode.MPI_WAITS_UNKNOWN)
                .doesNotContain(DiagnosticCode.MPI_NO_WAITS);
        assertThat(Traces.formatRows(
                        Traces.buildTable(
                                Traces.openRun(Traces.HEAT_NAIVE), Scope.ALL.withRanks(Set.of(2)), "efficiency_sum"),
                        "Metric",
                        "Value"))
                .contains("Load balance -");
    }

    @Test
    void bufferSizeOfAnUnmatchedReceiveIsNoMessageSize() {
        assertThat(Traces.formatRows(
                        Traces.buildTable(
                                Traces.openRun(Traces.HEAT_TUNED.resolve("heat-tuned-rank0.sqlite")), "mpi_comm_sum"),
                        "Sender",
                        "Receiver",
                        "Total (bytes)"))
                .containsExactlyInAnyOrder("0 1 327680", "1 0 -");
    }

    @Test
    void newerSchemaAndRenamedTablesAndColumnsAreReported() {
        Path trace = Cases.buildCase("future-schema", directory);
        Run run = Traces.openRun(trace);
        Table directives = Traces.buildTable(run, "openacc_line_sum");

        assertThat(Traces.getCodes(Traces.buildTable(run, "nvtx_sum")))
                .contains(DiagnosticCode.SCHEMA_NEWER, DiagnosticCode.TABLE_NOT_READ)
                .doesNotContain(DiagnosticCode.API_WITHOUT_EVENTS, DiagnosticCode.NO_EVENTS_IN_RUN);
        assertThat(directives.diagnostics())
                .contains(DiagnosticCode.COLUMN_MISSING.create("CUPTI_ACTIVITY_KIND_KERNEL", "correlationId"));
        assertThat(Traces.formatRows(directives, "Kernels")).containsOnly("-", "80");
        assertThat(CliRun.execute("info", trace, "--check").out()).contains("NVTX_EVENTS_V2");
    }

    @Test
    void infoListsTablesThatHaveRowsAndAreNotRead() {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "CREATE TABLE QUBIT_EVENTS AS SELECT 1 start, 2 end",
                "CREATE TABLE EMPTY_EVENTS(start, end)");

        assertThat(CliRun.execute("info", trace).out()).contains("QUBIT_EVENTS").doesNotContain("EMPTY_EVENTS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stats --skip-startup", "stats --to=1s", "explain --skip-startup"})
    void mistypedRangeNameIsAnErrorInEveryScope(String command) {
        String[] text = command.split(" ", -1);
        CliRun run = CliRun.execute(text[0], Traces.HEAT_NAIVE, text[1], "--nvtx", "stpe");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("no NVTX range named 'stpe'");
    }

    @Test
    void paddedRangeNamesMatchWithoutThePadding() {
        Scope steps = Scope.ALL.withNvtx("step");

        assertThat(Traces.buildTable(
                                Traces.openRun(Cases.buildCase("padded-nvtx-names", directory)),
                                steps,
                                "openacc_line_sum")
                        .rows())
                .isNotEmpty()
                .isEqualTo(Traces.buildTable(Traces.openRun(Traces.HEAT_TUNED), steps, "openacc_line_sum")
                        .rows());
    }
}
