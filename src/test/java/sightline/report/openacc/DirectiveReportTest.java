package sightline.report.openacc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

class DirectiveReportTest {
    @TempDir
    Path directory;

    @Test
    void naiveLoopHasCopiesAroundEveryLaunch() {
        assertThat(Traces.findRow(
                        Traces.buildTable(Traces.openRun(Traces.NAIVE_RANK_0), "openacc_line_sum"), "heat.c:24"))
                .containsEntry("Host Time (ns)", 115_166_223L)
                .containsEntry("Kernels", 40L)
                .containsEntry("Kernel Time (ns)", 721_146L)
                .containsEntry("HtoD (bytes)", 263_456_960L)
                .containsEntry("DtoH (bytes)", 131_727_680L);
    }

    @Test
    void gpuWorkIsAttributedToOutermostLaunchingDirective() {
        Run run = Traces.openRun(new TraceBuilder()
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 10, 100, 200)
                .addOpenAcc(OpenAccKind.ENQUEUE_LAUNCH, "a.c", 12, "k", 110, 150)
                .addCall("cuLaunchKernel", 120, 140)
                .addKernel("k", 1000, 3000)
                .addOpenAcc(OpenAccKind.WAIT, "a.c", 20, 900, 3100)
                .addOpenAcc(OpenAccKind.WAIT, "a.c", 20, 950, 3050)
                .setThread(101)
                .addCall("cudaLaunchKernel", 160, 170)
                .addKernel("library", 3000, 3500)
                .writeTo(directory.resolve("t.sqlite")));
        Table table = Traces.buildTable(run, "openacc_line_sum");
        assertThat(table.rows()).hasSize(3);
        assertThat(Traces.findRow(table, "a.c:10"))
                .containsEntry("Host Time (ns)", 100L)
                .containsEntry("Kernel Time (ns)", 2000L);
        assertThat(Traces.findRow(table, "a.c:20"))
                .containsEntry("Wait Time (ns)", 2200L)
                .containsEntry("Kernels", 0L);
        assertThat(Traces.findRow(table, "(outside OpenACC)")).containsEntry("Kernel Time (ns)", 500L);
        assertThat(Traces.findRow(Traces.buildTable(run, "openacc_func_sum"), "main"))
                .containsEntry("Host Time (ns)", 2300L);
        assertThat(Traces.findRow(
                        Traces.buildTable(run, Scope.ALL.withTime(new TimeRange(2000, 2500)), "openacc_line_sum"),
                        "a.c:10"))
                .containsEntry("Host Time (ns)", 0L)
                .containsEntry("Kernel Time (ns)", 500L);
    }

    @Test
    void columnsSumToTotalsOnSamples() {
        assertColumnsSumToTotals(Traces.openRun(Traces.HEAT_NAIVE));
        assertColumnsSumToTotals(Traces.openRun(Traces.HEAT_TUNED));
    }

    @Tag("shared")
    @Test
    void columnsSumToTotalsOnEveryOpenAccTrace() {
        assertThat(SharedTraces.listAll().stream().map(Traces::openRun).filter(run -> run.hasData(Api.OPENACC)))
                .hasSizeGreaterThan(10)
                .allSatisfy(DirectiveReportTest::assertColumnsSumToTotals);
    }

    private static void assertColumnsSumToTotals(Run run) {
        long bytes = 0;
        for (TracedProcess process : Traces.loadProcesses(run)) {
            EventTable<GpuOp> work = process.getEvents().getGpuWork();
            bytes += IntStream.range(0, work.size())
                    .filter(row -> work.getDescriptor(row) instanceof GpuOp.Copy copy
                            && copy.kind().isUpload())
                    .mapToLong(work::getBytes)
                    .sum();
        }
        for (String report : List.of("openacc_line_sum", "openacc_func_sum", "openacc_file_sum")) {
            Table table = Traces.buildTable(run, report);
            assertThat(Traces.sumColumn(table, "Host Time (ns)")).isEqualTo(getTotal(run, "openacc_excl_sum"));
            assertThat(Traces.sumColumn(table, "Kernel Time (ns)")).isEqualTo(getTotal(run, "cuda_gpu_kern_sum"));
            assertThat(Traces.sumColumn(table, "Copy Time (ns)") + Traces.sumColumn(table, "Memset Time (ns)"))
                    .isEqualTo(getTotal(run, "cuda_gpu_mem_time_sum"));
            assertThat(Traces.sumColumn(table, "HtoD (bytes)")).isEqualTo(bytes);
        }
        Table variables = Traces.buildTable(run, "openacc_var_sum");
        assertThat(Traces.sumColumn(
                        variables.withRows(variables.rows().stream()
                                .filter(row -> row.getText(1).equals("HtoD"))
                                .toList()),
                        "Bytes"))
                .isEqualTo(bytes);
    }

    private static long getTotal(Run run, String report) {
        return Traces.sumColumn(Traces.buildTable(run, report), "Total Time (ns)");
    }

    @Tag("shared")
    @Test
    void publicTracesHaveExpectedMetrics() {
        assertThat(Traces.findRow(
                        Traces.buildTable(SharedTraces.openRun("acc-f-async-on"), "openacc_line_sum"), "test.f90:80"))
                .containsEntry("Host Time (ns)", 767_123L)
                .containsEntry("Kernel Time (ns)", 1_415_754_387L);
        assertThat(Traces.findRow(
                        Traces.buildTable(SharedTraces.openRun("acc-f-managed-lu-batched"), "openacc_line_sum"),
                        "(outside OpenACC)"))
                .containsEntry("Kernels", 11_005L);
        assertThat(Traces.buildTable(SharedTraces.openRun("acc-c-laplace"), "openacc_var_sum")
                        .rows())
                .filteredOn(row ->
                        row.getText(0).equals("A[:m*n]") && row.getText(1).equals("HtoD"))
                .singleElement()
                .satisfies(row ->
                        assertThat(List.of(row.getLong(3), row.getLong(4))).containsExactly(1L, 134_217_728L));
        assertThat(Traces.findRow(
                        Traces.buildTable(SharedTraces.openRun("miniweather-acc-untraced"), "openacc_line_sum"),
                        "compute_tendencies_x:295"))
                .containsEntry("Function", "compute_tendencies_x");
    }

    @Test
    void linesAreInferredWithoutOpenAccEvents() {
        Table table = Traces.buildTable(
                Traces.openRun(new TraceBuilder()
                        .addCall("cuLaunchKernel", 10, 20)
                        .addKernel("solve_39_gpu", 100, 200)
                        .addCall("cuLaunchKernel", 30, 40)
                        .addKernel("solve_39_gpu__red", 200, 210)
                        .writeTo(directory.resolve("t.sqlite"))),
                "openacc_line_sum");
        assertThat(Traces.findRow(table, "solve:39"))
                .containsEntry("Kernel Time (ns)", 110L)
                .containsEntry("Host Time (ns)", null)
                .containsEntry("HtoD (bytes)", null);
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.DIRECTIVES_INFERRED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            main_48_gpu                      | main     | 48
            solve_2d_17_gpu__red             | solve_2d | 17
            _11laplace2d_c_calcNext_39_gpu   | calcNext | 39
            pair_gpu_181(const double *, int)| pair_gpu | 181
            nvkernel_solve_F1L204_2          | solve    | 204
            _Z10add_10_gpuPKfS0_Pfii         | add      | 10
            """)
    void functionAndLineAreParsedFromKernelNames(String kernel, String function, int line) {
        assertThat(KernelOrigin.parseKernelName(kernel))
                .contains(new KernelOrigin(function, line, kernel.startsWith("nvkernel")));
    }
}
