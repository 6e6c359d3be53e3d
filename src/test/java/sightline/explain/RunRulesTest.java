package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.explain.Findings.MS;
import static sightline.explain.Findings.US;
import static sightline.explain.Findings.forEachStep;
import static sightline.explain.Findings.getOnlyFinding;
import static sightline.explain.Findings.getRuleIds;

import java.nio.file.Path;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.explain.rules.Finding;
import sightline.model.Run;
import sightline.testing.JobBuilder;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

/** Tests each run rule on a run with only that inefficiency, and on the most similar run without it. */
class RunRulesTest {
    private final JobBuilder job = new JobBuilder(2);
    private final TraceBuilder trace = new TraceBuilder();

    @TempDir
    Path directory;

    private Run openRun() {
        return Traces.openRun(trace.writeTo(directory.resolve("t.sqlite")));
    }

    private static void addKernel(TraceBuilder in, long start, long length) {
        in.addCall("cudaLaunchKernel", start - US, start).addKernel("solve", start, start + length);
    }

    @Test
    void longStartupNamesHottestFunction() {
        forEachStep(50, MS, time -> trace.addSample(time, "read_mesh", "main"));
        addKernel(trace, 60 * MS, 40 * MS);
        Run run = openRun();
        Finding finding = getOnlyFinding(run, "start-up");
        assertThat(finding.costNs()).isEqualTo(50 * MS);
        assertThat(finding.evidence()).startsWith("50% of the trace").contains("100% are in read_mesh");
        assertThat(Explanation.explainRun(new AnalysisCache(run), Scope.ALL.withSkipStartup(true), new Progress())
                        .findings())
                .isEmpty();
    }

    @Test
    void longTeardownIsReported() {
        addKernel(trace, US, 10 * MS - US);
        forEachStep(90, MS, time -> trace.addSample(11 * MS - US + time, "analyse", "main"));
        Finding finding = getOnlyFinding(openRun(), "wind-down");
        assertThat(finding.costNs()).isEqualTo(89 * MS);
        assertThat(finding.evidence()).contains("100% are in analyse");
    }

    @Test
    void hostCodeBetweenKernelsIsReportedAsHostBound() {
        forEachStep(11, 10 * MS, start -> addKernel(trace, start, 4 * MS));
        forEachStep(
                10,
                10 * MS,
                start -> trace.addNvtx("boundary", start + 4 * MS, start + 10 * MS - US)
                        .addSample(start + 5 * MS, "fill", "main"));
        Finding finding = getOnlyFinding(openRun(), "starved-gpu");
        assertThat(finding.costNs()).isEqualTo(10 * (6 * MS - US));
        assertThat(finding.location()).isEqualTo("boundary");
        assertThat(finding.evidence()).contains("100% are in fill");
        assertThat(finding.advice()).startsWith("Port this code");
    }

    @Test
    void numberedRangeNamesAreGroupedAsOneLoop() {
        forEachStep(101, MS, start -> addKernel(trace, start, 500 * US));
        forEachStep(100, MS, start -> trace.addNvtx("load, op_id = " + start, start + 500 * US, start + 990 * US));
        Finding finding = getOnlyFinding(openRun(), "starved-gpu");
        assertThat(finding.location()).isEqualTo("load");
        assertThat(finding.advice()).startsWith("Port this code");
    }

    @Test
    void singleLongGapIsNotHostBound() {
        addKernel(trace, US, MS);
        forEachStep(100, MS, start -> addKernel(trace, 200 * MS + start, 990 * US));
        assertThat(getOnlyFinding(openRun(), "one-time-cost").costNs()).isEqualTo(199 * MS);
    }

    @Test
    void startupInRuntimeOrWithoutEvidenceIsNoFinding() {
        forEachStep(50, MS, time -> trace.addSample(time, "cuInit@libcuda.so.1", "main"));
        addKernel(trace, 600 * MS, 40 * MS);

        assertThat(getRuleIds(openRun())).isEmpty();
    }

    @Test
    void gpuSharingWithAnotherProgramIsReported() {
        forEachStep(
                50,
                MS,
                start -> trace.addCall("cudaLaunchKernel", start, start + US)
                        .addKernel("solve", start + 500 * US, start + MS));
        assertThat(getOnlyFinding(openRun(), "queued-work").costNs()).isEqualTo(49 * 499 * US);
    }

    @Test
    void singleLongQueueDelayIsNotReported() {
        addKernel(trace, US, US);
        forEachStep(
                50,
                100 * US,
                start -> trace.addCall("cudaLaunchKernel", start / 100 + US, start / 100 + 2 * US)
                        .addKernel("solve", 10 * MS + start, 10 * MS + start + 98 * US));
        assertThat(getRuleIds(openRun())).isEmpty();
    }

    /** In each 10 ms step, one rank computes for 10 ms and the other for 4 ms. */
    private void stepTimeVariationIsReported(int count, LongToIntFunction busyRank) {
        forEachStep(count, 10 * MS, start -> {
            int busy = busyRank.applyAsInt(start / (10 * MS));
            job.getRank(busy).addCollective("MPI_Allreduce", start + 10 * MS - 1, start + 10 * MS);
            job.getRank(1 - busy).addCollective("MPI_Allreduce", start + 4 * MS - 1, start + 10 * MS);
        });
    }

    @Test
    void loadImbalanceNamesSlowestRank() {
        stepTimeVariationIsReported(10, _ -> 1);
        Finding finding = getOnlyFinding(job.openRun(directory), "load-imbalance");
        assertThat(finding.title()).startsWith("Rank 1 has more work");
        assertThat(finding.costNs()).isEqualTo(30 * MS);
        assertThat(finding.worstCase().orElseThrow().processName()).isEqualTo("Rank 0");
    }

    @Test
    void alternatingLateRanksAreReported() {
        stepTimeVariationIsReported(10, step -> (int) step % 2);
        assertThat(getOnlyFinding(job.openRun(directory), "late-ranks").costNs())
                .isEqualTo(30 * MS);
    }

    @Test
    void singleLongWaitPerRankIsNotReported() {
        stepTimeVariationIsReported(2, step -> (int) step % 2);
        assertThat(getRuleIds(job.openRun(directory))).isEmpty();
    }

    private void createExchanges() {
        forEachStep(
                10,
                10 * MS,
                start -> IntStream.range(0, 2)
                        .forEach(rank ->
                                job.getRank(rank).addCollective("MPI_Alltoall", start + 4 * MS, start + 10 * MS - US)));
    }

    @Test
    void longTransfersAreReportedWithoutGpu() {
        createExchanges();
        Finding finding = getOnlyFinding(job.openRun(directory), "long-mpi-calls");
        assertThat(finding.costNs()).isEqualTo(10 * (6 * MS - US));
        assertThat(finding.location()).isEqualTo("MPI_Alltoall");
    }

    @Test
    void longTransfersAreReportedWhenGpuIsIdle() {
        createExchanges();
        forEachStep(11, 10 * MS, start -> addKernel(job.getRank(0).getTrace(), start, 4 * MS));
        forEachStep(11, 10 * MS, start -> addKernel(job.getRank(1).getTrace().setStream(1, 7), start, 4 * MS));
        Finding finding = getOnlyFinding(job.openRun(directory), "gpu-waits-for-mpi");
        assertThat(finding.costNs()).isEqualTo(10 * (6 * MS - US));
        assertThat(finding.advice()).startsWith("Use non-blocking calls");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unmatchedMpiCallIsReported(boolean usesGpu) {
        if (usesGpu) {
            addKernel(job.getRank(0).getTrace(), US, 9 * MS);
        }
        job.getRank(0).addReceive(1, 1, 8, 10 * MS, 100 * MS);
        job.getRank(1).addReceive(0, 2, 8, 11 * MS, 100 * MS);
        Finding finding = getOnlyFinding(job.openRun(directory), "unanswered-call");
        assertThat(finding.evidence()).startsWith("Rank 0 stays in MPI_Recv for 90.00 ms");
    }
}
