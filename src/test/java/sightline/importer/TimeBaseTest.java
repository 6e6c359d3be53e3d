package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.explain.Explanation;
import sightline.explain.rules.Finding;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.Run;
import sightline.report.registry.DefaultReports;
import sightline.table.Column;
import sightline.table.Table;
import sightline.testing.Cases;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

/** Timestamps outside the recording are corrected or reported, and never summed. */
class TimeBaseTest {
    private static final long MS = 1_000_000;
    private static final long NS_PER_SECOND = 1000 * MS;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"duration-limit, 1010", "stopped-in-recv, 2010", "open-range, 1010", "open-openmp-region, 162"})
    void unfinishedEventsEndWithTheRecording(String name, long maxDurationMs) {
        Run run = Cases.openRecording(name);

        assertThat(Traces.loadProcesses(run).stream()
                        .flatMap(process -> process.getEvents().getTables().stream())
                        .flatMap(table -> table.findTimeSpan().stream()))
                .isNotEmpty()
                .allMatch(range -> range.toNs() <= maxDurationMs * MS);
        assertThat(DefaultReports.runDefaultReports(run, Scope.ALL, new Progress()))
                .flatMap(Traces::getCodes)
                .contains(DiagnosticCode.UNFINISHED)
                .doesNotContain(DiagnosticCode.TIMESTAMP_INVALID);
    }

    @Test
    void unfinishedReceiveLastsFromItsStartToTheEndOfTheRecording() {
        Run run = Cases.openRecording("stopped-in-recv");
        EventTable<MpiCall> calls =
                Traces.loadProcesses(run).getFirst().getEvents().getMpiCalls();

        assertThat(Traces.findRow(Traces.buildTable(run, "mpi_event_sum"), "MPI_Recv"))
                .containsEntry("Total Time (ns)", 2_003_550_620L - (966_691_958_028L - 966_436_798_854L));
        assertThat(IntStream.range(0, calls.size())
                        .filter(calls::isUnfinished)
                        .mapToObj(row -> calls.getDescriptor(row).name()))
                .containsExactly("MPI_Recv");
    }

    @Test
    void onlyARankThatIsStuckInItsCallIsAFinding() {
        assertThat(findRules("stopped-in-recv")).contains("unanswered-call");
        assertThat(findRules("duration-limit")).doesNotContain("unanswered-call");
    }

    private static List<String> findRules(String recording) {
        return Explanation.explainRun(new AnalysisCache(Cases.openRecording(recording)), Scope.ALL, new Progress())
                .findings()
                .stream()
                .map(Finding::ruleId)
                .toList();
    }

    @Test
    void unfinishedRangeIsAScope() {
        assertThat(Traces.findRow(
                        Traces.buildTable(Cases.openRecording("open-range"), Scope.ALL.withNvtx("main"), "osrt_sum"),
                        "usleep"))
                .containsEntry("Num Calls", 9L);
    }

    @Test
    void uptimeIsSubtractedWhenTheRecordingIsLongerThanTheUptime() {
        Path trace = TraceBuilder.editDatabase(
                new TraceBuilder()
                        .setSession("node1", TraceBuilder.SESSION_START, 100 * NS_PER_SECOND)
                        .addNvtx("finished", 40 * NS_PER_SECOND, 50 * NS_PER_SECOND)
                        .addNvtx("open", 35 * NS_PER_SECOND, 129 * NS_PER_SECOND)
                        .addMpi("OTHER", "MPI_Recv", 90 * NS_PER_SECOND, 90 * NS_PER_SECOND)
                        .writeTo(directory.resolve("plain.sqlite")),
                directory.resolve("uptime.sqlite"),
                "ALTER TABLE ANALYSIS_DETAILS ADD startTime DEFAULT " + 30 * NS_PER_SECOND,
                "ALTER TABLE TARGET_INFO_SESSION_START_TIME ADD systemClockNs DEFAULT " + 30 * NS_PER_SECOND);
        Run run = Traces.openRun(trace);

        assertThat(Traces.getTotals(Traces.buildTable(run, "nvtx_sum"), "Total Time (ns)", "Range"))
                .isEqualTo(Map.of(":finished", 10 * NS_PER_SECOND, ":open", 95 * NS_PER_SECOND));
        assertThat(Traces.sumColumn(Traces.buildTable(run, "mpi_event_sum"), "Total Time (ns)"))
                .isEqualTo(40 * NS_PER_SECOND);
    }

    @ParameterizedTest
    @ValueSource(strings = {"end = end + 1e12", "start = start + 1e12, end = end + 1e12", "start = start - 1e12"})
    void singleRecordFarOutsideTheRecordingIsSkipped(String change) {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET " + change + " WHERE rowid = 5");
        Table table = Traces.buildTable(Traces.openRun(trace), "cuda_gpu_kern_sum");

        assertThat(Traces.sumColumn(table, "Instances")).isEqualTo(79);
        assertThat(table.diagnostics()).contains(DiagnosticCode.TIMESTAMP_INVALID.create(1L, "kernels"));
    }

    @Test
    void statedDurationIsIgnoredWhenMostEventsAreAfterIt() {
        TraceBuilder trace = new TraceBuilder().setSession("node1", TraceBuilder.SESSION_START, NS_PER_SECOND);
        IntStream.rangeClosed(1, 2000)
                .forEach(index -> trace.addCall("cudaFree", index * NS_PER_SECOND, index * NS_PER_SECOND + 1));

        assertThat(Traces.sumColumn(
                        Traces.buildTable(Traces.openRun(trace.writeTo(directory.resolve("t.sqlite"))), "cuda_api_sum"),
                        "Num Calls"))
                .isEqualTo(2000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cuda_gpu_sum", "openacc_line_sum", "openacc_var_sum", "nvtx_gpu_proj_sum", "nvtx_kern_sum"})
    void gpuClockOffsetChangesNoDurationOrAttribution(String report) {
        Table shifted = Traces.buildTable(Traces.openRun(Cases.buildCase("gpu-clock-offset", directory)), report);

        Table original =
                Traces.buildTable(Traces.openRun(Traces.HEAT_TUNED.resolve("heat-tuned-rank0.sqlite")), report);
        // The offset is known only to within a launch latency, which moves the borders between host and GPU on the
        // path.
        String[] columns = original.columns().stream()
                .map(Column::name)
                .filter(name -> !name.equals("On Path (ns)"))
                .toArray(String[]::new);

        assertThat(Traces.formatRows(shifted, columns)).isNotEmpty().isEqualTo(Traces.formatRows(original, columns));
        assertThat(Traces.getCodes(shifted)).contains(DiagnosticCode.GPU_CLOCK_OFFSET);
    }

    @Test
    void gpuClockOffsetIsRemovedFromElapsedTime() {
        long expectedNs = Explanation.explainRun(
                        new AnalysisCache(Traces.openRun(Traces.HEAT_TUNED.resolve("heat-tuned-rank0.sqlite"))),
                        Scope.ALL,
                        new Progress())
                .breakdown()
                .getTotalNs();

        assertThat(Explanation.explainRun(
                                new AnalysisCache(Traces.openRun(Cases.buildCase("gpu-clock-offset", directory))),
                                Scope.ALL,
                                new Progress())
                        .breakdown()
                        .getTotalNs())
                .isEqualTo(expectedNs);
    }

    @Tag("shared")
    @Test
    void nvprofFilesHaveNoFalseInvalidRecordAndTheirGpuClockIsCorrected() {
        Run shifted = SharedTraces.openRun("nvprof-markers-clock-offset");

        assertThat(Traces.getCodes(Traces.buildTable(SharedTraces.openRun("nvprof-acc-managed"), "cuda_api_sum")))
                .isEmpty();
        assertThat(Traces.sumColumn(Traces.buildTable(shifted, "cuda_gpu_kern_sum"), "Instances"))
                .isEqualTo(6801);
        assertThat(Traces.sumColumn(
                        Explanation.explainRun(new AnalysisCache(shifted), Scope.ALL, new Progress())
                                .breakdown()
                                .buildTable(),
                        "Time (ns)"))
                .isBetween(15 * NS_PER_SECOND, 16 * NS_PER_SECOND);
    }
}
