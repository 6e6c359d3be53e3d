package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.query.QueryExample;
import sightline.query.QueryRunner;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

class QueryCommandTest {
    @TempDir
    Path directory;

    private static CliRun runQuery(String sql, Object... options) {
        return CliRun.execute(
                Stream.concat(Stream.of("query", Traces.NAIVE_RANK_0, "-f", "csv", "-q", "-e", sql), Stream.of(options))
                        .toArray());
    }

    @Test
    void eventsAgreeWithTheRawTables() throws SQLException {
        try (Connection db = TraceBuilder.openConnection(
                TraceBuilder.editDatabase(Traces.NAIVE_RANK_0, directory.resolve("copy.sqlite")))) {
            assertThat(runQuery(
                                    "SELECT count(*) || ' ' || sum(duration_ns) || ' ' || sum(bytes) AS totals FROM events WHERE kind = 'memcpy'")
                            .getCsvRows()
                            .getFirst())
                    .containsEntry(
                            "totals",
                            TraceBuilder.queryColumn(
                                            db,
                                            "SELECT count(*) || ' ' || sum(end - start) || ' ' || sum(bytes) FROM CUPTI_ACTIVITY_KIND_MEMCPY")
                                    .getFirst());
        }
    }

    static Stream<String> listReportNames() {
        return ReportRegistry.getAllReports().stream().map(Report::name);
    }

    @ParameterizedTest
    @MethodSource("listReportNames")
    void reportIsATableThatFollowsTheScope(String report) {
        List<Map<String, String>> expected = CliRun.execute(
                        "stats", Traces.NAIVE_RANK_0, "-r", report, "-f", "csv", "--to", "1.15s")
                .getCsvRows();
        assertThat(runQuery(
                                "SELECT count(*) AS n FROM (SELECT * FROM " + report.toUpperCase(Locale.ROOT) + ")",
                                "--to",
                                "1.15s")
                        .getCsvRows()
                        .getFirst())
                .containsEntry("n", Integer.toString(expected.size()));
    }

    static List<QueryExample> listExamples() {
        return QueryExample.readExamples();
    }

    @ParameterizedTest
    @MethodSource("listExamples")
    void documentedQueryHasRows(QueryExample example) {
        assertThat(CliRun.execute("query", Traces.HEAT_NAIVE, "-f", "csv", "-e", example.sql())
                        .getCsvRows())
                .isNotEmpty();
    }

    @Test
    void valuesKeepTheirTypesAndStayText() {
        assertThat(runQuery(
                                "SELECT 1/3 AS a, 9223372036854775807::HUGEINT * 4 AS b, 1.50 AS c, 'nan'::DOUBLE AS d, NULL AS e, '=cmd' AS \"=f\", [1, 2] AS g, true AS g")
                        .out())
                .isEqualTo(
                        "a,b,c,d,e,'=f,g,g_1\n0.3333333333333333,36893488147419103228,1.50,,,'=cmd,\"[1, 2]\",true\n");
    }

    @Test
    void queryIsReadFromAFileOrStandardInput() throws IOException {
        String sql = "-- größe\r\nSELECT 'größe' AS name;\r\n";
        for (byte[] bytes : List.of(
                sql.getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + sql).getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + sql).getBytes(StandardCharsets.UTF_16LE))) {
            assertThat(CliRun.execute(
                                    "query",
                                    Traces.CUDA_MIX,
                                    "-f",
                                    "csv",
                                    "--file",
                                    Files.write(directory.resolve("q.sql"), bytes))
                            .out())
                    .isEqualTo("name\ngröße\n");
            assertThat(CliRun.executeWithInput(80, bytes, "query", Traces.CUDA_MIX, "-f", "csv")
                            .out())
                    .isEqualTo("name\ngröße\n");
        }
        assertThat(CliRun.executeWithInput(80, sql.getBytes(StandardCharsets.ISO_8859_1), "query", Traces.CUDA_MIX)
                        .err())
                .contains("not valid UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COPY (SELECT 1) TO 'FILE'",
                "FROM read_text('FILE')",
                "ATTACH 'FILE' AS trace",
                "EXPORT DATABASE 'FILE.d'",
                "INSTALL 'FILE'",
                "LOAD 'FILE'",
                "SET enable_external_access = true",
                "SET temp_directory = 'FILE.d'"
            })
    void queryCannotAccessFiles(String sql) throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), "private");
        CliRun run = runQuery(sql.replace("FILE", file.toString()));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).containsAnyOf("disabled", "locked");
        assertThat(file).hasContent("private");
        assertThat(directory.toFile().list()).containsExactly("data.csv");
    }

    @Test
    void errorsAreOneLine() {
        assertThat(runQuery("SELECT nam\nFROM events").err()).hasLineCount(1).contains("\"name\"");
        assertThat(runQuery("FROM kernels").err()).hasLineCount(1).contains("SHOW TABLES");
        assertThat(runQuery("SHOW TABLES").out()).contains("events", "openacc_line_sum");
    }

    @Test
    void queryCanBeCanceled() {
        Progress progress = new Progress();
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(progress::cancel);
        assertThatThrownBy(() -> QueryRunner.runQuery(
                        new AnalysisCache(Traces.openRun(Traces.CUDA_MIX)),
                        Scope.ALL,
                        "SELECT sum(hash(range)) FROM range(100000000000000)",
                        progress))
                .isInstanceOf(CancellationException.class);
    }
}
