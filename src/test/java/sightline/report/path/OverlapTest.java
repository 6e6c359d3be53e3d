package sightline.report.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.scope.Scope;
import sightline.compare.Comparison;
import sightline.model.CopyKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.Cases;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class OverlapTest {
    private static final long US = 1000;

    @TempDir
    private Path directory;

    /** A copy of 400 µs in the range {@code halo}, from {@code copyStartNs}, on another stream than a kernel of 1,000 µs. */
    private Run createRun(String name, long copyStartNs) {
        return Traces.openRun(new TraceBuilder()
                .addCall("cudaLaunchKernel", US, 2 * US)
                .addKernel("solve", 100 * US, 1100 * US)
                .setStream(0, 8)
                .addNvtx("halo", 10 * US, 20 * US)
                .addCall("cudaMemcpyAsync", 11 * US, 12 * US)
                .addCopy(CopyKind.DEVICE_TO_HOST, 64, copyStartNs, copyStartNs + 400 * US)
                .addMpi("OTHER", "MPI_Barrier", 1050 * US, 1080 * US)
                .writeTo(directory.resolve(name + ".sqlite")));
    }

    @Test
    void communicationIsSplitByTheKernels() {
        assertThat(Traces.formatRows(
                                Traces.buildTable(createRun("partly", 1000 * US), "overlap_sum"),
                                "Name",
                                "Range",
                                "Hidden (ns)",
                                "Exposed (ns)")
                        .subList(0, 2))
                .containsExactly("Copies halo 100000 300000", "MPI (no NVTX range) 30000 0");
        assertThat(Traces.findRow(Traces.buildTable(createRun("wholly", 200 * US), "overlap_sum"), "Streams"))
                .containsEntry("Stream Overlap (ns)", 400 * US);
    }

    @Test
    void diffSaysThatAnEditHidMore() {
        Comparison comparison = Traces.compareRuns(
                createRun("before", 1100 * US), createRun("after", 200 * US), Scope.ALL, List.of(OverlapReport.REPORT));
        assertThat(comparison.getVerdict().remarks()).anyMatch(remark -> remark.startsWith("Kernels hide more"));
        assertThat(comparison
                        .findDiff(OverlapReport.REPORT)
                        .orElseThrow()
                        .changes()
                        .getFirst()
                        .getDifference())
                .isEqualTo(-400.0 * US);
    }

    @Test
    void ncclKernelsAreCommunication() {
        Run run = Traces.openRun(Cases.buildCase("nccl-waits-for-late-rank", directory));
        assertThat((double) Traces.findRow(Traces.buildTable(run, "efficiency_sum"), "GPU load balance")
                        .getOrDefault("Value", 0.0))
                .isCloseTo(0.41, within(0.01));
        assertThat(Traces.findRow(Traces.buildTable(run, "mpi_rank_sum"), "2"))
                .containsEntry("NCCL Time (ns)", 40 * 8058 * US);
        assertThat(Traces.formatRows(
                        Traces.buildTable(run, "overlap_sum"), "Name", "Rank", "NCCL Wait (ns)", "Late Rank"))
                .contains("NCCL 2 300000000 Rank 0");
        assertThat(Traces.formatRows(
                        Traces.buildTable(run, Scope.ALL.withRanks(Set.of(2)), "step_trace"),
                        "Kernels (ns)",
                        "NCCL (ns)"))
                .containsOnly("1980000 8058000");
    }

    @Tag("shared")
    @Test
    void lateProcessOfTwoNodesIsNamed() {
        Table overlap = Traces.buildTable(SharedTraces.openRun("nccl-2nodes"), "overlap_sum");
        assertThat(Traces.sumColumn(overlap, "NCCL Wait (ns)")).isCloseTo(167_000 * US, within(500 * US));
        assertThat(Traces.formatRows(overlap, "Rank", "Late Rank").getFirst()).isEqualTo("0 Rank 1");
    }

    @Tag("shared")
    @Test
    void copiesInsideMpiBelongToTheCall() {
        Run run = Traces.openRun(Cases.buildCase("copies-inside-mpi", directory));
        assertThat(Traces.formatRows(Traces.buildTable(run, "overlap_sum"), "Name"))
                .contains("MPI")
                .doesNotContain("Copies");
        assertThat(Traces.sumColumn(Traces.buildTable(run, "step_trace"), "Copies (ns)"))
                .isZero();
        assertThat(Traces.getTotals(
                                Traces.buildTable(SharedTraces.openRun("mpi-acc-f-cudaaware"), "call_tree"),
                                "Copied (bytes)",
                                "Path")
                        .keySet())
                .filteredOn(path -> path.contains("Unified Device-to-Host"))
                .isNotEmpty()
                .allMatch(path -> path.contains("MPI_"));
    }
}
