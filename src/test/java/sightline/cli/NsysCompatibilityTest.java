package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.testing.CliRun;
import sightline.testing.GoldenFiles;
import sightline.testing.SharedTraces;
import sightline.testing.Subprocesses;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** The options of {@code nsys stats} that scripts use. */
class NsysCompatibilityTest {
    @TempDir
    Path directory;

    @Tag("shared")
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "cuda-mix; cuda_kern_exec_trace; --timeunit=ns",
                "cuda-mix; nvtx_pushpop_trace; --timeunit=ns",
                "cuda-mix; nvtx_gpu_proj_trace; --timeunit=ns",
                "cuda-mix; um_cpu_page_faults_sum; --timeunit=ns",
                "acc-f-managed-lu-batched; um_cpu_page_faults_sum; --timeunit=ns",
                "heat-naive-rank1; mpi_event_trace; --timeunit=ns",
                "heat-tuned-4ranks; mpi_event_trace; --timeunit=ns",
                "kokkos-nukexc; cuda_gpu_kern_sum:base; --timeunit=ns",
                "kokkos-nukexc; cuda_gpu_sum:mangled; --timeunit=ns",
                "v2020.3-cudf-nvtx; cuda_gpu_kern_sum:nvtx-name:mangled; --timeunit=ns",
                "heat-tuned-rank1; cuda_kern_exec_sum:nvtx-name; --timeunit=us",
                "heat-tuned-rank1; cuda_gpu_trace:base; --timeunit=sec",
                "heat-tuned-rank1; nvtx_kern_sum:base; --filter-time=1.05s/1s60ms",
                "heat-tuned-rank1; mpi_event_trace; --filter-time=/1050000000",
                "heat-tuned-rank1; nvtx_pushpop_trace; --filter-nvtx=step/3",
                "heat-tuned-rank1; cuda_gpu_kern_sum:nvtx-name; --filter-time=1.05s/",
                "cuda-mix; cuda_gpu_kern_sum; --filter-time=594345833/594389576",
                "heat-tuned-4ranks; cuda_gpu_sum; --filter-nvtx=step/9",
                "cuda-mix; osrt_sum; --filter-nvtx=managed",
                "cuda-mix; cuda_api_sum; --filter-nvtx=phase, \"registered\"@solver/2"
            })
    void outputEqualsThatOfNsys(String name, String report, String option) throws IOException {
        Path trace = SharedTraces.getFiles(name).getFirst();
        Files.copy(trace, directory.resolve("t.sqlite"));
        String expected = Subprocesses.runProcess(
                        directory,
                        SharedTraces.getNsysPath().toString(),
                        "stats",
                        "-q",
                        "-f",
                        "csv",
                        "-r",
                        report,
                        option,
                        "t.sqlite")
                .strip()
                .replace("\"registered\"", "\"\"registered\"\"");
        CliRun actual = CliRun.execute("stats", trace, "-f", "csv", "-r", report, option);
        assertThat(actual.out().lines().findFirst()).isEqualTo(expected.lines().findFirst());
        assertThat(actual.getCsvRows()).isNotEmpty();
        // A NameTree starts with dashes, and so has an apostrophe for spreadsheets.
        GoldenFiles.assertSameRows(CliRun.parseCsv(actual.out().replace("'--", "--")), CliRun.parseCsv(expected));
    }

    /** The expected values are those that nvprof prints. */
    @Tag("shared")
    @Test
    void nvprofFileHasItsRangesAndReadableKernelNames() {
        Run run = SharedTraces.openRun("nvprof-markers-clock-offset");
        assertThat(Traces.findRow(Traces.buildTable(run, "nvtx_sum"), "NCCL:ncclAllReduce"))
                .containsEntry("Instances", 339L)
                .containsEntry("Total Time (ns)", 17_801_271L);
        assertThat(Traces.findRow(Traces.buildTable(run, "cuda_gpu_kern_sum"), "part_dot(void*, void*, void*)"))
                .containsEntry("Total Time (ns)", 579_731_234L);
        assertThat(Traces.formatRows(
                        Traces.buildTable(run, "nvtx_kern_sum"), "NVTX Range", "Kern Inst", "Total Time (ns)"))
                .contains("NCCL:ncclAllReduce 339 21537030");
    }

    @Test
    void filterKeepsWholeEventsForTheReportsOfNsysAndClipsTheOthers() {
        Path trace = new TraceBuilder()
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 3, 5, 30)
                .addCall("cuLaunchKernel", 10, 20)
                .addKernel("k", 100, 200)
                .addKernel("k", 300, 400)
                .writeTo(directory.resolve("t.sqlite"));
        assertThat(CliRun.execute("stats", trace, "-r", "cuda_gpu_kern_sum", "-f", "csv", "--filter-time", "150/300")
                        .getCsvRows()
                        .getFirst())
                .containsEntry("Total Time (ns)", "100");
        assertThat(CliRun.execute("stats", trace, "-r", "openacc_line_sum", "-f", "csv", "--filter-time", "150/300")
                        .getCsvRows()
                        .getFirst())
                .containsEntry("Location", "a.c:3")
                .containsEntry("Kernel Time (ns)", "50");
    }

    @Test
    void tsvGoesToStandardOutputQuietly() {
        Path trace = new TraceBuilder()
                .addNvtx("a\tb", 1000, 3500)
                .addNvtx("ends early", 9, 8)
                .writeTo(directory.resolve("t.sqlite"));
        assertThat(CliRun.execute(
                        "stats",
                        trace,
                        "-r",
                        "nvtx_pushpop_sum",
                        "-f",
                        "tsv",
                        "-o",
                        "-",
                        "-q",
                        "--timeunit",
                        "usec",
                        "--force-export=true"))
                .isEqualTo(new CliRun(
                        0,
                        "Time (%)\tTotal Time (us)\tInstances\tAvg (us)\tMed (us)\tMin (us)\tMax (us)\tStdDev (us)\tRange\n100.0\t2.500\t1\t2.500\t2.500\t2.500\t2.500\t0.000\t:a\\tb\n",
                        ""));
        assertThat(Path.of("-")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "--report=gpukernsum; cuda_gpu_kern_sum",
                "--report=cuda_gpu_kern_sum:short; :base, :mangled, :nvtx-name",
                "--report=nvtx_sum:base; none",
                "--timeunit=m; us, ms or sec",
                "--filter-time=5; START/END",
                "--filter-time=2s/1s; ends before",
                "--filter-time=1x/; ns, us, ms",
                "--filter-nvtx=upload/75; has 75 NVTX ranges"
            })
    void errorNamesWhatWouldDo(String option, String expectedHint) {
        CliRun run = CliRun.execute("stats", Traces.CUDA_MIX, option);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(expectedHint);
    }

    @Test
    void tablesWithoutAFilteredColumnAreOmittedUnlessTheyWereNamed() {
        CliRun run = CliRun.execute(
                "stats", Traces.CUDA_MIX, "--where", "instances>=90", "--sort", "name:desc", "-f", "csv");
        assertThat(run.out())
                .contains("# cuda_gpu_kern_sum")
                .doesNotContain("cuda_api_sum", "fill(")
                .containsSubsequence("axpy<float", "axpy<double");
        assertThat(run.err()).contains("Omitted", "cuda_api_sum");
        assertThat(CliRun.execute(
                                "stats",
                                Traces.CUDA_MIX,
                                "-r",
                                "cuda_gpu_kern_sum,cuda_api_sum",
                                "--where",
                                "instances>=90")
                        .err())
                .contains("num_calls");
        assertThat(CliRun.execute(
                                "diff",
                                Traces.HEAT_NAIVE,
                                Traces.HEAT_TUNED,
                                "-r",
                                "cuda_api_sum",
                                "--where",
                                "change_ns>0",
                                "-f",
                                "csv")
                        .getCsvRows())
                .isNotEmpty()
                .allMatch(row -> Double.parseDouble(row.get("Change (ns)")) > 0);
    }
}
