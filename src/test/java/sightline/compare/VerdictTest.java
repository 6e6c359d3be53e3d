package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sightline.compare.ProgramBuilder.MS;
import static sightline.compare.ProgramBuilder.OVERHEAD;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.scope.Scope;
import sightline.analysis.time.TimeCategory;
import sightline.compare.ProgramBuilder.Loop;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.CopyKind;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class VerdictTest {
    private static final Loop LEADING_MENUS = new Loop(24, 100, MS);
    private static final Loop NS_PER_SECOND = new Loop(31, 200, MS);
    private static final Scope STEPS = Scope.ALL.withNvtx("step");

    @TempDir
    Path directory;

    private Path writeTrace(TraceBuilder trace, String name) {
        return trace.writeTo(directory.resolve(name + ".sqlite"));
    }

    private Path writeBusyTrace(long millis) {
        return writeTrace(new TraceBuilder().addKernel("k", MS, (1 + millis) * MS), "busy" + millis);
    }

    @Test
    void rankWithoutGpuWorkProducesWarning() {
        for (int rank = 0; rank < 4; rank++) {
            String name = "heat-naive-rank" + rank + ".sqlite";
            String retained = " WHERE " + (rank == 2 ? 1 : 0);
            TraceBuilder.editDatabase(
                    Traces.HEAT_NAIVE.resolve(name),
                    directory.resolve(name),
                    "DELETE FROM " + TraceBuilder.CUPTI + "KERNEL" + retained,
                    "DELETE FROM " + TraceBuilder.CUPTI + "MEMCPY" + retained);
        }
        assertThat(Diffs.getVerdict(Traces.HEAT_NAIVE, directory).warnings())
                .contains(DiagnosticCode.PROCESS_COUNTS_DIFFER.create(4, 3));
    }

    @Test
    void timeCategoriesPartitionElapsedTime() {
        Path run = writeTrace(
                new TraceBuilder()
                        .addCopy(CopyKind.HOST_TO_DEVICE, 8, 100 * MS, 101 * MS)
                        .addKernel("k", 103 * MS, 107 * MS)
                        .setStream(0, 8)
                        .addCopy(CopyKind.DEVICE_TO_HOST, 8, 105 * MS, 110 * MS)
                        .addMpi("OTHER", "MPI_Barrier", 109 * MS, 118 * MS)
                        .addCall("cudaDeviceSynchronize", 118 * MS, 134 * MS)
                        .addCall("cudaMalloc", 134 * MS, 166 * MS)
                        .addKernel("k", 230 * MS, 231 * MS),
                "run");

        assertThat(Diffs.getVerdict(run, run).times())
                .map(time -> time.name() + " " + (long) time.getAfterTotal() / MS)
                .containsExactly(
                        "Elapsed 131",
                        "Kernels 5",
                        "Copies 4",
                        "MPI 8",
                        "Waiting 16",
                        "CUDA calls 32",
                        "Host 64",
                        "Warm-up 2",
                        "Elapsed without warm-up 129",
                        "Startup (not counted) 100");
    }

    @Test
    void timeCategoriesOfJobSumToElapsedTime() {
        Verdict verdict = Diffs.getVerdict(Traces.HEAT_NAIVE, Traces.HEAT_TUNED);
        double parts = Arrays.stream(TimeCategory.values())
                .filter(part -> part != TimeCategory.NCCL)
                .mapToDouble(part -> Diffs.getTimeNs(verdict, part.getTitle()).getDifference())
                .sum();

        assertThat(parts).isCloseTo(verdict.thresholdMetrics().getFirst().getDifference(), within(1.0));
        assertThat(verdict.status()).isEqualTo(ChangeStatus.FASTER);
        assertThat(verdict.largestChanges())
                .map(Change::name)
                .containsExactly("[CUDA memcpy Host-to-Device]", "heat.c:24", "heat.c:33");
    }

    @Test
    void elapsedTimeWithoutGpuIsMpiWindowOrTraceDuration() {
        Path mpi = writeTrace(
                new TraceBuilder()
                        .addNvtx("all", MS, 90 * MS)
                        .addMpi("OTHER", "MPI_Init", 2 * MS, 10 * MS)
                        .addMpi("OTHER", "MPI_Finalize", 40 * MS, 80 * MS),
                "mpi");
        Path plain = writeTrace(new TraceBuilder().addNvtx("all", MS, 90 * MS), "plain");

        assertThat(Diffs.getVerdict(mpi, mpi).thresholdMetrics().getFirst().getAfterTotal())
                .isEqualTo(30.0 * MS);
        assertThat(Diffs.getVerdict(mpi, plain).headline())
                .contains("first to last event", "from 89.00 ms to 89.00 ms");
    }

    @Test
    void shorterWarmUpIsNoSpeedup() {
        Path before = new ProgramBuilder()
                .addStep(900 * MS, LEADING_MENUS, NS_PER_SECOND)
                .setSteps(9, LEADING_MENUS, NS_PER_SECOND)
                .writeTrace(directory, "a");
        Path after = new ProgramBuilder()
                .addStep(100 * MS, LEADING_MENUS, NS_PER_SECOND)
                .setSteps(9, LEADING_MENUS, NS_PER_SECOND)
                .writeTrace(directory, "b");
        Verdict verdict = Diffs.getVerdict(before, after);

        assertThat(verdict.status()).isEqualTo(ChangeStatus.SAME);
        assertThat(verdict.headline()).startsWith("No clear change once warmed up");
        assertThat(Diffs.getTimeNs(verdict, "Warm-up").getDifference()).isEqualTo(-800.0 * MS);
        assertThat(verdict.largestChanges()).isEmpty();
    }

    @Test
    void newKernelLateInRunDoesNotExtendWarmUp() {
        Path before = new ProgramBuilder()
                .setSteps(9, LEADING_MENUS)
                .addStep(900 * MS, NS_PER_SECOND)
                .writeTrace(directory, "a");
        Path after = new ProgramBuilder()
                .setSteps(9, LEADING_MENUS)
                .addStep(100 * MS, NS_PER_SECOND)
                .writeTrace(directory, "b");
        Verdict verdict = Diffs.getVerdict(before, after);

        assertThat(verdict.headline()).startsWith("Faster: elapsed time");
        assertThat(Diffs.getTimeNs(verdict, "Host").getDifference()).isEqualTo(-800.0 * MS);
    }

    @Test
    void stepTimeExcludesWarmUpForAnyStepCount() {
        Path before = new ProgramBuilder()
                .addStep(0, new Loop(24, 100, 50 * MS))
                .setSteps(9, LEADING_MENUS)
                .writeTrace(directory, "a");
        Path after = new ProgramBuilder().setSteps(40, LEADING_MENUS).writeTrace(directory, "b");
        Verdict verdict = Diffs.getVerdict(before, after, STEPS);

        assertThat(verdict.status()).isEqualTo(ChangeStatus.SAME);
        assertThat(verdict.thresholdMetrics().getFirst().getBeforeTotal()).isEqualTo((double) (MS + OVERHEAD));
        assertThat(Diffs.findRow(Diffs.getRows(before, after, "cuda_gpu_kern_sum", "--nvtx", "step"), "main_24_gpu"))
                .containsEntry("Status", "same")
                .containsEntry("Before (ns)", "1000000")
                .containsEntry("After Calls", "1");
    }

    @Test
    void fewerStepsAreNoSpeedup() {
        Verdict verdict = Diffs.getVerdict(
                new ProgramBuilder().setSteps(40, LEADING_MENUS).writeTrace(directory, "a"),
                new ProgramBuilder().setSteps(10, LEADING_MENUS).writeTrace(directory, "b"));

        assertThat(verdict.headline()).startsWith("No clear change for each step");
        assertThat(verdict.warnings()).containsExactly(DiagnosticCode.STEP_COUNTS_DIFFER.create(40L, 10L, "step"));
    }

    @Test
    void rangeThatOnlyEnqueuesWorkProducesWarning() {
        Path run = writeTrace(
                new TraceBuilder()
                        .addNvtx("step", MS, 2 * MS)
                        .addCall("cudaLaunchKernel", MS, 2 * MS)
                        .addKernel("k", 2 * MS, 9 * MS),
                "run");

        assertThat(Diffs.getVerdict(run, run, STEPS).warnings())
                .containsExactly(DiagnosticCode.GPU_WORK_AFTER_RANGE.create("step"));
    }

    @Test
    void checkFailsOnlyAboveThreshold() {
        Path base = writeBusyTrace(100);
        assertThat(Diffs.runDiff(base, writeBusyTrace(105), "--fail-above", 5).status())
                .isZero();
        assertThat(Diffs.runDiff(base, writeBusyTrace(50), "--fail-above", 0).status())
                .isZero();
        assertThat(Diffs.runDiff(base, base, "--fail-above", 0).status()).isZero();
        assertThat(Diffs.runDiff(base, writeBusyTrace(200)).status()).isZero();
        assertThat(Diffs.runDiff(base, base, "--fail-above", "NaN").status()).isEqualTo(2);
        assertThat(Diffs.runDiff(base, base, "--fail-above", -1).status()).isEqualTo(2);

        CliRun failed = Diffs.runDiff(base, writeBusyTrace(106), "--fail-above", 5);
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).contains("Slower: ");
        assertThat(failed.err()).contains("The check failed", "+6.0%");
    }

    @Test
    void checkUsesStepTimeWithNvtxScope() {
        Path base = new ProgramBuilder().setSteps(10, LEADING_MENUS).writeTrace(directory, "base");
        Path longer = new ProgramBuilder().setSteps(40, LEADING_MENUS).writeTrace(directory, "longer");
        Path slower =
                new ProgramBuilder().setSteps(4, new Loop(24, 100, 2 * MS)).writeTrace(directory, "slower");

        assertThat(Diffs.runDiff(base, longer, "--nvtx", "step", "--fail-above", 5)
                        .status())
                .isZero();
        assertThat(Diffs.runDiff(base, slower, "--nvtx", "step", "--fail-above", 5)
                        .status())
                .isEqualTo(1);
    }

    @Test
    void runWithMissingWorkIsNotComparable() {
        Path whole = writeBusyTrace(100);
        Path empty = writeTrace(new TraceBuilder(), "empty");
        Path hostOnly = writeTrace(new TraceBuilder().addCall("cudaMalloc", MS, 2 * MS), "host");
        Path noKernel = writeTrace(new TraceBuilder().addCopy(CopyKind.HOST_TO_DEVICE, 8, MS, 2 * MS), "copy");

        Stream.of(
                        Diffs.runDiff(whole, empty),
                        Diffs.runDiff(empty, whole),
                        Diffs.runDiff(empty, empty),
                        Diffs.runDiff(whole, hostOnly, "--fail-above", 5),
                        Diffs.runDiff(whole, noKernel),
                        Diffs.runDiff(whole, whole, "--from", "5s"))
                .forEach(run -> {
                    assertThat(run.status()).isEqualTo(2);
                    assertThat(run.err()).contains("not comparable");
                    assertThat(run.out()).isEmpty();
                });
    }

    @Test
    void differentGpuOrRankCountProducesWarning() {
        Path other = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("other.sqlite"),
                "UPDATE TARGET_INFO_GPU SET name = 'NVIDIA A100'");
        Verdict verdict = Diffs.getVerdict(Traces.HEAT_NAIVE, other);

        assertThat(verdict.warnings())
                .containsExactly(
                        DiagnosticCode.SETUP_DIFFERS.create("GPUs", "NVIDIA H200", "NVIDIA A100"),
                        DiagnosticCode.SETUP_DIFFERS.create("rank counts", "4", "1 of 4"));
        assertThat(verdict.status()).isEqualTo(ChangeStatus.SAME);
    }

    @Test
    void mpiRecordedInOnlyOneRunIsNoImprovement() {
        Function<TraceBuilder, TraceBuilder> work =
                trace -> trace.addKernel("k", MS, 2 * MS).addKernel("k", 50 * MS, 51 * MS);
        Path traced = writeTrace(work.apply(new TraceBuilder().addMpi("OTHER", "MPI_Barrier", 3 * MS, 49 * MS)), "a");
        Verdict verdict = Diffs.getVerdict(traced, writeTrace(work.apply(new TraceBuilder()), "b"));

        assertThat(verdict.times()).allMatch(time -> time.status() == ChangeStatus.SAME);
        assertThat(verdict.largestChanges()).isEmpty();
        assertThat(verdict.warnings()).containsExactly(DiagnosticCode.API_IN_ONE_RUN.create("before", "MPI"));
    }
}
