package sightline.report.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.kernel.Occupancy;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Gpu;
import sightline.model.LaunchConfig;
import sightline.model.Multiprocessor;
import sightline.table.Row;
import sightline.table.Table;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** The expected values are the CUDA runtime's own answers, and what the source of {@code launches} states. */
class KernelReportsTest {
    private static final String DRAM_READ = "DRAM Read Bandwidth [Throughput %]";

    @TempDir
    Path directory;

    private static String getSignature(String kernel) {
        return kernel + "(float *, int)";
    }

    @Test
    void blocksPerSmAndSpillsEqualThoseOfCudaRuntime() throws IOException {
        Table table = Traces.buildTable(Traces.openRun(Traces.LAUNCHES), "kernel_occupancy_sum");
        List<Map<String, String>> expected =
                CliRun.parseCsv(Files.readString(Traces.LAUNCHES.resolveSibling("launches-occupancy.csv")));

        assertThat(expected).hasSize(8).allSatisfy(kernel -> {
            Map<String, Object> row = Traces.findRow(table, getSignature(kernel.get("Name")));
            assertThat(row.get("Blocks per SM")).hasToString(kernel.get("Blocks per SM"));
            assertThat(Objects.requireNonNullElse(row.get("Inferred Spills (bytes)"), 0))
                    .hasToString(kernel.get("Local (bytes)"));
        });
        // cuBLAS enlarges the stack of all later launches.
        assertThat(Traces.sumColumn(table, "Inferred Spills (bytes)")).isEqualTo(512);
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.SPILLS_INFERRED);
    }

    @ParameterizedTest
    @CsvSource({
        "full, 100, warps per SM, 8",
        "small_blocks, 50, blocks per SM, 2",
        "odd_blocks, 78.125, warps per SM, 32",
        "many_registers, 25, registers, 16",
        "much_shared, 25, shared memory, 16"
    })
    void occupancyHasItsLimiterAndWaves(String kernel, double percent, String limiter, double waves) {
        assertThat(Traces.findRow(
                        Traces.buildTable(Traces.openRun(Traces.LAUNCHES), "kernel_occupancy_sum"),
                        getSignature(kernel)))
                .containsEntry("Occupancy (%)", percent)
                .containsEntry("Limiter", limiter)
                .containsEntry("Waves", waves)
                .containsEntry("Gang/Worker/Vector", null);
    }

    /** A block of 2 warps with 48 registers takes 2 × 1,536; a scheduler has 32,768 on 6.0, and 16,384 later. */
    @ParameterizedTest
    @CsvSource({
        "6, 0, 64, 48, 0, 0, 21",
        "6, 1, 64, 48, 0, 0, 20",
        "7, 5, 32, 16, 0, 0, 16",
        "7, 0, 64, 16, 8193, 0, 11",
        "8, 0, 64, 16, 8192, 0, 10",
        "8, 0, 64, 16, 8192, 32768, 3"
    })
    void allocationFollowsComputeCapability(
            int major, int minor, int threads, int registers, int shared, int carveout, int expected) {
        Gpu gpu = new Gpu("", 0, "", "", 10, new Multiprocessor(major, minor, 64, 0, 65_536, 98_304));
        LaunchConfig config = new LaunchConfig(
                new LaunchConfig.Dim3(1, 1, 1),
                new LaunchConfig.Dim3(threads, 1, 1),
                registers,
                shared,
                0,
                carveout,
                0);

        assertThat(Occupancy.computeOccupancy(config, gpu).orElseThrow().blocksPerSm())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE TARGET_INFO_GPU", "UPDATE TARGET_INFO_GPU SET computeMajor = 5"})
    void occupancyIsEmptyWithoutKnownLimits(String edit) {
        Table table = Traces.buildTable(
                Traces.openRun(TraceBuilder.editDatabase(Traces.LAUNCHES, directory.resolve("t.sqlite"), edit)),
                "kernel_occupancy_sum");

        assertThat(Traces.formatRows(table, "Occupancy (%)", "Blocks per SM", "Limiter"))
                .containsOnly("- - -");
        assertThat(Traces.getCodes(table)).contains(DiagnosticCode.OCCUPANCY_UNKNOWN);
    }

    @Tag("shared")
    @Test
    void asyncKernelsAreLimitedByBlocksPerSm() {
        Table table = Traces.buildTable(SharedTraces.openRun("acc-f-async-on"), "kernel_occupancy_sum");

        assertThat(Traces.formatRows(table, "Location", "Gang/Worker/Vector", "Blocks per SM", "Limiter"))
                .startsWith("test.f90:80 65535/1/64 16 blocks per SM", "test.f90:109 65535/1/64 16 blocks per SM");
        assertThat((Double) Traces.findRow(table, "test_80_gpu").get("Occupancy (%)"))
                .isCloseTo(66.7, within(0.1));
    }

    private static Row findMetric(Table table, String name, String metric) {
        return table.rows().stream()
                .filter(row -> row.getText(0).equals(name)
                        && row.getText(table.findColumn("Metric")).equals(metric))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void metricsAreMeansOfWholeSamples() {
        Table table = Traces.buildTable(Traces.openRun(Traces.LAUNCHES), "gpu_metric_sum");
        int mean = table.findColumn("Avg");

        assertThat(findMetric(table, getSignature("stream_memory"), DRAM_READ).getDouble(mean))
                .isCloseTo(29, within(0.5));
        assertThat(findMetric(table, getSignature("much_shared"), DRAM_READ).cells())
                .endsWith(null, null, 0L);
        // The export has Hz, and has 128 warps as -128.
        assertThat(findMetric(table, getSignature("spills"), "GPC Clock Frequency [MHz]")
                        .getDouble(mean))
                .isCloseTo(1980, within(5.0));
        assertThat(findMetric(table, getSignature("stream_memory"), "Compute Warps in Flight [Avg Warps per Cycle]")
                        .getDouble(mean))
                .isBetween(120.0, 128.0);
    }

    /** Sample {@code i} covers the microsecond from {@code i}, and has the value {@code i}. */
    private static TraceBuilder addSamples(TraceBuilder trace) {
        trace.addRow("TARGET_INFO_GPU_METRICS", "typeId", 0x101, "metricId", 0, "metricName", "Busy");
        IntStream.range(1, 50)
                .forEach(sample -> trace.addRow(
                        "GPU_METRICS", "timestamp", 1000 * sample, "typeId", 0x101, "metricId", 0, "value", sample));
        return trace;
    }

    private static TraceBuilder createRank(int rank) {
        return new TraceBuilder()
                .setRank(rank)
                .addRow("TARGET_INFO_GPU", "id", 0, "uuid", "a")
                .addRow("TARGET_INFO_GPU", "id", 1, "uuid", "b")
                .setStream(rank, 7);
    }

    @Test
    void metricsOfOneFileServeKernelsAndRangesOfAnotherRank() {
        Path first = addSamples(createRank(0))
                .addCall("cudaLaunchKernel", 10, 20)
                .addKernel("unsampled", 100, 9000)
                .writeTo(directory.resolve("0.sqlite"));
        Path second = createRank(1)
                .addNvtx("async", 5, 30)
                .addCall("cudaLaunchKernel", 10, 20)
                .addKernel("solve", 9500, 13_500)
                .addNvtx("output", 20_000, 22_000)
                .writeTo(directory.resolve("1.sqlite"));

        assertThat(Traces.formatRows(
                        Traces.buildTable(Traces.openRun(first, second), "gpu_metric_sum"), "Name", "Avg", "Samples"))
                .containsExactly("solve 11.0 3", "async 11.0 3", "output 20.5 2");
    }

    @Test
    void runWithoutMetricsSaysHowToRecordThem() {
        assertThat(Traces.getCodes(Traces.buildTable(Traces.openRun(Traces.CUDA_MIX), "gpu_metric_sum")))
                .contains(DiagnosticCode.NO_GPU_METRICS);
    }
}
