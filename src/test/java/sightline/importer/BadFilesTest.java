package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.model.Run;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** An unreadable file produces a one-line error with the file name and the cause, and is not modified. */
class BadFilesTest {
    @TempDir
    Path directory;

    private static byte[] getSampleBytes() throws IOException {
        return Files.readAllBytes(Traces.NAIVE_RANK_0);
    }

    private Path writeFile(byte[] content) throws IOException {
        return Files.write(directory.resolve("trace.sqlite"), content);
    }

    private static void assertRejected(Path requested, Path named, String cause) {
        CliRun run = CliRun.execute("stats", requested, "-r", "all");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(named.toString(), cause);
    }

    private static void assertRejected(Path file, String cause) {
        assertRejected(file, file, cause);
    }

    @ParameterizedTest
    @ValueSource(ints = {639, 767})
    void zeroedSectorInEventTableIsRejected(int sector) throws IOException {
        byte[] bytes = getSampleBytes();
        Arrays.fill(bytes, sector * 512, (sector + 1) * 512, (byte) 0);
        assertRejected(writeFile(bytes), "is corrupt");
    }

    @Test
    void nonTerminatingViewIsRejected() {
        String kernels = TraceBuilder.CUPTI + "KERNEL";
        assertRejected(
                TraceBuilder.editDatabase(
                        Traces.NAIVE_RANK_0,
                        directory.resolve("t.sqlite"),
                        "DROP TABLE " + kernels,
                        "CREATE VIEW " + kernels
                                + " AS WITH RECURSIVE n(start) AS (SELECT 1 UNION ALL SELECT start + 1 FROM n)"
                                + " SELECT start, start AS end FROM n"),
                "does not end");
    }

    @Test
    void missingFileIsNotCreated() {
        assertRejected(directory.resolve("none.sqlite"), "does not exist");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void nonTraceFilesAreRejected() throws IOException {
        assertRejected(directory, "holds no trace");
        assertRejected(writeFile(new byte[0]), "is empty");
        assertRejected(writeFile("Time,Name\n".getBytes(StandardCharsets.UTF_8)), "neither a SQLite export");
        assertRejected(writeFile("<?xml version='1.0'?><session/>".getBytes(StandardCharsets.UTF_8)), "is XML");
        assertRejected(
                TraceBuilder.editDatabase(Traces.NAIVE_RANK_0, directory.resolve("other.db"), "DROP TABLE StringIds"),
                "not a trace");
    }

    @Test
    void truncatedOrZeroedFileIsRejected() throws IOException {
        assertRejected(writeFile(Arrays.copyOf(getSampleBytes(), 200_000)), "is truncated");
        assertRejected(writeFile(Arrays.copyOf(getSampleBytes(), 30)), "is truncated");
        byte[] zeroed = getSampleBytes();
        Arrays.fill(zeroed, 0, 4096, (byte) 0);
        assertRejected(writeFile(zeroed), "starts with zeros");
    }

    @Test
    void zeroedPageIsDetectedOrHasNoEffect() throws IOException {
        Object[] stats = {"stats", writeFile(getSampleBytes()), "-f", "csv"};
        String expected = CliRun.execute(stats).out();
        int exception = 0;
        for (int page = 4096; page < getSampleBytes().length; page += 4096) {
            byte[] damaged = getSampleBytes();
            Arrays.fill(damaged, page, page + 4096, (byte) 0);
            Path file = writeFile(damaged);
            CliRun run = CliRun.execute(stats);
            if (run.status() == 0) {
                assertThat(run.out()).isEqualTo(expected);
            } else {
                assertThat(run.err()).hasLineCount(1).contains(file + " is corrupt");
                exception++;
            }
        }
        assertThat(exception).isGreaterThan(20);
    }

    @Test
    void fileBeingWrittenIsRejected() throws IOException {
        Path trace = writeFile(getSampleBytes());
        Run run = Traces.openRun(trace);
        Files.write(trace, new byte[4096], StandardOpenOption.APPEND);
        assertThatThrownBy(() -> Traces.buildTable(run, "cuda_api_sum"))
                .hasMessageContaining("changed while it was being read");
        Files.writeString(directory.resolve("trace.sqlite-journal"), "unfinished");
        assertRejected(trace, "still being written");
    }

    @Test
    void tableWithoutTimestampsIsRejected() {
        assertRejected(
                TraceBuilder.editDatabase(
                        Traces.NAIVE_RANK_0,
                        directory.resolve("t.sqlite"),
                        "ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL RENAME COLUMN start TO begun"),
                "has no column start");
    }

    @Test
    void corruptRankIsNamedAndUnrelatedFilesAreSkipped() throws IOException {
        Files.copy(Traces.NAIVE_RANK_0, directory.resolve("rank0"));
        Files.writeString(directory.resolve("job.out"), "done");
        Files.writeString(directory.resolve("._rank0.sqlite"), "resource fork");
        TraceBuilder.editDatabase(Traces.NAIVE_RANK_0, directory.resolve("notes.db"), "DROP TABLE StringIds");
        assertThat(Traces.openRun(directory).getRanks()).containsExactly(0);
        assertRejected(directory, Files.writeString(directory.resolve("rank1.SQLITE"), "quota exceeded"), "neither");
    }
}
