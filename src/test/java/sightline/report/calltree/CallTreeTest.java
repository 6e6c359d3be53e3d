package sightline.report.calltree;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.compare.Diff;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.CopyKind;
import sightline.model.Run;
import sightline.report.ReportRunner;
import sightline.report.nsys.ReportRequest;
import sightline.table.RowHierarchy;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;
import sightline.util.TimeRange;

class CallTreeTest {
    @TempDir
    private Path directory;

    private Run openRun(TraceBuilder trace) {
        return Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite")));
    }

    private static TraceBuilder createProgram() {
        return new TraceBuilder()
                .addNvtx("step", 1000, 2000)
                .addNvtx("halo", 1100, 1400)
                .addMpi("OTHER", "MPI_Barrier", 1200, 1300)
                .addCall("cudaMemcpyAsync", 1210, 1220)
                .addCopy(CopyKind.HOST_TO_DEVICE, 64, 1230, 1250)
                .addCall("cudaLaunchKernel", 1500, 1510)
                .addKernel("solve", 2500, 2900);
    }

    @Test
    void gpuWorkIsBelowWhatLaunchedIt() {
        assertThat(Traces.formatRows(
                        Traces.buildTable(openRun(createProgram()), "call_tree"),
                        "Path",
                        "Calls",
                        "Self (ns)",
                        "Total (ns)",
                        "Kernel Time (ns)",
                        "Copied (bytes)"))
                .containsExactly(
                        "step 1 700 1000 400 64",
                        "step/solve 1 0 0 400 0",
                        "step/halo 1 200 300 0 64",
                        "step/halo/MPI_Barrier 1 100 100 0 64",
                        "step/halo/MPI_Barrier/[CUDA memcpy Host-to-Device] 1 0 0 0 64");
    }

    @Test
    void workThatWasLaunchedBeforeTheScopeKeepsItsPath() {
        Table tree =
                Traces.buildTable(openRun(createProgram()), Scope.ALL.withTime(new TimeRange(2600, 3000)), "call_tree");
        assertThat(Traces.formatRows(tree, "Path", "Total (ns)", "Kernel Time (ns)"))
                .containsExactly("step 0 300", "step/solve 0 300");
    }

    @Test
    void recursionIsOneNode() {
        Run run = openRun(new TraceBuilder()
                .addNvtx("cycle", 1000, 2000)
                .addNvtx("smooth", 1100, 1900)
                .addNvtx("cycle", 1200, 1500));
        assertThat(Traces.formatRows(Traces.buildTable(run, "call_tree"), "Path", "Calls", "Self (ns)", "Total (ns)"))
                .containsExactly("cycle 2 500 1000", "cycle/smooth 1 500 500");
    }

    static List<Path> listTraces() {
        return SharedTraces.listAll();
    }

    @Tag("shared")
    @ParameterizedTest
    @MethodSource("listTraces")
    void selfTimesAndGpuWorkAddUp(Path trace) {
        Run run = Traces.openRun(trace);
        Table tree = Traces.buildTable(run, "call_tree");
        Table roots = tree.withRows(tree.rows().stream()
                .filter(row -> RowHierarchy.getPath(row).parent() == null)
                .toList());
        assertThat(Traces.sumColumn(tree, "Self (ns)")).isEqualTo(Traces.sumColumn(roots, "Total (ns)"));
        assertThat(Traces.sumColumn(roots, "Copy Time (ns)"))
                .isEqualTo(Traces.sumColumn(Traces.buildTable(run, "cuda_gpu_mem_time_sum"), "Total Time (ns)"));
        Table kernels = tree.withRows(tree.rows().stream()
                .filter(row ->
                        row.getText(1).equals("kernel") && !row.getText(0).contains("[CUDA graph"))
                .toList());
        assertThat(Traces.sumColumn(kernels, "Kernel Time (ns)"))
                .isEqualTo(Traces.sumColumn(Traces.buildTable(run, "cuda_gpu_kern_sum"), "Total Time (ns)"));
    }

    @Tag("shared")
    @Test
    void directiveIsBelowItsRoutineAndCountsOncePerExecution() {
        Table tree = Traces.buildTable(SharedTraces.openRun("storm-host-a"), "call_tree");
        assertThat(Traces.findRow(tree, "step/dynamics/advection/advect/storm.c:31"))
                .containsEntry("Calls", 3L * 48);
        assertThat(Traces.findRow(
                        Traces.buildTable(SharedTraces.openRun("acc-c-laplace"), "call_tree"),
                        "calcNext/laplace2d.c:39"))
                .containsEntry("Calls", 1000L);
    }

    @Tag("shared")
    @Test
    void diffMatchesMovedDirectivesAndComparesKernelsByGpuTime() {
        Diff diff = Traces.computeDiff(
                SharedTraces.openRun("acc-f-miniweather-noasync"),
                SharedTraces.openRun("acc-f-miniweather-async"),
                CallTreeReport.REPORT);
        assertThat(diff.changes())
                .filteredOn(change -> change.name().endsWith("/semi_discrete_step_257_gpu"))
                .singleElement()
                .satisfies(change -> assertThat(change.getPercentChange()).isBetween(61.0, 63.0));
    }

    private List<String> formatSampleTree(String report) {
        TraceBuilder trace = new TraceBuilder()
                .addSample(1000, "pow@libm.so.6", "radiation", "main", "_start")
                .addSample(2000, "__c_mcopy8", "radiation", "main", "[Max depth]@[Max depth]")
                .addSample(3000, "main", "_start")
                .setThread(2)
                .addSample(1000, "0x7f00@libgomp.so.1", "start_thread@libc.so.6");
        Table tree = ReportRunner.runReport(
                new AnalysisCache(openRun(trace)),
                Scope.ALL,
                ReportRequest.parseRequest(report).createReport(Optional.empty()),
                new Progress());
        assertThat(tree.diagnostics()).contains(DiagnosticCode.IDLE_WORKERS_OMITTED.create(1L));
        return Traces.formatRows(tree, "Path", "Self Samples", "Total Samples");
    }

    @Test
    void libraryFramesCountTowardTheirCaller() {
        assertThat(formatSampleTree("cpu_call_tree")).containsExactly("main 1 3", "main/radiation 2 2");
    }

    @Test
    void bottomUpTreeListsCallers() {
        assertThat(formatSampleTree("cpu_call_tree:bottom-up"))
                .containsExactly("radiation 2 2", "radiation/main 0 2", "main 1 1");
    }

    @Test
    void librariesAreShownOnRequestAndPseudoFramesNever() {
        assertThat(formatSampleTree("cpu_call_tree:libraries"))
                .contains("_start/main/radiation/pow 1 1", "main/radiation/__c_mcopy8 1 1")
                .noneMatch(row -> row.contains("["));
    }

    @Tag("shared")
    @Test
    void radiationIsTheHottestCodeWhileTheGpuIsIdle() {
        Table tree = Traces.buildTable(SharedTraces.openRun("storm-sampled"), "cpu_call_tree");
        int idleTotal = tree.findColumn("GPU Idle Total");
        assertThat(tree.rows().stream()
                        .sorted(Comparator.comparingLong(row -> -row.getLong(idleTotal)))
                        .limit(3)
                        .map(row -> row.getText(0)))
                .containsExactly("main", "main/run_radiation", "main/run_radiation/compute_longwave");
        // The range 'radiation' has 177 ms of host code in 48 steps.
        assertThat((double) Traces.findRow(tree, "main/run_radiation").getOrDefault("GPU Idle per Step (ns)", 0.0))
                .isCloseTo(177e6 / 48, Percentage.withPercentage(10));
    }
}
