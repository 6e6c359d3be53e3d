package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;
import sightline.testing.Traces;

/** Compares pairs of recorded runs with known edits. Expected values come from SQL queries on the exports. */
@Tag("shared")
class RealEditsTest {
    private static Path getTracePath(String name) {
        return SharedTraces.getFiles(name).getFirst();
    }

    @Test
    void asyncEditMovesHostTimeIntoWait() {
        Verdict verdict = Diffs.getVerdict(getTracePath("acc-f-async-off"), getTracePath("acc-f-async-on"));

        assertThat(verdict.status()).isEqualTo(ChangeStatus.SAME);
        assertThat(verdict.thresholdMetrics().getFirst().getBeforeTotal()).isEqualTo(3_000_829_881.0 - 210_964_628);
        assertThat(verdict.remarks())
                .containsExactly("Host time moved and was not saved: 2.78 s less in test.f90:80 and test.f90:109,"
                        + " and 2.80 s more in test.f90:138.");
        assertThat(Diffs.getRows(getTracePath("acc-f-async-off"), getTracePath("acc-f-async-on"), "cuda_gpu_kern_sum"))
                .hasSize(6)
                .allMatch(row -> row.get("Status").equals("same"));
    }

    @Test
    void halfPrecisionSpeedsUpKernelsButNotStep() {
        for (Scope scope : List.of(Scope.ALL, Scope.ALL.withNvtx("step"))) {
            Verdict verdict = Diffs.getVerdict(getTracePath("torch-fp32"), getTracePath("torch-bf16"), scope);

            assertThat(verdict.status()).isEqualTo(ChangeStatus.SAME);
            assertThat(verdict.headline()).contains("the mean 'step' after warm-up went from 32.05 ms to 35.20 ms");
            assertThat(verdict.remarks())
                    .anyMatch(remark -> remark.matches("Kernel time .* 3\\.\\d× as fast.*not the bottleneck\\."));
        }
    }

    @Test
    void tunedHeatSolverMatchesDataRegionAndComputeConstruct() {
        Path before = getTracePath("acc-c-heat-step1");
        Path after = getTracePath("acc-c-heat-step5");

        assertThat(Diffs.getVerdict(before, after).headline())
                .startsWith("Faster")
                .contains("9.25 s to 247.78 ms");
        assertThat(Diffs.formatRows(Diffs.getRows(before, after, "openacc_line_sum")))
                .contains(
                        "faster: task2_gpu.cpp:45 > task2_gpu.cpp:45",
                        "slower: task2_gpu.cpp:39 > task2_gpu.cpp:40",
                        "removed: task2_gpu.cpp:28 > task2_gpu.cpp:28");
        assertThat(Diffs.formatRows(Diffs.getRows(before, after, "openacc_excl_sum")))
                .as("line 59 was the end of a construct, and is now an update")
                .contains(
                        "removed: acc_enqueue_download@task2_gpu.cpp:59 > acc_enqueue_download@task2_gpu.cpp:59",
                        "added:  > acc_enqueue_download@task2_gpu.cpp:59");
    }

    @Test
    void runsFromOtherMachinesOrProfilersProduceWarnings() {
        assertThat(Diffs.getVerdict(getTracePath("acc-c-heat-step5"), getTracePath("acc-c-laplace"))
                        .warnings())
                .filteredOn(warning -> warning.code() == DiagnosticCode.SETUP_DIFFERS)
                .map(warning -> warning.parameters().getFirst())
                .contains("drivers", "profilers");
        assertThat(Diffs.runDiff(getTracePath("nvprof-acc-managed"), getTracePath("acc-cpp-forloop"), "-r", "all")
                        .status())
                .isZero();
    }

    @Test
    void radiationInEverySixthStepFailsCheck() {
        CliRun run = Diffs.runDiff(
                getTracePath("storm-ported-a"), getTracePath("storm-host-a"), "--nvtx", "step", "--fail-above", 10);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("Slower", "from 1.91 ms to 5.66 ms");
    }

    @Test
    void runIsNotComparableOnlyWhenAnotherProgramUsedGpu() {
        assertThat(Diffs.getVerdict(getTracePath("acc-c-heat-step5"), getTracePath("acc-c-heat-step8"))
                        .status())
                .isEqualTo(ChangeStatus.NOT_COMPARABLE);
        assertThat(Traces.compareRuns(
                                SharedTraces.openRun("storm-host-a"),
                                SharedTraces.openRun("storm-host-4"),
                                Scope.ALL,
                                List.of())
                        .getVerdict()
                        .status())
                .isEqualTo(ChangeStatus.SLOWER);
        assertThat(Diffs.getVerdict(getTracePath("storm-host-a"), getTracePath("storm-host-4-rank0"))
                        .status())
                .isEqualTo(ChangeStatus.SLOWER);
    }

    @Test
    void hostTimeMovedToWaitIsNoLargeChange() {
        assertThat(Diffs.getVerdict(getTracePath("acc-f-async-off"), getTracePath("acc-f-async-on"))
                        .largestChanges())
                .noneMatch(change -> change.name().startsWith("test.f90"));
        assertThat(Diffs.getVerdict(getTracePath("acc-f-miniweather-noasync"), getTracePath("acc-f-miniweather-async"))
                        .largestChanges())
                .map(Change::name)
                .contains("semi_discrete_step_257_gpu")
                .noneMatch(name -> name.endsWith(":455"));
    }

    private static List<Path> listTraces() {
        return SharedTraces.listAll();
    }

    @ParameterizedTest
    @MethodSource("listTraces")
    void selfComparisonHasNoChangesForEveryTrace(Path trace) {
        CliRun run = Diffs.runDiff(trace, trace, "-r", "all", "-f", "csv", "--fail-above", 0);

        assertThat(run.status())
                .as(run.err())
                .isEqualTo(SharedTraces.getName(trace).endsWith("no-events") ? 2 : 0);
        assertThat(run.out().lines()).noneMatch(line -> line.matches("(faster|slower|added|removed),.*"));
    }

    @Test
    void kernelDiffSaysWhatChangedInLaunch() {
        Path before = SharedTraces.getFiles("acc-f-miniweather-noasync").getFirst();
        Path after = SharedTraces.getFiles("acc-f-miniweather-async").getFirst();
        Map<String, String> row =
                Diffs.findRow(Diffs.getRows(before, after, "cuda_gpu_kern_sum"), "semi_discrete_step_257_gpu");

        assertThat(row.get("Change (%)")).isEqualTo("61.9");
        assertThat(row.get("Launch Change")).startsWith("registers 39 → 50, occupancy 75% → 56%");
    }
}
