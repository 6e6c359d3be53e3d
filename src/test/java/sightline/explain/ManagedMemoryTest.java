package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.explain.Findings.MS;
import static sightline.explain.Findings.US;

import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.explain.rules.Finding;
import sightline.model.MigrationCause;
import sightline.model.Run;
import sightline.table.Row;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Tests {@code um_cause_sum} and the findings on managed memory. */
class ManagedMemoryTest {
    private static final long MIB = 1 << 20;
    private static final long STEP = 2520 * US;

    private final TraceBuilder trace = new TraceBuilder().addRow("TARGET_INFO_GPU", "id", 0, "smCount", 80);

    @TempDir
    Path directory;

    private Run openRun() {
        return Traces.openRun(trace.writeTo(directory.resolve("t.sqlite")));
    }

    /** Adds the migration of the mebibyte with the number {@code block}, which takes 1 ms. */
    private void addMigration(boolean toGpu, MigrationCause cause, long block, long start) {
        trace.setStream(0, 0)
                .addGpuWork(
                        "MEMCPY",
                        start,
                        start + MS,
                        "copyKind",
                        toGpu ? 11 : 12,
                        "bytes",
                        MIB,
                        "correlationId",
                        0,
                        "migrationCause",
                        cause.ordinal(),
                        "virtualAddress",
                        (block + 1) * MIB)
                .setStream(0, 7);
    }

    /** In each step, a kernel with a small grid faults one block in, and a copy routine that {@code output} calls faults it out. */
    private void addSteps(MigrationCause cause, LongUnaryOperator blockByStep) {
        Findings.forEachStep(10, STEP, start -> {
            long block = blockByStep.applyAsLong(start / (STEP));
            trace.addCall("cudaLaunchKernel", start - 1, start).addKernel("halo", 2, 128, start, start + MS + 20 * US);
            addMigration(true, cause, block, start + US);
            trace.addRow(
                            "CUDA_UM_CPU_PAGE_FAULT_EVENTS",
                            "start",
                            start + 1500 * US,
                            "globalPid",
                            100L << 24,
                            "CpuInstruction",
                            trace.internString("__c_mcopy16_avx"))
                    .addSample(start + 1400 * US, "elsewhere", "main")
                    .addSample(start + 1900 * US, "__c_mcopy16_avx", "output", "main");
            addMigration(false, cause, block, start + 1510 * US);
        });
    }

    @Test
    void samePagesInEachStepAreThrashing() {
        addSteps(MigrationCause.PAGE_FAULT, _ -> 0);
        Run run = openRun();

        assertThat(Traces.formatRows(
                        Traces.buildTable(run, "um_cause_sum"),
                        "Cause",
                        "Name",
                        "Migrations",
                        "Repeated (bytes)",
                        "CPU Faults",
                        "GPU Faults"))
                .containsExactlyInAnyOrder(
                        "kernel halo 10 " + 9 * MIB + " 0 -", "host function output 10 " + 9 * MIB + " 10 -");
        Finding finding = Findings.getOnlyFinding(run, "managed-memory");
        assertThat(finding.title()).isEqualTo("Unified Memory thrashing");
        assertThat(finding.evidence()).contains("above all in halo", "above all in output");
        assertThat(finding.advice()).contains("output");
    }

    @Test
    void otherPagesInEachStepAreFirstTouch() {
        addSteps(MigrationCause.PAGE_FAULT, step -> step);

        assertThat(Findings.getOnlyFinding(openRun(), "managed-memory").title()).endsWith("first touch");
    }

    @Test
    void evictionsAreOversubscription() {
        addSteps(MigrationCause.EVICTION, _ -> 0);

        assertThat(Findings.getOnlyFinding(openRun(), "managed-memory").title()).endsWith("oversubscription");
    }

    @Test
    void prefetchIsNoPageFault() {
        addSteps(MigrationCause.USER_PREFETCH, _ -> 0);
        Run run = openRun();

        assertThat(Traces.findRow(Traces.buildTable(run, "um_cause_sum"), "cudaMemPrefetchAsync"))
                .containsEntry("Cause", "prefetch")
                .containsEntry("Migrations", 20L)
                .containsEntry("CPU Faults", 0L);
        assertThat(Findings.getRuleIds(run)).doesNotContain("managed-memory");
    }

    @Tag("shared")
    @ParameterizedTest
    @CsvSource({
        "acc-f-managed-lu-batched, mod_matrix_tools_init_matrices_batched_, host function",
        "f-miniweather-do-concurrent, set_halo_values_x_371_gpu, kernel",
        "mpi-acc-f-cudaaware, MPI_Win_fence, MPI call",
        "cuda-mix, main, host function"
    })
    void causesAddUpToTotalsOfNsys(String name, String trigger, String cause) {
        Run run = SharedTraces.openRun(name);
        Table causes = Traces.buildTable(run, "um_cause_sum");
        Row totals = Traces.buildTable(run, "um_total_sum").rows().getFirst();

        assertThat(Traces.findRow(causes, trigger)).containsEntry("Cause", cause);
        assertThat(Stream.of("HtoD (bytes)", "DtoH (bytes)", "CPU Faults", "GPU Faults")
                        .map(column -> Traces.sumColumn(causes, column)))
                .containsExactly(
                        Math.round(totals.getDouble(0) * 1e6),
                        Math.round(totals.getDouble(1) * 1e6),
                        totals.getLong(2),
                        totals.getLong(3));
    }

    @Tag("shared")
    @Test
    void doConcurrentGetsAdviceOnFirstTouch() {
        Finding first = Findings.explainRun(SharedTraces.openRun("f-miniweather-do-concurrent"))
                .findings()
                .getFirst();

        assertThat(first.isOneTime()).isTrue();
        assertThat(first.advice()).contains("do concurrent", "prefetch", "data region");
    }
}
