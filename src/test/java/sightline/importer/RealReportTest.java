package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.testing.CliRun;
import sightline.testing.GoldenFiles;
import sightline.testing.SharedTraces;
import sightline.testing.Subprocesses;
import sightline.testing.Traces;
import sightline.util.Progress;

/** Records an OpenMP program with nsys, and opens the resulting report. */
@Tag("shared")
class RealReportTest {
    private static final String SECRET = "token-4f1c9e";

    @TempDir
    static Path directory;

    private static Path nsys;
    private static Path report;

    @BeforeAll
    static void recordReport() throws IOException {
        nsys = SharedTraces.getNsysPath();
        Files.writeString(directory.resolve("loop.c"), """
                #include <unistd.h>
                int main(void) {
                  for (int step = 0; step < 3; step++) {
                #pragma omp parallel for num_threads(2)
                    for (int i = 0; i < 4; i++) usleep(2000);
                  }
                }
                """);
        Subprocesses.runProcess(directory, "clang", "-fopenmp", "loop.c", "-o", "loop");
        Subprocesses.runProcess(
                directory,
                "env",
                "MY_TOKEN=" + SECRET,
                nsys.toString(),
                "profile",
                "-t",
                "openmp,osrt",
                "-s",
                "none",
                "-o",
                "loop",
                "env",
                "OTHER=" + SECRET,
                "./loop");
        report = directory.resolve("loop.nsys-rep");
    }

    private static Path exportReport(Path target, String... options) {
        Subprocesses.runProcess(
                directory,
                Stream.of(
                                Stream.of(nsys.toString(), "export", "-t", "sqlite", "-o", target.toString()),
                                Arrays.stream(options),
                                Stream.of(report.toString()))
                        .flatMap(Function.identity())
                        .toArray(String[]::new));
        return target;
    }

    @Test
    void summariesEqualNsysStats(@TempDir Path scratch) {
        Path export = exportReport(scratch.resolve("t.sqlite"));
        for (String name : List.of("openmp_sum", "osrt_sum")) {
            GoldenFiles.assertMatchesGoldenFile(export, name, SharedTraces.getNsysReport(export, name));
        }
    }

    @Test
    void reportIsExportedOnceAndEqualsManualExport(@TempDir Path scratch) {
        Path cache = scratch.resolve("cache");
        String first = CliRun.execute("stats", report, "--nsys", nsys, "--cache", cache, "-f", "csv", "--from", "1ms")
                .out();
        assertThat(first)
                .contains("openmp_sum")
                .isEqualTo(CliRun.execute(
                                "stats",
                                report,
                                "--nsys",
                                "/not/needed/again",
                                "--cache",
                                cache,
                                "-f",
                                "csv",
                                "--from",
                                "1ms")
                        .out())
                .isEqualTo(CliRun.execute(
                                "stats",
                                exportReport(scratch.resolve("n.sqlite"), "--ts-normalize=true"),
                                "-f",
                                "csv",
                                "--from",
                                "1ms")
                        .out())
                .isEqualTo(CliRun.execute(
                                "stats",
                                exportReport(scratch.resolve("s.sqlite"), "--ts-shift=5000000000"),
                                "-f",
                                "csv",
                                "--from",
                                "1ms")
                        .out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"loop.sqlite", "renamed.sqlite"})
    void reportAndItsExportAreOneRecording(String name, @TempDir Path both, @TempDir Path cache) throws IOException {
        Files.copy(report, both.resolve("loop.nsys-rep"));
        exportReport(both.resolve(name));
        assertThat(Traces.createOpener(nsys, cache)
                        .openRun(List.of(both), new Progress())
                        .recordings())
                .hasSize(1);
    }

    @Test
    void staleExportIsNotUsedForReport(@TempDir Path both, @TempDir Path cache) throws IOException {
        Files.setLastModifiedTime(Files.copy(Traces.CUDA_MIX, both.resolve("loop.sqlite")), FileTime.fromMillis(0));
        Files.copy(report, both.resolve("loop.nsys-rep"));
        assertThat(CliRun.execute("stats", both, "--nsys", nsys, "--cache", cache)
                        .out())
                .contains("openmp_sum")
                .doesNotContain("cuda");
    }

    @Test
    void exportIsVerifiedByItsSessionUuidWithoutNsys(@TempDir Path both) throws IOException {
        exportReport(both.resolve("loop.sqlite"));
        Files.copy(report, both.resolve("loop.nsys-rep"));

        assertThat(Traces.createOpener(Path.of("no-such-nsys"), both.resolve("cache"))
                        .openRun(List.of(both), new Progress())
                        .diagnostics())
                .isEmpty();
    }

    @Test
    void environmentIsNeverPrinted(@TempDir Path scratch) throws IOException {
        Path export = exportReport(scratch.resolve("t.sqlite"));
        assertThat(new String(Files.readAllBytes(export), StandardCharsets.ISO_8859_1))
                .contains(SECRET);
        assertThat(CliRun.execute("info", export, "--check", "--show-arguments").out())
                .contains("./loop")
                .doesNotContain(SECRET);
        assertThat(CliRun.execute("stats", export, "-r", "all", "-f", "json").out())
                .contains("usleep")
                .doesNotContain(SECRET);
    }
}
