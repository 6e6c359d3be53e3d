package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.explain.Findings.explainRun;
import static sightline.explain.Findings.getRuleIds;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.explain.rules.Finding;
import sightline.model.CopyKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** Verifies that the known inefficiencies of recorded programs are reported, without false positives. */
class RealRunsTest {
    @Test
    void heatNaiveHasCopiesAroundEveryLaunch() {
        List<Finding> findings = explainRun(Traces.openRun(Traces.HEAT_NAIVE)).findings();
        assertThat(findings).extracting(Finding::ruleId).containsExactly("copies-around-launches", "load-imbalance");
        Finding copies = findings.getFirst();
        assertThat(copies.evidence())
                .startsWith("On rank 0")
                .containsPattern("heat.c:24 moves 395\\.\\d MB in 40 rounds for [\\d.]+ µs of kernels")
                .containsPattern("heat.c:33 moves 395\\.\\d MB in 40 rounds for [\\d.]+ µs of kernels");
        assertThat(copies.advice()).contains("data region");
        assertThat(copies.directive().orElseThrow().formatLocation()).isIn("heat.c:24", "heat.c:33");
        assertThat(copies.worstCase().orElseThrow().processName()).isEqualTo("Rank 0");
        assertThat(findings.get(1).title()).startsWith("Rank 0");
    }

    @Test
    void firstCopyIsAttributedToLaunchingRange() {
        Run run = Traces.openRun(Traces.HEAT_NAIVE);
        assertThat(Explanation.explainRun(new AnalysisCache(run), Scope.ALL.withNvtx("step"), new Progress())
                        .findings()
                        .getFirst()
                        .evidence())
                .isEqualTo(explainRun(run).findings().getFirst().evidence());
    }

    @Test
    void heatTunedHasOnlyGpuSharingFinding() {
        assertThat(getRuleIds(Traces.openRun(Traces.HEAT_TUNED))).containsExactly("queued-work");
    }

    @Test
    void openAccSummaryComesFirst() {
        assertThat(explainRun(Traces.openRun(Traces.HEAT_NAIVE)).summaries())
                .extracting(Table::name)
                .startsWith("openacc_excl_sum")
                .contains("cuda_gpu_kern_sum", "mpi_event_sum", "nvtx_sum");
    }

    @Test
    void breakdownPartitionsTraceDuration(@TempDir Path directory) {
        TraceBuilder trace =
                new TraceBuilder().addCall("cudaLaunchKernel", 10, 20).addKernel("a", 100, 300);
        trace.setStream(0, 8).addCall("cudaMemcpyAsync", 30, 40).addCopy(CopyKind.DEVICE_TO_HOST, 8, 250, 350);
        trace.addMpi("OTHER", "MPI_Barrier", 340, 500)
                .addCall("cudaLaunchKernel", 570, 590)
                .addKernel("b", 600, 700);
        trace.addCall("cudaFree", 900, 1000);
        TraceBreakdown breakdown = explainRun(Traces.openRun(trace.writeTo(directory.resolve("t.sqlite"))))
                .breakdown();
        assertThat(breakdown.phases())
                .extracting(phase -> phase.slice().durationNs())
                .containsExactly(100L, 300L);
        assertThat(breakdown.slices())
                .extracting(slice -> slice.category() + " " + slice.durationNs())
                .containsExactly(
                        "KERNELS 300",
                        "COPIES 50",
                        "IDLE_IN_MPI 150",
                        "IDLE_IN_CUDA 20",
                        "IDLE_IN_HOST_CODE 70",
                        "IDLE_QUEUED 10");
    }

    @Test
    void breakdownOfTimeRangeSumsToRangeDuration() {
        Scope scope = Scope.ALL.withTime(new TimeRange(1_100_000_000, 1_300_000_000));
        TraceBreakdown breakdown = Explanation.explainRun(
                        new AnalysisCache(Traces.openRun(Traces.HEAT_NAIVE)), scope, new Progress())
                .breakdown();
        assertThat(Traces.sumColumn(breakdown.buildTable(), "Time (ns)")).isEqualTo(200_000_000);
        // The first GPU work starts at 1,172.41 ms.
        assertThat(breakdown.buildTable().title()).startsWith("Working time in scope: 127.59 ms");
    }

    @Tag("shared")
    @Test
    void serialLoopIsTopFinding() {
        Finding first =
                explainRun(SharedTraces.openRun("acc-c-heat-step1")).findings().getFirst();
        assertThat(first.evidence()).startsWith("task2_gpu.cpp:45 spends 9.19 s in kernels of one thread");
        assertThat(first.location()).isEqualTo("task2_gpu.cpp:45");
    }

    /** The expected findings were derived from the summaries and timeline of each trace. */
    @Tag("shared")
    @ParameterizedTest
    @CsvSource({
        "acc-c-heat-step1, narrow-kernels",
        "acc-c-heat-step5, queued-work",
        "acc-c-laplace, wait-after-launch",
        "acc-cpp-forloop, ''",
        "acc-f-async-off, low-occupancy",
        "acc-f-async-on, low-occupancy",
        "acc-f-managed-lu-batched, narrow-kernels managed-memory",
        "heat-no-openacc-events, ''",
        "heat-tuned-4ranks, queued-work",
        "miniweather-acc-untraced, exposed-copies start-up",
        "mpi-f-2ranks-onefile, unanswered-call",
        "mpi-sort, late-ranks",
        "v2021.3-no-events, ''",
        "v2023.3-omp-offload, copies-around-launches",
        "v2025.5-cuda, short-kernels tiny-copies"
    })
    void eachTraceHasExactlyItsExpectedFindings(String trace, String expected) {
        assertThat(String.join(" ", getRuleIds(SharedTraces.openRun(trace)))).isEqualTo(expected);
    }

    @Tag("shared")
    @ParameterizedTest
    @MethodSource("sightline.testing.SharedTraces#listAll")
    void findingCostsAndLocationsAreWithinRun(Path trace) {
        Explanation explanation = explainRun(Traces.openRun(trace));
        // Each averaged slice is rounded down.
        long elapsed = Traces.sumColumn(explanation.breakdown().buildTable(), "Time (ns)")
                + TraceBreakdown.Category.values().length;
        assertThat(explanation.findings().stream()
                        .filter(finding -> !finding.isOneTime())
                        .map(finding -> -finding.pathNs()))
                .isSorted();
        assertThat(explanation.findings()).allSatisfy(finding -> {
            assertThat(finding.costNs()).isBetween(1L, elapsed);
            assertThat(finding.worstCase().orElseThrow().timeRange().toNs()).isBetween(1L, elapsed);
        });
    }

    @Tag("shared")
    @Test
    void pinnedBufferIsOneTimeCostOfItsDirective() {
        Run run = SharedTraces.openRun("acc-c-heat-cublas");
        Table lines = Traces.buildTable(run, "openacc_line_sum");

        assertThat(Findings.getOnlyFinding(run, "one-time-cost").location()).isEqualTo("cublas.cpp:66");
        assertThat(Traces.findRow(lines, "cublas.cpp:66").get("One-Time (ns)"))
                .isEqualTo(Traces.findRow(Traces.buildTable(run, "cuda_api_sum"), "cuMemHostAlloc")
                        .get("Total Time (ns)"));
        assertThat(lines.formatNotes()).singleElement().asString().contains("cuMemHostAlloc", "87%");
    }

    @Tag("shared")
    @ParameterizedTest
    @CsvSource({"v2023.3-omp-offload, solve:204, 50", "f-miniweather-do-concurrent, semi_discrete_step:231, 270"})
    void otherProgrammingModelsHaveTableByLine(String trace, String location, long kernelCount) {
        assertThat(Traces.findRow(Traces.buildTable(SharedTraces.openRun(trace), "openacc_line_sum"), location))
                .containsEntry("Kernels", kernelCount);
    }
}
