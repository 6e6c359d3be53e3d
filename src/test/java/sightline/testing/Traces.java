package sightline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.compare.ComparableReports;
import sightline.compare.Comparison;
import sightline.compare.Diff;
import sightline.compare.profile.RecordedRun;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.RunOpener;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.report.registry.ReportRegistry;
import sightline.storage.cache.IndexCache;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Progress;

/** Test helpers that open traces and query report tables. */
public final class Traces {
    public static final Path HEAT_NAIVE = Path.of("assets/samples/heat-naive");
    public static final Path HEAT_TUNED = Path.of("assets/samples/heat-tuned");
    public static final Path STORM = Path.of("assets/samples/storm");
    public static final Path STORM_HOST = STORM.resolve("storm-host-a.sqlite");
    public static final Path STORM_PORTED = STORM.resolve("storm-ported-a.sqlite");
    public static final Path NAIVE_RANK_0 = HEAT_NAIVE.resolve("heat-naive-rank0.sqlite");
    public static final Path CUDA_MIX = Path.of("src/test/resources/traces/cuda-mix.sqlite");
    public static final Path LAUNCHES = Path.of("src/test/resources/traces/launches.sqlite");
    public static final Path CUDA_MIX_GRAPH = Path.of("src/test/resources/traces/cuda-mix-graph.sqlite");
    public static final Path NO_OPENACC_EVENTS = Path.of("src/test/resources/traces/heat-no-openacc-events.sqlite");

    /** Uses the cache that the build gives to the command line, too. */
    public static final RunOpener OPENER = new RunOpener(
            Optional.empty(),
            new IndexCache(
                    Path.of(Objects.requireNonNullElse(System.getenv("SIGHTLINE_CACHE"), "target/test-cache")),
                    Long.MAX_VALUE));

    private Traces() {}

    public static RunOpener createOpener(Path nsys, Path cacheDirectory) {
        return new RunOpener(Optional.of(nsys), new IndexCache(cacheDirectory, IndexCache.DEFAULT_MAX_BYTES));
    }

    public static Run openRun(Path... paths) {
        return openRun(List.of(paths));
    }

    public static Run openRun(List<Path> paths) {
        return OPENER.openRun(paths, new Progress());
    }

    public static Run openAndLoadRun(Path... paths) {
        return loadRun(openRun(paths)).getRun();
    }

    public static LoadedRun loadRun(Run run) {
        return LoadedRun.loadRun(run, new Progress());
    }

    public static List<TracedProcess> loadProcesses(Run run) {
        return loadRun(run).processes();
    }

    public static Table buildTable(Run run, String report) {
        return buildTable(run, Scope.ALL, report);
    }

    public static Table buildTable(Run run, Scope scope, String report) {
        return ReportRunner.runReports(
                        new AnalysisCache(run), scope, List.of(ReportRegistry.getReport(report)), new Progress())
                .getFirst();
    }

    public static List<DiagnosticCode> getCodes(Table table) {
        return getCodes(table.diagnostics());
    }

    public static List<DiagnosticCode> getCodes(List<Diagnostic> diagnostics) {
        return diagnostics.stream().map(Diagnostic::code).toList();
    }

    /** Returns the cells, by column name, of the only row with this name. */
    public static Map<String, Object> findRow(Table table, String name) {
        int column = table.findColumn(Role.NAME).orElseThrow();
        List<Row> rows = table.rows().stream()
                .filter(row -> row.getText(column).equals(name))
                .toList();
        assertThat(rows).as("rows named %s in %s", name, table.name()).hasSize(1);
        Map<String, Object> cells = new LinkedHashMap<>();
        for (int i = 0; i < table.columns().size(); i++) {
            cells.put(table.columns().get(i).name(), rows.getFirst().getCell(i));
        }
        return cells;
    }

    /** Formats each row as the space-separated cells of these columns, with {@code -} for an empty cell. */
    public static List<String> formatRows(Table table, String... columns) {
        return table.rows().stream()
                .map(row -> Arrays.stream(columns)
                        .map(column -> row.getText(table.findColumn(column)))
                        .map(cell -> cell.isEmpty() ? "-" : cell)
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Sums a column, grouped by the other columns in the format of {@link #formatRows}. */
    public static Map<String, Long> getTotals(Table table, String column, String... by) {
        List<String> keys = formatRows(table, by);
        Map<String, Long> totals = new TreeMap<>();
        for (int row = 0; row < keys.size(); row++) {
            totals.merge(keys.get(row), table.rows().get(row).getLong(table.findColumn(column)), Long::sum);
        }
        return totals;
    }

    public static long sumColumn(Table table, String column) {
        return table.rows().stream()
                .mapToLong(row -> row.getLong(table.findColumn(column)))
                .sum();
    }

    public static Comparison compareRuns(Run before, Run after, Scope scope, List<Report> reports) {
        return Comparison.compareRuns(
                new RecordedRun(before, scope), new RecordedRun(after, scope), reports, new Progress());
    }

    public static Diff computeDiff(Run before, Run after, Report report) {
        return compareRuns(before, after, Scope.ALL, List.of(report))
                .findDiff(report)
                .orElseThrow();
    }

    /** Returns the diffs of all summaries, for which {@code comparison} must have been read. */
    public static List<Diff> getAllDiffs(Comparison comparison) {
        return ComparableReports.getAllReports().stream()
                .map(report -> comparison.findDiff(report).orElseThrow())
                .toList();
    }

    /** Returns the three recordings of a version of storm: {@code host} or {@code ported}. */
    public static List<Path> listStormRepeats(String version) {
        return Stream.of("a", "b", "c")
                .map(repeat -> STORM.resolve("storm-" + version + "-" + repeat + ".sqlite"))
                .toList();
    }
}
