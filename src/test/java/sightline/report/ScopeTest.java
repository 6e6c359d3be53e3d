package sightline.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.NvtxRange;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class ScopeTest {
    @TempDir
    Path directory;

    private Path trace;

    @BeforeEach
    void createTwoSteps() {
        trace = new TraceBuilder()
                .addCall("cuInit", 10, 900)
                .addNvtx("step 1", 1000, 1100)
                .addCall("launch", 1010, 1020)
                .addKernel("inside", 1050, 1500)
                .addCall("launch", 1200, 1210)
                .addKernel("between", 2010, 2050)
                .addNvtx("step 2", 2000, 2100)
                .addCall("sync", 2090, 2400)
                .writeTo(directory.resolve("t.sqlite"));
    }

    private Map<String, String> getTotals(String report, String... scope) {
        return CliRun.execute(Stream.concat(Stream.of("stats", trace, "-f", "csv", "-r", report), Arrays.stream(scope))
                        .toArray())
                .getCsvRows()
                .stream()
                .collect(Collectors.toMap(
                        row -> row.getOrDefault("Name", row.get("Range")), row -> row.get("Total Time (ns)")));
    }

    @Test
    void durationsAreClippedToTimeRange() {
        assertThat(getTotals("cuda_gpu_kern_sum", "--from", "1.4us", "--to", "2020ns"))
                .isEqualTo(Map.of("inside", "100", "between", "10"));
        assertThat(getTotals("cuda_api_sum", "--to", "100ns")).isEqualTo(Map.of("cuInit", "90"));
    }

    @Test
    void nvtxScopeSelectsWorkByLaunchTime() {
        assertThat(getTotals("cuda_gpu_kern_sum", "--nvtx", "step N", "--fold-nvtx"))
                .isEqualTo(Map.of("inside", "450"));
        assertThat(getTotals("cuda_api_sum", "--nvtx", ":step 2")).isEqualTo(Map.of("sync", "10"));
    }

    @Test
    void startupEndsAtFirstGpuOperation() {
        assertThat(getTotals("cuda_api_sum", "--skip-startup")).isEqualTo(Map.of("launch", "10"));
    }

    @Test
    void numberedRangeNamesAreNormalized() {
        assertThat(getTotals("nvtx_sum", "--fold-nvtx")).isEqualTo(Map.of(":step N", "200"));
        assertThat(new NvtxRange("", "aten::add, seq = 4, op_id = 17", NvtxRange.Style.PUSH_POP, false)
                        .foldCounters()
                        .text())
                .isEqualTo("aten::add");
    }

    @Test
    void rankScopeEqualsSingleFile() {
        assertThat(CliRun.execute("stats", Traces.HEAT_NAIVE, "--rank", "0", "-f", "json")
                        .out())
                .contains("heat.c:24")
                .isEqualTo(CliRun.execute("stats", Traces.NAIVE_RANK_0, "-f", "json")
                        .out());
    }

    @ParameterizedTest
    @CsvSource({
        "--nvtx, stop, no NVTX range named 'stop'",
        "--rank, 3, no rank 3",
        "--rank, 2-1, not a list of ranks",
        "--from, 15, not a time with a unit"
    })
    void invalidScopeIsRejected(String option, String value, String message) {
        CliRun run = CliRun.execute("stats", trace, option, value);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).hasLineCount(1);
    }

    /** A trace that exceeds the heap is opened with a partial load. */
}
