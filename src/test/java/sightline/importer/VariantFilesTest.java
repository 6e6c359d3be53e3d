package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.FileStamp;

/** File name, locking and schema variants produce the same result as the original trace. */
class VariantFilesTest {
    private static final String KERNELS = "CUPTI_ACTIVITY_KIND_KERNEL";

    @TempDir
    Path directory;

    private static void assertSameAsSample(Path variant) {
        CliRun run = CliRun.execute("stats", variant, "-r", "all", "-f", "csv");
        assertThat(run.out())
                .as(run.err())
                .contains("heat.c:24")
                .isEqualTo(CliRun.execute("stats", Traces.NAIVE_RANK_0, "-r", "all", "-f", "csv")
                        .out());
    }

    private Path editSample(String... statements) {
        return TraceBuilder.editDatabase(Traces.NAIVE_RANK_0, directory.resolve("t.sqlite"), statements);
    }

    @ParameterizedTest
    @ValueSource(strings = {"my run?mode=rw#1 100%41.sqlite", "größe é.SQLITE", "[a]*.nsys-rep", "no-extension"})
    void anyFileNameOpensWithoutCreatingFiles(String name) throws IOException {
        Path copy = Files.copy(Traces.NAIVE_RANK_0, directory.resolve(name));
        FileStamp before = FileStamp.readStamp(copy);
        assertSameAsSample(copy);
        assertThat(directory.toFile().list()).containsExactly(name);
        assertThat(before.isCurrent()).isTrue();
    }

    @Test
    void fileLockedByAnotherProgramOpens() throws SQLException {
        Path trace = editSample();
        try (Connection writer = TraceBuilder.openConnection(trace);
                Statement sql = writer.createStatement()) {
            sql.execute("BEGIN EXCLUSIVE");
            assertSameAsSample(trace);
        }
    }

    @Test
    void newerSchemaOpens() {
        assertSameAsSample(editSample(
                "CREATE TABLE later AS SELECT 'x' AS first, *, 1.5 AS last FROM " + KERNELS + " ORDER BY random()",
                "DROP TABLE " + KERNELS,
                "ALTER TABLE later RENAME TO " + KERNELS,
                "CREATE TABLE CUPTI_ACTIVITY_KIND_QUBITS(start, end)"));
    }

    @Test
    void viewsAreReadAsTables() {
        assertSameAsSample(editSample(
                "ALTER TABLE " + KERNELS + " RENAME TO k",
                "CREATE VIEW " + KERNELS + " AS SELECT * FROM k",
                "ALTER TABLE StringIds RENAME TO s",
                "CREATE VIEW StringIds AS SELECT * FROM s"));
    }

    @Test
    void sparseRowIdsAreRead() {
        assertSameAsSample(editSample("UPDATE " + KERNELS + " SET rowid = rowid * 100000000000"));
    }

    @Test
    void epochTimestampsAreRead() {
        List<String> statements = new ArrayList<>(
                List.of("UPDATE META_DATA_EXPORT SET value = 'true' WHERE name = 'EXPORT_PARAM_TIME_NORMALIZE'"));
        String zero = "(SELECT utcEpochNs FROM TARGET_INFO_SESSION_START_TIME)";
        Stream.concat(
                        Stream.of(
                                        "KERNEL",
                                        "MEMCPY",
                                        "RUNTIME",
                                        "SYNCHRONIZATION",
                                        "OPENACC_DATA",
                                        "OPENACC_LAUNCH",
                                        "OPENACC_OTHER")
                                .map(name -> TraceBuilder.CUPTI + name),
                        Stream.of(
                                "NVTX_EVENTS",
                                "MPI_P2P_EVENTS",
                                "MPI_COLLECTIVES_EVENTS",
                                "MPI_OTHER_EVENTS",
                                "PROFILER_OVERHEAD"))
                .forEach(table ->
                        statements.add("UPDATE " + table + " SET start = start + " + zero + ", end = end + " + zero));
        assertSameAsSample(editSample(statements.toArray(String[]::new)));
    }

    /** The row count exceeds both the scan size and the chunk size. */
    @Test
    void largeTableIsReadCompletely() {
        Path trace = TraceBuilder.editDatabase(
                new TraceBuilder().addCall("a", 5, 6).writeTo(directory.resolve("seed")),
                directory.resolve("t.sqlite"),
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 250000) INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME"
                        + "(start, end, globalTid, nameId) SELECT 9000000 - 10 * i, 9000003 - 10 * i, i % 3 << 24, 0 FROM n");
        assertThat(Traces.findRow(Traces.buildTable(Traces.openRun(trace), "cuda_api_sum"), "a"))
                .containsEntry("Num Calls", 250_001L)
                .containsEntry("Total Time (ns)", 750_001L);
    }
}
