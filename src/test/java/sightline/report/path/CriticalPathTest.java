package sightline.report.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.analysis.time.TraceSpan;
import sightline.compare.Verdict;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.Cases;
import sightline.testing.RecordedJobs;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

class CriticalPathTest {
    private static final String REPORT = "critical_path_sum";
    private static final long MS = 1_000_000;
    private static final Scope STEPS = Scope.ALL.withNvtx("step");

    @TempDir
    private Path directory;

    private static Map<String, Long> getTimes(Run run, Scope scope) {
        return Traces.getTotals(Traces.buildTable(run, scope, REPORT), "Total Time (ns)", "Name");
    }

    private static void assertPerStep(Map<String, Long> times, String name, int milliseconds) {
        assertThat(times.get(name)).as(name).isCloseTo(20L * milliseconds * MS, Percentage.withPercentage(5));
    }

    @Tag("shared")
    @Test
    void pathFollowsAnEventBetweenStreams() {
        Map<String, Long> times = getTimes(SharedTraces.openRun("path-first"), STEPS);
        assertPerStep(times, "prepare", 2);
        assertPerStep(times, "first(long)", 5);
        assertPerStep(times, "join(long)", 1);
        assertThat(times).doesNotContainKeys("second(long)", "host work");
    }

    @Tag("shared")
    @Test
    void hiddenKernelsAreNotOnThePath() {
        Map<String, Long> times = getTimes(SharedTraces.openRun("path-host"), STEPS);
        assertPerStep(times, "prepare", 2);
        assertPerStep(times, "host work", 6);
        assertThat(times).doesNotContainKeys("first(long)", "second(long)", "join(long)");
    }

    @Test
    void pathRunsThroughTheRankWithTheMostWork() {
        Table path = Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), STEPS, REPORT);
        assertThat(2 * Traces.getTotals(path, "Total Time (ns)", "Main Rank").getOrDefault("0", 0L))
                .isGreaterThan(Traces.sumColumn(path, "Total Time (ns)"));
        assertThat(path.formatNotes().getFirst()).matches("The path runs through rank 0 for [89]\\d%.*");
    }

    @Tag("shared")
    @Test
    void kernelThatFillsTheGpuIsOnThePathOfAnotherStream() {
        Map<String, Long> times = getTimes(SharedTraces.openRun("acc-f-async-on"), Scope.ALL.withSkipStartup(true));
        assertThat(List.of("test_80_gpu", "test_109_gpu"))
                .allSatisfy(kernel -> assertThat(times.get(kernel)).isBetween(1350 * MS, 1450 * MS));
    }

    @Test
    void migrationsAreNoChainOfTheirOwn() {
        TraceBuilder trace = new TraceBuilder()
                .addCall("cudaLaunchKernel", 0, 10)
                .addKernel("solve", 10, 800)
                .addCall("cudaDeviceSynchronize", 20, 800)
                .addNvtx("output", 800, 1000)
                .setStream(0, 0);
        for (long startNs : List.of(100L, 900L)) {
            trace.addRow(
                    TraceBuilder.CUPTI + "MEMCPY",
                    "start",
                    startNs,
                    "end",
                    startNs + 100,
                    "globalPid",
                    100 << 24,
                    "deviceId",
                    0,
                    "streamId",
                    0,
                    "copyKind",
                    12,
                    "bytes",
                    4096,
                    "correlationId",
                    0);
        }
        assertThat(getTimes(Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite"))), Scope.ALL))
                .isEqualTo(Map.of("cudaLaunchKernel", 10L, "solve", 790L, "output", 200L));
    }

    static List<Path> listTraces() {
        return SharedTraces.listAll();
    }

    @Tag("shared")
    @ParameterizedTest
    @MethodSource("listTraces")
    void rowsAddUpToTheTimeInScope(Path trace) {
        Run run = Traces.openRun(trace);
        TimeRange span = Traces.loadProcesses(run).stream()
                .map(TraceSpan::findSpan)
                .reduce(new TimeRange(0, 0), TimeRange::spanWith);
        TimeRange part = new TimeRange(span.toNs() / 3, span.toNs() / 5 * 4);
        assertThat(Traces.sumColumn(Traces.buildTable(run, REPORT), "Total Time (ns)"))
                .isEqualTo(span.getLengthNs());
        assertThat(Traces.sumColumn(Traces.buildTable(run, Scope.ALL.withTime(part), REPORT), "Total Time (ns)"))
                .isEqualTo(part.getLengthNs());
    }

    @Tag("shared")
    @Test
    void stepsOfARunWithAHelperProcessAreTracedInTheWorker() {
        Run run = SharedTraces.openRun("acc-f-miniweather-async");
        Scope scope = Scope.ALL.withStepRange(new StepRange(2, 154));
        Table path = Traces.buildTable(run, scope, REPORT);
        assertThat(Traces.sumColumn(path, "Total Time (ns)"))
                .isEqualTo(Traces.sumColumn(Traces.buildTable(run, scope, "step_trace"), "Duration (ns)"));
        assertThat(Traces.formatRows(path, "Name").getFirst()).isEqualTo("semi_discrete_step_257_gpu");
    }

    @Test
    void pollingLeadsToTheKernel() {
        assertThat(getTimes(Traces.openRun(Cases.buildCase("polling-for-completion", directory)), STEPS))
                .containsEntry("advect(double *)", 40 * 2 * MS);
    }

    @Test
    void waitForAnUnrecordedEventStaysOnTheThread() {
        TraceBuilder trace = new TraceBuilder()
                .addCall("cudaLaunchKernel", 0, 10)
                .addKernel("first", 20, 500)
                .setStream(0, 8)
                .addCall("cudaLaunchKernel", 10, 20)
                .addKernel("second", 30, 600)
                .addCall("cudaEventSynchronize", 200, 1000);
        Table path = Traces.buildTable(Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite"))), REPORT);
        assertThat(Traces.findRow(path, "cudaEventSynchronize")).containsEntry("Total Time (ns)", 800L);
        assertThat(path.diagnostics()).contains(DiagnosticCode.PATH_UNRECORDED.create(Duration.ofNanos(800), "80.0"));
    }

    @Test
    void directiveHasItsHostTimeAndItsWorkOnThePath() {
        TraceBuilder trace = new TraceBuilder()
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 3, 100, 130)
                .addCall("cuLaunchKernel", 110, 120)
                .addKernel("solve", 125, 900)
                .addOpenAcc(OpenAccKind.WAIT, "a.c", 9, 400, 920)
                .addCall("cuStreamSynchronize", 410, 910);
        Table lines =
                Traces.buildTable(Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite"))), "openacc_line_sum");
        assertThat(Traces.formatRows(lines, "Location", "Host Time (ns)", "On Path (ns)"))
                .containsExactly("a.c:3 30 800", "a.c:9 520 20");
    }

    @Tag("shared")
    @Test
    void largestChangeOfAPortIsTheHostCode() {
        Verdict verdict = Traces.compareRuns(
                        SharedTraces.openRun("storm-host-a"),
                        SharedTraces.openRun("storm-ported-a"),
                        Scope.ALL,
                        List.of())
                .getVerdict();
        assertThat(verdict.largestChanges().getFirst().name()).isEqualTo("radiation");
        assertThat(verdict.largestChanges().getFirst().getDifference()).isBetween(-170.0 * MS, -160.0 * MS);
    }

    @Tag("shared")
    @Test
    void chainOfSleepsIsFoundInARealRecording() throws IOException {
        Run run = RecordedJobs.recordJob("chain", directory).run();
        Table path = Traces.buildTable(run, REPORT);
        Map<String, Long> ranges = Traces.getTotals(Traces.buildTable(run, "nvtx_sum"), "Total Time (ns)", "Range");
        Map.of("first", 0, "second", 1, "third", 2, "fourth", 1)
                .forEach((name, rank) -> assertThat(Traces.findRow(path, name))
                        .containsEntry("Main Rank", rank)
                        .containsEntry("Total Time (ns)", ranges.get(":" + name)));
        assertThat(Traces.formatRows(path, "Name")).doesNotContain("idle");
    }
}
