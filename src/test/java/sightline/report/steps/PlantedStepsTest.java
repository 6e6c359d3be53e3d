package sightline.report.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Programs with known steps and no NVTX. */
class PlantedStepsTest {
    private static final long US = 1000;

    @TempDir
    private Path directory;

    private final TraceBuilder trace = new TraceBuilder();
    private long nowNs = 1000 * US;

    private void runKernel(String name, long durationNs) {
        trace.addCall("cudaLaunchKernel", nowNs, nowNs + US).addKernel(name, nowNs + US, nowNs + durationNs);
        nowNs += durationNs;
    }

    private Table buildTable(String report) {
        return Traces.buildTable(Traces.openRun(trace.writeTo(directory.resolve(report + ".sqlite"))), report);
    }

    static IntStream getSeeds() {
        return IntStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("getSeeds")
    void periodIsRecoveredUnderJitterAndInsertions(int seed) {
        Random random = new Random(seed * 7919L);
        int period = random.nextInt(2, 13);
        int phase = random.nextInt(period);
        int stepCount = period * random.nextInt(8, 16) + 20 / period * period;
        int kernelCount = random.nextInt(6, 12);
        List<String> starts = new ArrayList<>();
        runKernel("initialize", 500 * US);
        for (int step = 0; step < stepCount; step++) {
            starts.add(Long.toString(nowNs));
            for (int kernel = 0; kernel < kernelCount; kernel++) {
                runKernel("kernel" + kernel, random.nextLong(90 * US, 110 * US));
                if (random.nextInt(60) == 0 && kernel + 1 < kernelCount) {
                    runKernel(
                            random.nextBoolean() ? "inserted" + step : "kernel" + random.nextInt(1, kernelCount),
                            5 * US);
                }
                if (kernel == 2 && step % period == phase) {
                    runKernel("periodic", random.nextLong(1800 * US, 2200 * US));
                }
            }
        }

        assertThat(Traces.formatRows(buildTable("step_trace"), "Start (ns)")).isEqualTo(starts);
        Table summary = buildTable("step_sum");
        assertThat(Traces.findRow(summary, "periodic"))
                .containsEntry("Period", period)
                .containsEntry("Steps", (long) stepCount / period);
        assertThat(Traces.findRow(summary, "Slow steps, 1 in " + period)).containsEntry("Grows In", "periodic");
    }

    private void runSteps(int count, IntToLongFunction solveMicroseconds) {
        for (int step = 1; step <= count; step++) {
            runKernel("prepare", 100 * US);
            runKernel("solve", solveMicroseconds.applyAsLong(step) * US);
        }
    }

    @Test
    void warmUpAndOutliersAreSeparateClasses() {
        runSteps(60, step -> step <= 2 ? 2900 : Set.of(9, 22, 23, 50).contains(step) ? 4900 : 900);
        Table summary = buildTable("step_sum");
        assertThat(Traces.formatRows(summary, "Kind", "Steps")).containsExactly("usual 54", "warm-up 2", "outlier 4");
        assertThat(Traces.findRow(summary, "Irregular outliers"))
                .containsEntry("Avg (ns)", 5000.0 * US)
                .containsEntry("Time (%)", 25.0)
                .containsEntry("Grows In", "solve")
                .containsEntry("Growth (ns)", 4000.0 * US);
    }

    @Test
    void steadyGrowthIsDriftAndNoOutlier() {
        runSteps(60, step -> 100 + 50L * step);
        Table summary = buildTable("step_sum");
        assertThat(Traces.formatRows(summary, "Kind", "Steps")).containsExactly("usual 40", "drift 20");
        // The mean steps of the two classes are 30 steps apart.
        assertThat(Traces.findRow(summary, "Drift: the last third"))
                .containsEntry("Grows In", "solve")
                .containsEntry("Growth (ns)", 1500.0 * US);
    }

    @Test
    void numberedRangesAreOneNameAndTheOutermostWins() {
        for (int step = 1; step <= 5; step++) {
            long startNs = nowNs;
            for (int stage = 0; stage < 3; stage++) {
                trace.addNvtx("stage", nowNs, nowNs + 100 * US);
                runKernel("advance", 100 * US);
            }
            nowNs += US;
            trace.addNvtx("step " + step, startNs, nowNs);
        }
        Table steps = buildTable("step_trace");
        assertThat(steps.diagnostics()).contains(DiagnosticCode.STEPS_FROM_RANGES.create("step N"));
        assertThat(Traces.formatRows(steps, "Duration (ns)", "Kernels (ns)"))
                .hasSize(5)
                .containsOnly("301000 297000");
        assertThat(steps.rows()).allMatch(row -> row.getCell(steps.findColumn("MPI (ns)")) == null);
    }

    @Test
    void workBelongsToTheStepThatLaunchedIt() {
        for (int step = 0; step < 10; step++) {
            trace.addCall("cudaLaunchKernel", nowNs + step * 10 * US, nowNs + step * 10 * US + US)
                    .addKernel("solve", nowNs + (step + 1) * 1000 * US, nowNs + (step + 2) * 1000 * US);
        }
        assertThat(Traces.getCodes(buildTable("step_sum"))).contains(DiagnosticCode.HOST_RUNS_AHEAD);
        Run run = Traces.openRun(directory.resolve("step_sum.sqlite"));
        assertThat(Traces.findRow(
                        Traces.buildTable(run, Scope.ALL.withStepRange(new StepRange(2, 4)), "cuda_gpu_kern_sum"),
                        "solve"))
                .containsEntry("Total Time (ns)", 3000 * US);
    }
}
