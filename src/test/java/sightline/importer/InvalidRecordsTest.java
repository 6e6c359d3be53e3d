package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Invalid records are counted and excluded from all metrics. */
class InvalidRecordsTest {
    private static final String KERNELS = TraceBuilder.CUPTI + "KERNEL";

    @TempDir
    Path directory;

    private Path createTraceWithTwoKernels(String change) {
        Path valid = new TraceBuilder()
                .addCall("launch", 100_000, 100_010)
                .addKernel("first", 100_100, 100_200)
                .addCall("launch", 200_000, 200_010)
                .addKernel("second", 200_100, 200_400)
                .writeTo(directory.resolve("sound.sqlite"));
        return TraceBuilder.editDatabase(
                valid, directory.resolve("odd.sqlite"), "UPDATE " + KERNELS + " SET " + change + " WHERE rowid = 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            start = NULL               | TIMESTAMP_INVALID    | 100
            end = NULL                 | TIMESTAMP_INVALID    | 100
            start = 0                  | TIMESTAMP_INVALID    | 100
            start = 0, end = 0         | TIMESTAMP_INVALID    | 100
            end = 9223372036854775807  | TIMESTAMP_INVALID    | 100
            end = 200000               | END_BEFORE_START     | 100
            start = -500, end = -200   | START_BEFORE_SESSION | 400
            deviceId = NULL            | VALUE_MISSING        | 400
            demangledName = 999        | NAME_MISSING         | 400
            demangledName = NULL       | NAME_MISSING         | 400
            correlationId = 77         | LAUNCH_MISSING       | 400
            start = 1000, end = 1300   | START_BEFORE_LAUNCH  | 400
            """)
    void eachAnomalyIsCounted(String change, DiagnosticCode anomaly, long kernelTime) {
        Path trace = createTraceWithTwoKernels(change);
        Run run = Traces.openRun(trace);
        assertThat(Traces.sumColumn(Traces.buildTable(run, "cuda_gpu_kern_sum"), "Total Time (ns)"))
                .isEqualTo(kernelTime);
        assertThat(Traces.buildTable(run, "cuda_kern_exec_sum").diagnostics())
                .filteredOn(diagnostic -> diagnostic.code() == anomaly)
                .singleElement()
                .satisfies(diagnostic -> {
                    assertThat(diagnostic.parameters()).startsWith(1L);
                    assertThat(CliRun.execute("info", "--check", "-f", "csv", trace)
                                    .out())
                            .contains(diagnostic.formatMessage());
                });
    }

    private Path editSample(String table, String change) {
        return TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "UPDATE " + TraceBuilder.CUPTI + table + " SET " + change);
    }

    @Test
    void callStartingAtZeroIsCounted() {
        assertThat(Traces.buildTable(
                                Traces.openRun(editSample("RUNTIME", "start = 0 WHERE rowid = 500")), "cuda_api_sum")
                        .diagnostics())
                .contains(DiagnosticCode.START_BEFORE_SESSION.create(1L, "CUDA calls"));
    }

    @Test
    void unknownSizeIsNotReportedAsZero() {
        Path trace = editSample("MEMCPY", "bytes = -1");
        assertThat(Traces.buildTable(Traces.openRun(trace), "cuda_gpu_mem_size_sum")
                        .rows())
                .isEmpty();
        assertThat(CliRun.execute("explain", trace, "--skip-startup", "-f", "csv")
                        .out())
                .startsWith("At Stake")
                .doesNotContain("tiny-copies");
    }

    @Test
    void invalidUtf8IsReplacedAndCounted() {
        Path trace = TraceBuilder.editDatabase(
                createTraceWithTwoKernels("end = end"),
                directory.resolve("t.sqlite"),
                "UPDATE StringIds SET value = CAST(x'6772f6df65' AS TEXT) WHERE value = 'second'");
        Table table = Traces.buildTable(Traces.openRun(trace), "cuda_gpu_kern_sum");
        assertThat(Traces.findRow(table, "gr\uFFFD\uFFFDe")).containsEntry("Total Time (ns)", 300L);
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.INVALID_UTF8);
    }

    @Test
    void unclosedRangeEndsWithRecording() {
        Table table = Traces.buildTable(
                Traces.openRun(new TraceBuilder()
                        .setSession("node1", TraceBuilder.SESSION_START, 5000)
                        .addThreadEvent("NVTX_EVENTS", 1000, 0, "eventType", 59, "text", "open", "end", null)
                        .writeTo(directory.resolve("t.sqlite"))),
                "nvtx_sum");
        assertThat(Traces.findRow(table, ":open")).containsEntry("Total Time (ns)", 4000L);
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.UNFINISHED);
    }

    @Test
    void deeplyNestedRangesLoad() {
        TraceBuilder trace =
                new TraceBuilder().addCall("launch", 500_000, 500_010).addKernel("k", 500_020, 500_030);
        for (int depth = 1; depth <= 100_000; depth++) {
            trace.addOpenAcc(OpenAccKind.WAIT, "a.c", 1, depth, 1_000_000 - depth)
                    .addNvtx("recursion", depth, 1_000_000 - depth);
        }
        Path file = trace.writeTo(directory.resolve("t.sqlite"));
        assertThat(Traces.findRow(Traces.buildTable(Traces.openRun(file), "openacc_excl_sum"), "acc_wait@a.c:1"))
                .containsEntry("Total Time (ns)", 999_998L);
        assertThat(CliRun.execute("stats", file, "-r", "all").status()).isZero();
        assertThat(CliRun.execute("explain", file).status()).isZero();
        assertThat(CliRun.execute("render", file, "-o", directory.resolve("t.svg"))
                        .status())
                .isZero();
        assertThat(CliRun.execute("diff", file, file).status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void totalsAreConsistentForMutatedTraces(int seed) throws SQLException {
        Path original = seed % 3 == 0
                ? Traces.CUDA_MIX
                : seed % 3 == 1 ? Traces.NAIVE_RANK_0 : Traces.HEAT_TUNED.resolve("heat-tuned-rank1.sqlite");
        Path trace = TraceBuilder.editDatabase(original, directory.resolve("t.sqlite"));
        mutateTrace(trace, new Random(seed));
        for (List<Object> command : List.<List<Object>>of(
                List.of("stats", trace, "-r", "all", "-f", "json"),
                List.of("info", trace, "--check"),
                List.of("explain", trace),
                List.of("render", trace, "-o", directory.resolve("t.svg")),
                List.of("diff", original, trace))) {
            CliRun run = CliRun.execute(command.toArray());
            assertThat(run.status()).as("%s: %s", command, run.err()).isZero();
            assertThat(run.out()).doesNotContain("NaN", "Infinity");
        }
        Run run = Traces.openRun(trace);
        Table kernels = Traces.buildTable(run, "cuda_gpu_kern_sum");
        try (Connection db = TraceBuilder.openConnection(trace);
                Statement sql = db.createStatement();
                ResultSet valid = sql.executeQuery(
                        "SELECT sum(e - s) FROM (SELECT CAST(start AS INTEGER) s, CAST(end AS INTEGER) e FROM "
                                + KERNELS + ") WHERE e >= s AND s != 0 AND e < 1e15")) {
            assertThat(Traces.sumColumn(kernels, "Total Time (ns)")).isEqualTo(valid.getLong(1));
        }
        if (run.hasData(Api.OPENACC)) {
            Table lines = Traces.buildTable(run, "openacc_line_sum");
            assertThat(Traces.sumColumn(lines, "Kernel Time (ns)"))
                    .isEqualTo(Traces.sumColumn(kernels, "Total Time (ns)"));
            assertThat(Traces.sumColumn(lines, "Host Time (ns)"))
                    .isEqualTo(Traces.sumColumn(Traces.buildTable(run, "openacc_excl_sum"), "Total Time (ns)"));
        }
    }

    /** Copies each event table without its constraints, and writes invalid values to random cells. */
    private static void mutateTrace(Path trace, Random random) throws SQLException {
        List<String> values = List.of(
                "NULL", "0", "-1", "-5000", "123456789", "9223372036854775807", "'text'", "start", "end + 70000");
        try (Connection db = TraceBuilder.openConnection(trace);
                Statement sql = db.createStatement()) {
            for (String table : TraceBuilder.queryColumn(
                    db,
                    "SELECT name FROM sqlite_master WHERE name GLOB 'CUPTI_*' OR name GLOB 'MPI_*_EVENTS' OR name = 'NVTX_EVENTS'")) {
                sql.executeUpdate("CREATE TABLE loose AS SELECT * FROM " + table + "; DROP TABLE " + table
                        + "; ALTER TABLE loose RENAME TO " + table);
                List<String> columns =
                        TraceBuilder.queryColumn(db, "SELECT name FROM pragma_table_info('" + table + "')");
                for (int count = 0; count < 30 && columns.contains("end"); count++) {
                    String column = columns.get(random.nextInt(random.nextInt(4) == 0 ? 2 : columns.size()));
                    sql.executeUpdate("UPDATE " + table + " SET \"" + column + "\" = "
                            + values.get(random.nextInt(values.size())) + " WHERE rowid = 1 + "
                            + random.nextInt(100_000) + " % (SELECT count(*) FROM " + table + ")");
                }
            }
        }
    }
}
