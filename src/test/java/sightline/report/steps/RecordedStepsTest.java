package sightline.report.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.diagnostic.DiagnosticCode;
import sightline.explain.Explanation;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;
import sightline.testing.Subprocesses;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

/** The steps of real programs, whose loops are known from their sources. */
@Tag("shared")
class RecordedStepsTest {
    @TempDir
    private Path directory;

    private Run openWithoutNvtx(String name) {
        return Traces.openRun(SharedTraces.getFiles(name).stream()
                .map(file -> TraceBuilder.editDatabase(
                        file, directory.resolve(file.getFileName()), "DELETE FROM NVTX_EVENTS"))
                .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "storm-host-a,48,1", "storm-host-b,48,1", "storm-host-c,48,1", "storm-ported-a,48,1", "storm-ported-b,48,1",
                "storm-ported-c,48,1",
        "storm-sampled,48,1", "storm-host-2,48,2", "storm-host-4,48,4", "storm-capture,24,2", "heat-naive,40,4",
                "heat-tuned,40,4"
    })
    void inferredStepsStartWhereTheDeletedRangesDo(String name, int stepCount, int rankCount) {
        Table ranges = Traces.buildTable(SharedTraces.openRun(name), "step_trace");
        Table inferred = Traces.buildTable(openWithoutNvtx(name), "step_trace");
        assertThat(ranges.diagnostics()).contains(DiagnosticCode.STEPS_FROM_RANGES.create("step"));
        assertThat(Traces.getCodes(inferred)).contains(DiagnosticCode.STEPS_INFERRED);
        assertThat(Traces.formatRows(inferred, "Step", "Rank"))
                .hasSize(stepCount * rankCount)
                .isEqualTo(Traces.formatRows(ranges, "Step", "Rank"));
        int start = ranges.findColumn("Start (ns)");
        assertThat(inferred.rows())
                .zipSatisfy(
                        ranges.rows(),
                        (step, range) -> assertThat(step.getLong(start) - range.getLong(start))
                                .isBetween(0L, 500_000L));
        assertThat(inferred.rows())
                .allSatisfy(step -> assertThat(
                                IntStream.range(start + 2, step.cells().size())
                                        .mapToLong(step::getLong)
                                        .sum())
                        .isEqualTo(step.getLong(start + 1)));
    }

    @ParameterizedTest
    @CsvSource({
        "acc-c-laplace,1000",
        "acc-f-miniweather-async,154",
        "acc-f-miniweather-noasync,154",
        "acc-c-heat-step1,100",
        "v2023.3-omp-offload,50"
    })
    void runWithoutNvtxHasItsLoopCount(String name, int stepCount) {
        assertThat(Traces.buildTable(SharedTraces.openRun(name), "step_trace").rows())
                .hasSize(stepCount);
    }

    @ParameterizedTest
    @CsvSource({
        "acc-f-miniweather-async,1,1",
        "acc-f-miniweather-async,154,154",
        "acc-f-miniweather-noasync,2,2",
        "acc-f-miniweather-noasync,10,20"
    })
    void miniWeatherStepHas27Kernels(String name, int first, int last) {
        Table kernels = Traces.buildTable(
                SharedTraces.openRun(name), Scope.ALL.withStepRange(new StepRange(first, last)), "cuda_gpu_kern_sum");
        assertThat(Traces.sumColumn(kernels, "Instances")).isEqualTo(27 * (last - first + 1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acc-cpp-forloop",
                "acc-f-lattice-boltzmann-untraced",
                "acc-c-old-export-untraced",
                "launches",
                "v2021.3-no-events"
            })
    void runWithoutRepetitionHasNoSteps(String name) {
        Table steps = Traces.buildTable(SharedTraces.openRun(name), "step_sum");
        assertThat(steps.rows()).isEmpty();
        assertThat(Traces.getCodes(steps)).contains(DiagnosticCode.NO_STEPS);
    }

    @Test
    void stormHasPeriodicRadiationAndOutput() {
        Run run = SharedTraces.openRun("storm-host-a");
        Table summary = Traces.buildTable(run, "step_sum");
        assertThat(Traces.formatRows(summary, "Kind", "Steps", "Period").subList(1, 4))
                .containsExactly("periodic 8 6", "activity 8 6", "activity 2 24");
        assertThat(summary.rows()).hasSize(4);
        assertThat(Traces.findRow(summary, "output")).containsEntry("Period", 24);
        assertThat((double) Traces.findRow(summary, "radiation").getOrDefault("Time (%)", 0.0))
                .isBetween(65.0, 66.0);
        assertThat(Explanation.explainRun(new AnalysisCache(run), Scope.ALL, new Progress())
                        .findings())
                .filteredOn(finding -> finding.ruleId().equals("starved-gpu"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.evidence()).contains("radiation", "every 6 steps");
                    assertThat(finding.advice()).startsWith("Port this code");
                });
    }

    @Test
    void heatLongHasIrregularOutliers() {
        Subprocesses.runProcess(
                directory,
                "sh",
                "-c",
                "xz -dc \"$0\" > heat-long.sqlite",
                SharedTraces.getDirectory()
                        .resolve("traces/recorded/heat-long.sqlite.xz")
                        .toString());
        Run run = Traces.openRun(directory.resolve("heat-long.sqlite"));
        assertThat(Traces.buildTable(run, "step_sum").diagnostics())
                .contains(DiagnosticCode.SLOW_STEPS.create(123L, 3950L, 47L));
        assertThat(Explanation.explainRun(new AnalysisCache(run), Scope.ALL, new Progress())
                        .findings()
                        .getFirst()
                        .ruleId())
                .isEqualTo("irregular-steps");
    }

    @Test
    void diffIsPerStepOnlyOnRequest() {
        Path before = openWithoutNvtx("storm-host-a").getFiles().getFirst();
        Path after = openWithoutNvtx("storm-ported-a").getFiles().getFirst();
        assertThat(CliRun.execute("diff", before, after).out())
                .contains("Faster: elapsed time", "Mean step after warm-up");
        assertThat(CliRun.execute("diff", before, after, "--steps").out())
                .contains("Faster: the mean inferred step after warm-up went from 5.66 ms to 1.91 ms");
    }
}
