package sightline.query;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.report.events.EventTraceReport;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Runs a user's SQL on the events and the reports of a run. */
public final class QueryRunner {
    public static final String EVENTS_TABLE = "events";

    private static final Pattern WORD = Pattern.compile("\\w+");

    /** A query with one of these words lists the tables, and so needs all of them. */
    private static final Set<String> CATALOG_WORDS =
            Set.of("tables", "information_schema", "duckdb_views", "duckdb_columns");

    private QueryRunner() {}

    /** Throws {@link BadInputException} with DuckDB's message if {@code sql} is invalid. */
    public static Table runQuery(AnalysisCache cache, Scope scope, String sql, Progress progress) {
        if (sql.isBlank()) {
            throw new BadInputException("The query is empty. Try: SELECT * FROM events LIMIT 10");
        }
        Set<String> words = WORD.matcher(sql.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        boolean needsAll = !Collections.disjoint(words, CATALOG_WORDS);
        List<Report> reports = ReportRegistry.getAllReports().stream()
                .filter(report -> needsAll || getTableNames(report).stream().anyMatch(words::contains))
                .toList();
        List<Table> tables = ReportRunner.runReports(cache, scope, reports, progress);
        progress.beginStage("Running the query", 0);
        try (SqlSession session = new SqlSession(Optional.empty(), progress)) {
            for (int index = 0; index < reports.size(); index++) {
                for (String name : getTableNames(reports.get(index))) {
                    session.defineTable(name, tables.get(index));
                }
            }
            return session.executeQuery(sql)
                    .withName("query", "Query")
                    .withDiagnostics(
                            needsAll
                                    ? List.of()
                                    : tables.stream()
                                            .flatMap(table -> table.diagnostics().stream())
                                            .toList());
        } catch (BadInputException failure) {
            throw String.valueOf(failure.getMessage()).startsWith("Catalog Error: Table")
                    ? new BadInputException(
                            String.valueOf(failure.getMessage()).replaceFirst("!.*", ".")
                                    + " The tables are events and the reports: SHOW TABLES lists them.",
                            failure)
                    : failure;
        }
    }

    private static List<String> getTableNames(Report report) {
        return report.equals(EventTraceReport.REPORT) ? List.of(EVENTS_TABLE, report.name()) : List.of(report.name());
    }
}
