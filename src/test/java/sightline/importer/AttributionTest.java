package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.KernelOrigin;
import sightline.model.NvtxRange;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Events get the directive, GPU and process that they belong to. */
class AttributionTest {
    @TempDir
    Path directory;

    private Run openTrace(TraceBuilder trace) {
        return Traces.openRun(trace.writeTo(directory.resolve("t.sqlite")));
    }

    @ParameterizedTest
    @CsvSource({
        "lb_openacc_242_gpu__1, lb_openacc, 242, false",
        "solve_39_gpu__red, solve, 39, false",
        "_11laplace2d_c_calcNext_39_gpu, calcNext, 39, false",
        "'pair_gpu_181(const double *)', pair_gpu, 181, false",
        "nvkernel_solve_F1L204_2, solve, 204, true",
        "nvkernel_step_F1L259_3_, step, 259, true"
    })
    void kernelNameGivesFunctionAndLine(String name, String function, int line, boolean openMp) {
        assertThat(KernelOrigin.parseKernelName(name)).contains(new KernelOrigin(function, line, openMp));
    }

    @ParameterizedTest
    @CsvSource({"cudaLaunchKernel, 0", "cuLaunchKernel, 1"})
    void ambiguousKernelNameIsADirectiveOnlyWhenLaunchedThroughTheDriverApi(String call, int expectedRowCount) {
        assertThat(Traces.buildTable(
                                openTrace(new TraceBuilder()
                                        .addCall(call, 1, 2)
                                        .addKernel("reduce_gpu_2(float *)", 3, 9)),
                                "openacc_line_sum")
                        .rows())
                .hasSize(expectedRowCount);
    }

    @Test
    void cuDeviceMapsDeviceNumbersInOlderExports() {
        Run run = openTrace(new TraceBuilder()
                .addKernel("k", 1, 2)
                .addRow("TARGET_INFO_GPU", "id", 0, "cuDevice", 1, "name", "A", "smCount", 8)
                .addRow("TARGET_INFO_GPU", "id", 1, "cuDevice", 0, "name", "B", "smCount", 8)
                .addRow("TARGET_INFO_GPU", "id", 2, "cuDevice", 0, "name", "Integrated"));

        assertThat(Traces.formatRows(Traces.buildTable(run, "cuda_gpu_trace"), "Device"))
                .containsExactly("B (0)");
    }

    @Test
    void importedMarkIsType65() {
        Run run = openTrace(new TraceBuilder()
                .addThreadEvent("NVTX_EVENTS", 5, 0, "eventType", 65, "text", "mark", "end", null)
                .addThreadEvent("NVTX_EVENTS", 9, 0, "eventType", 69, "text", "range end", "end", null));

        assertThat(Traces.loadProcesses(run)
                        .getFirst()
                        .getEvents()
                        .getNvtxRanges()
                        .getDescriptors())
                .containsExactly(new NvtxRange("", "mark", NvtxRange.Style.MARK, false));
    }

    @Test
    void kernelWithoutALaunchCallHasAnEmptyRangeAndProcess() {
        Run run = openTrace(new TraceBuilder()
                .addKernel("k", 1, 4)
                .addNvtx("step", 5, 20)
                .addCall("cudaLaunchKernel", 6, 7)
                .addKernel("k", 8, 9));

        assertThat(Traces.formatRows(
                        Traces.buildTable(run, "nvtx_kern_sum"), "NVTX Range", "PID", "NVTX Inst", "Total Time (ns)"))
                .containsExactly("- - 0 3", ":step 100 1 1");
    }

    @Tag("shared")
    @Test
    void publicTracesAreAttributed() {
        Table directives =
                Traces.buildTable(SharedTraces.openRun("acc-f-lattice-boltzmann-untraced"), "openacc_line_sum");

        assertThat(Traces.findRow(directives, "(outside OpenACC)")).containsEntry("Kernels", 0L);
        assertThat(Traces.loadProcesses(SharedTraces.openRun("acc-cpp-forloop")))
                .map(TracedProcess::getTitle)
                .containsExactly("a.out (5256)");
    }

    /** nsys gives the 24 steps to the start/end range, which crosses their push/pop parent. */
    @Tag("shared")
    @Test
    void childrenBelongToTheirPushPopParentWhenAStartEndRangeCrossesIt() {
        assertThat(Traces.formatRows(
                        Traces.buildTable(SharedTraces.openRun("storm-capture-rank0"), "nvtx_gpu_proj_sum"),
                        "Range",
                        "Avg Num Child"))
                .contains(":forecast 24.0", ":capture 0.0");
    }
}
