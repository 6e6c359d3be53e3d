package sightline.report.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.CopyKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class GpuIdleReportTest {
    @TempDir
    Path directory;

    private List<String> getIdleRows(TraceBuilder trace) {
        Table table = Traces.buildTable(Traces.openRun(trace.writeTo(directory.resolve("t.sqlite"))), "gpu_idle_sum");
        return Traces.formatRows(table, "Cause", "Name", "Idle Time (ns)");
    }

    @Test
    void gapIsSplitByActivityOfLaunchingThread() {
        TraceBuilder trace =
                new TraceBuilder().addCall("cuLaunchKernel", 10, 20).addKernel("first", 50, 100);
        trace.addMpi("OTHER", "MPI_Barrier", 100, 400)
                .addCall("cuMemAlloc", 400, 440)
                .addNvtx("output", 440, 640);
        trace.addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 7, 700, 800).addCall("cuLaunchKernel", 750, 780);
        trace.addKernel("second", 790, 900).setThread(5).addMpi("OTHER", "MPI_Recv", 0, 1000);
        assertThat(getIdleRows(trace))
                .containsExactly(
                        "MPI MPI_Barrier 300",
                        "host code output 200",
                        "OpenACC acc_compute_construct@a.c:7 80",
                        "host code (no NVTX range) 60",
                        "CUDA cuMemAlloc 40",
                        "queued (already submitted) 10");
    }

    @Test
    void workWithoutApiCallHasItsOwnCause() {
        TraceBuilder trace = new TraceBuilder().addCopy(CopyKind.UNIFIED_DEVICE_TO_HOST, 4096, 300, 400);
        assertThat(getIdleRows(trace.addCall("cuLaunchKernel", 10, 20).addKernel("first", 50, 100)))
                .containsExactly("no call [CUDA memcpy Unified Device-to-Host] 200");
    }

    @Test
    void graphExecutionCountsAsBusy() {
        TraceBuilder trace =
                new TraceBuilder().addCall("cuLaunchKernel", 10, 20).addKernel("first", 50, 100);
        trace.addCall("cudaGraphLaunch", 30, 40).addGpuWork("GRAPH_TRACE", 100, 900, "graphId", 1);
        assertThat(getIdleRows(trace.addCall("cuLaunchKernel", 50, 60).addKernel("last", 905, 950)))
                .containsExactly("queued (already submitted) 5");
    }

    /** Computes the expected idle time with a sweep over all files that shares no code with the report. */
    private static long getIdleTimeNs(Run run) {
        Map<String, TreeMap<Long, Integer>> changes = new HashMap<>();
        for (TracedProcess process : Traces.loadProcesses(run)) {
            EventTable<GpuOp> work = process.getEvents().getGpuWork();
            for (int row = 0; row < work.size(); row++) {
                TreeMap<Long, Integer> gpu = changes.computeIfAbsent(
                        process.getGpu(work.getTrack(row)).identity(), _ -> new TreeMap<>());
                if (work.getDurationNs(row) > 0) {
                    gpu.merge(work.getStartNs(row), 1, Integer::sum);
                    gpu.merge(work.getEndNs(row), -1, Integer::sum);
                }
            }
        }
        long idle = 0;
        for (TreeMap<Long, Integer> gpu : changes.values()) {
            int open = 0;
            for (long time : gpu.keySet()) {
                open += gpu.get(time);
                idle += open == 0 && time != gpu.lastKey() ? gpu.higherKey(time) - time : 0;
            }
        }
        return idle;
    }

    static Stream<Path> listSampleTraces() {
        return Stream.of(Traces.HEAT_NAIVE, Traces.HEAT_TUNED, Traces.CUDA_MIX, Traces.CUDA_MIX_GRAPH);
    }

    @ParameterizedTest
    @MethodSource("listSampleTraces")
    void rowsSumToIdleTime(Path trace) {
        Run run = Traces.openRun(trace);
        assertThat(Traces.sumColumn(Traces.buildTable(run, "gpu_idle_sum"), "Idle Time (ns)"))
                .isEqualTo(getIdleTimeNs(run));
    }

    @Tag("shared")
    @ParameterizedTest
    @MethodSource("sightline.testing.SharedTraces#listAll")
    void rowsSumToIdleTimeOnEverySharedTrace(Path trace) {
        rowsSumToIdleTime(trace);
    }

    @Test
    void sharedGpuIsCountedOnce() {
        Table table = Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), "gpu_idle_sum");
        assertThat(Traces.formatRows(table, "GPU")).containsOnly("GPU 0");
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.GPU_SHARED);
    }

    @Tag("shared")
    @Test
    void queuedTimeDominatesIdleTimeOfHeatTuned() {
        Table table = Traces.buildTable(SharedTraces.openRun("acc-c-heat-step5"), "gpu_idle_sum");
        assertThat(Traces.getTotals(table, "Idle Time (ns)", "Cause").get("queued"))
                .isGreaterThan(Traces.sumColumn(table, "Idle Time (ns)") / 2);
    }
}
