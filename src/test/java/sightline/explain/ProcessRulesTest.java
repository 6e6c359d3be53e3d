package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.explain.Findings.MS;
import static sightline.explain.Findings.US;
import static sightline.explain.Findings.forEachStep;
import static sightline.explain.Findings.getOnlyFinding;
import static sightline.explain.Findings.getRuleIds;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.explain.rules.Finding;
import sightline.model.CopyKind;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

/** Tests each process rule on a program with only that inefficiency, and on the most similar program without it. */
class ProcessRulesTest {
    private static final String LAUNCH = "cudaLaunchKernel";
    private static final int PAGEABLE = 0;
    private static final int PINNED = 1;

    private final TraceBuilder trace = new TraceBuilder()
            .addRow(
                    "TARGET_INFO_GPU",
                    "id",
                    0,
                    "smCount",
                    80,
                    "computeMajor",
                    7,
                    "maxWarpsPerSm",
                    64,
                    "maxRegistersPerSm",
                    65_536,
                    "maxShmemPerSm",
                    98_304);

    @TempDir
    Path directory;

    private Run openRun() {
        return Traces.openRun(trace.writeTo(directory.resolve("t.sqlite")));
    }

    /** Adds a kernel whose launch call spans the preceding microsecond. */
    private void addKernel(long start, long length) {
        trace.addCall(LAUNCH, start - US, start).addKernel("solve", start, start + length);
    }

    private void addCopy(CopyKind kind, long bytes, int memory, long start, long length) {
        trace.addCall("cudaMemcpy", start, start + length)
                .addGpuWork(
                        "MEMCPY",
                        start,
                        start + length,
                        "copyKind",
                        kind.ordinal(),
                        "bytes",
                        bytes,
                        "srcKind",
                        memory,
                        "dstKind",
                        2);
    }

    @Test
    void busyGpuHasNoFinding() {
        forEachStep(200, MS, start -> addKernel(start + US, MS - 5 * US));
        Explanation explanation = Findings.explainRun(openRun());
        assertThat(explanation.findings()).isEmpty();
        assertThat(Traces.getCodes(explanation.buildFindingsTable())).containsExactly(DiagnosticCode.KERNEL_BOUND);
    }

    @ParameterizedTest
    @CsvSource({"ENTER_DATA, EXIT_DATA, copies-around-launches", "UPDATE, UPDATE, exposed-copies"})
    void dataClausesAreDistinguishedFromUpdates(OpenAccKind in, OpenAccKind out, String rule) {
        forEachStep(10, 3 * MS, start -> {
            trace.addOpenAcc(in, "a.f90", 12, start, start + MS);
            addCopy(CopyKind.HOST_TO_DEVICE, 1_000_000, PINNED, start, MS);
            trace.addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.f90", 12, start + MS, start + 2 * MS);
            addKernel(start + MS + US, MS - US);
            trace.addOpenAcc(out, "a.f90", 12, start + 2 * MS, start + 3 * MS);
            addCopy(CopyKind.DEVICE_TO_HOST, 1_000_000, PINNED, start + 2 * MS, MS);
        });
        Finding finding = getOnlyFinding(openRun(), rule);
        assertThat(finding.costNs()).isEqualTo(20 * MS);
        assertThat(finding.directive().orElseThrow().formatLocation()).isEqualTo("a.f90:12");
        assertThat(finding.evidence()).contains("20.0 MB");
    }

    @ParameterizedTest
    @CsvSource({
        "solve, Copy the arrays to the GPU once",
        "solve_39_gpu, Put one data region",
        "nvkernel_solve_F1L204_2, Put one target data region"
    })
    void adviceUsesProgrammingModelOfKernelNames(String kernel, String advice) {
        forEachStep(10, 3 * MS, start -> {
            addCopy(CopyKind.HOST_TO_DEVICE, 1_000_000, PAGEABLE, start, MS);
            trace.addCall(LAUNCH, start + MS, start + MS + US).addKernel(kernel, start + MS + US, start + 2 * MS);
            addCopy(CopyKind.DEVICE_TO_HOST, 1_000_000, PAGEABLE, start + 2 * MS, MS);
        });
        assertThat(getOnlyFinding(openRun(), "copies-around-launches").advice()).startsWith(advice);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, Serial kernel: a loop runs on one GPU thread", "4, 256, Small grid: low SM utilization"})
    void smallGridIsReported(int blocks, int threads, String title) {
        forEachStep(
                5,
                2 * MS,
                start -> trace.addCall(LAUNCH, start - US, start)
                        .addKernel("solve_45_gpu", blocks, threads, start, start + 2 * MS));
        Finding finding = getOnlyFinding(openRun(), "narrow-kernels");
        assertThat(finding.title()).isEqualTo(title);
        assertThat(finding.costNs()).isEqualTo(10 * MS);
        assertThat(finding.location()).isEqualTo("solve line 45");
    }

    @Test
    void smallGridConcurrentWithLargeGridHasNoCost() {
        addKernel(US, 10 * MS);
        trace.setStream(0, 8).addCall(LAUNCH, US, 2 * US).addKernel("edge", 1, 32, 2 * US, 9 * MS);
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @Test
    void concurrentSmallGridsThatFillGpuHaveNoCost() {
        for (int stream = 0; stream < 16; stream++) {
            trace.setStream(0, stream).addCall(LAUNCH, stream + 1, stream + 2).addKernel("small", 8, 256, US, 10 * MS);
        }
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @Test
    void launchOverheadAboveKernelTimeIsReported() {
        forEachStep(
                501,
                10 * US,
                start -> trace.addCall(LAUNCH, start, start + 8 * US)
                        .addKernel("tiny", start + 8 * US, start + 10 * US));
        Finding finding = getOnlyFinding(openRun(), "short-kernels");
        assertThat(finding.costNs()).isEqualTo(500 * 8 * US);
        assertThat(finding.advice()).contains("CUDA graph");
    }

    @Test
    void launchOverheadOfConstructIncludesDataClauses() {
        forEachStep(201, 100 * US, start -> {
            trace.addOpenAcc(OpenAccKind.ENTER_DATA, "a.c", 9, start, start + 40 * US);
            trace.addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 9, start + 40 * US, start + 70 * US);
            addKernel(start + 60 * US, 10 * US);
        });
        Finding finding = getOnlyFinding(openRun(), "short-kernels");
        assertThat(finding.costNs()).isEqualTo(200 * 60 * US);
        assertThat(finding.evidence()).contains("run for 10.00 µs", "take 60.00 µs", "a.c:9");
    }

    private void createKernelsWithWaits(Consumer<Long> afterWait) {
        forEachStep(101, 100 * US, start -> {
            addKernel(start, 80 * US);
            trace.addCall("cudaDeviceSynchronize", start, start + 95 * US);
            afterWait.accept(start + 95 * US);
        });
    }

    @Test
    void synchronizationAfterEveryLaunchIsReported() {
        createKernelsWithWaits(_ -> {});
        assertThat(getOnlyFinding(openRun(), "wait-after-launch").costNs()).isEqualTo(100 * 20 * US);
    }

    @Test
    void synchronizationBeforeMpiCallIsNotReported() {
        createKernelsWithWaits(time -> trace.addMpi("OTHER", "MPI_Send", time, time + US));
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @Test
    void allocationInLoopIsReported() {
        forEachStep(11, 3 * MS, start -> {
            addKernel(start, 2 * MS);
            trace.addCall("cudaFree", start + 2 * MS, start + 2500 * US)
                    .addCall("cudaMalloc", start + 2500 * US, start + 2900 * US);
        });
        assertThat(getOnlyFinding(openRun(), "allocation-in-loop").costNs()).isEqualTo(10 * 900 * US);
    }

    @Test
    void allocationWithoutFreeIsNotReported() {
        forEachStep(11, 3 * MS, start -> {
            addKernel(start, 2 * MS);
            trace.addCall("cudaMalloc", start + 2 * MS, start + 2900 * US);
        });
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1000000, 0, pageable-copies", "1000000, 1, exposed-copies", "8, 0, tiny-copies"})
    void nonOverlappedCopiesAreReported(long bytes, int memory, String rule) {
        forEachStep(60, MS, start -> {
            addCopy(CopyKind.HOST_TO_DEVICE, bytes, memory, start, 100 * US);
            addKernel(start + 101 * US, 899 * US);
        });
        assertThat(getOnlyFinding(openRun(), rule).costNs()).isEqualTo(6 * MS);
    }

    @Test
    void overlappedCopiesHaveNoCost() {
        addKernel(US, 70 * MS);
        trace.setStream(0, 8);
        forEachStep(60, MS, start -> addCopy(CopyKind.HOST_TO_DEVICE, 1_000_000, PAGEABLE, start, 900 * US));
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @Test
    void migrationsWithoutAddressesAreNotCalledThrashing() {
        forEachStep(10, 3 * MS, start -> {
            trace.addGpuWork("MEMCPY", start, start + MS, "copyKind", 11, "bytes", 1_000_000, "correlationId", 0);
            addKernel(start + MS, MS);
            trace.addGpuWork(
                    "MEMCPY", start + 2 * MS, start + 3 * MS, "copyKind", 12, "bytes", 500_000, "correlationId", 0);
        });
        Finding finding = getOnlyFinding(openRun(), "managed-memory");
        assertThat(finding.costNs()).isEqualTo(20 * MS);
        assertThat(finding.evidence()).contains("10.0 MB to the GPU, and 5.0 MB to the host");
        assertThat(finding.title()).isEqualTo("Unified Memory migrates on page faults");
    }

    @Test
    void profilerOverheadIsNotAttributedToHostCode() {
        addKernel(US, 10 * MS);
        trace.addThreadEvent(
                "PROFILER_OVERHEAD", 11 * MS, 19 * MS, "nameId", trace.internString("CUDA profiling data flush"));
        addKernel(19_500 * US, 10 * MS);
        Finding finding = getOnlyFinding(openRun(), "profiler-overhead");
        assertThat(finding.costNs()).isEqualTo(8 * MS);
        assertThat(finding.worstCase().orElseThrow().timeRange()).isEqualTo(new TimeRange(11 * MS, 19 * MS));
    }

    @Test
    void poolIsNotAdvisedToItsUsers() {
        forEachStep(11, 3 * MS, start -> {
            addKernel(start, 2 * MS);
            trace.addCall("cudaFreeAsync", start + 2 * MS, start + 2500 * US)
                    .addCall("cudaMallocAsync", start + 2500 * US, start + 2900 * US);
        });

        assertThat(getOnlyFinding(openRun(), "allocation-in-loop").advice())
                .contains("ReleaseThreshold")
                .doesNotContain("cudaMallocAsync");
    }

    /** 128 registers leave room for 16 of 64 warps, and the GPU holds 320 such blocks. */
    @ParameterizedTest
    @CsvSource({
        "solve, 128, 10000, 0, true",
        "solve, 64, 10000, 0, false",
        "solve, 128, 300, 0, false",
        "solve, 128, 10000, 9, false",
        "volta_dgemm, 128, 10000, 0, false"
    })
    void lowOccupancyIsReportedOnlyWhereItCanMatter(
            String name, int registers, int grid, int idleMs, boolean isReported) {
        forEachStep(
                10,
                (10 + idleMs) * MS,
                start -> trace.addCall(LAUNCH, start - 1, start)
                        .addGpuWork(
                                "KERNEL",
                                start,
                                start + 10 * MS,
                                "demangledName",
                                trace.internString(name),
                                "registersPerThread",
                                registers,
                                "gridX",
                                grid,
                                "gridY",
                                1,
                                "gridZ",
                                1,
                                "blockX",
                                128,
                                "blockY",
                                1,
                                "blockZ",
                                1));

        assertThat(Findings.explainRun(openRun()).findings().stream()
                        .filter(finding -> finding.ruleId().equals("low-occupancy"))
                        .map(Finding::costNs))
                .isEqualTo(isReported ? List.of(75 * MS) : List.of());
    }
}
