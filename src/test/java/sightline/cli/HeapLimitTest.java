package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.bench.LargeTraces;
import sightline.bench.TraceShapes;
import sightline.testing.CliRun;
import sightline.testing.Subprocesses;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Runs real processes whose heap is far smaller than their input. Their temporary columns then go to files. */
class HeapLimitTest {
    private static final int COPIES = 300;
    private static final int STACK_COUNT = 20_000;

    @TempDir
    Path directory;

    private String runWithSmallHeap(String... arguments) {
        return Subprocesses.runProcess(
                directory,
                Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin", "java")
                                                .toString(),
                                        "-Xmx56m",
                                        "-XX:ActiveProcessorCount=2",
                                        "-XX:TieredStopAtLevel=1",
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        "sightline.Main"),
                                Stream.concat(
                                        Stream.of(arguments),
                                        Stream.of(
                                                "--cache",
                                                directory.resolve("cache").toString())))
                        .toArray(String[]::new));
    }

    @Test
    void rangesThatAreNeverPoppedAndDistinctStacksFitInASmallHeap() throws IOException, SQLException {
        LargeTraces.writeRepeatedTrace(Traces.NAIVE_RANK_0, directory.resolve("repeated.sqlite"), COPIES, false);
        TraceBuilder.editDatabase(
                directory.resolve("repeated.sqlite"),
                directory.resolve("t.sqlite"),
                Stream.concat(Stream.of(TraceShapes.UNPOP_STEPS), TraceShapes.addSamples(STACK_COUNT).stream())
                        .toArray(String[]::new));
        runWithSmallHeap("stats", "t.sqlite", "-r", "all", "--top", "10000", "-o", "tables");

        // Each of the 40 steps of a copy launches the kernel once, and is inside all steps before it.
        long stepCount = 40L * COPIES;
        assertThat(CliRun.parseCsv(Files.readString(directory.resolve("tables/nvtx_kern_sum.csv"))))
                .filteredOn(row -> row.get("NVTX Range").equals(":step"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row)
                        .containsEntry("NVTX Inst", "" + stepCount)
                        .containsEntry("Kern Inst", "" + stepCount * (stepCount + 1) / 2));
        assertThat(CliRun.parseCsv(Files.readString(directory.resolve("tables/cpu_sample_sum.csv"))).stream()
                        .mapToLong(row -> Long.parseLong(row.get("Self Samples")))
                        .sum())
                .isEqualTo(STACK_COUNT);
        assertThat(runWithSmallHeap("explain", "t.sqlite")).contains("Working time");
        runWithSmallHeap("render", "t.sqlite", "-o", "t.svg", "--collapse");
        assertThat(directory.resolve("t.svg")).isNotEmptyFile();
    }
}
