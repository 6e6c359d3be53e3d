package sightline.compare.trend;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.time.TimeCategory;
import sightline.compare.ChangeStatus;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.Metric;
import sightline.compare.profile.RunProfile;
import sightline.diagnostic.Diagnostic;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Builds the tables of the runs of a trend, and of their times. */
record HeadlineTables(Trend trend) {
    static final String TIMES_TABLE = "trend_times";

    Table buildRunsTable(List<Diagnostic> diagnostics) {
        List<Column> columns = List.of(
                Column.createName("Run"),
                Column.createCount("Ranks").withRole(Role.KEY_METRIC),
                Column.createDuration("Elapsed (ns)").withRole(Role.TOTAL),
                Column.createRatio("Speedup").withRole(Role.KEY_METRIC),
                Column.createRatio("Parallel Efficiency").withRole(Role.KEY_METRIC),
                Column.createText("Status").withRole(Role.KEY_METRIC),
                Column.createDuration("Kernel Time (ns)"),
                Column.createBytes("Copied (bytes)").withRole(Role.METRIC),
                Column.createDuration("MPI Time (ns)"));
        List<Row> rows = trend.getRuns().stream()
                .map(run -> Row.fromCells(
                                run.name(),
                                run.getRankCount(),
                                roundTotal(run.profile().findHeadlineMetric()),
                                run.speedup().orElse(null),
                                run.efficiency()
                                        .filter(_ -> trend.hasSeveralRankCounts())
                                        .orElse(null),
                                run.status().map(ChangeStatus::getKeyword).orElse("reference"))
                        .appendCells(Stream.of(Metric.KERNEL_TIME, Metric.COPY_BYTES, Metric.MPI_TIME)
                                .map(metric -> roundTotal(run.profile().findMetric(metric)))
                                .toArray())
                        .withKey(run))
                .toList();
        return new Table(Trend.RUNS_TABLE, "Runs, by " + trend.describeHeadlineMetric(), columns, rows, diagnostics);
    }

    Table buildTimesTable() {
        List<TrendRun> runs = trend.getRuns();
        SequencedMap<String, Function<RunProfile, Optional<Measurement>>> metrics = new LinkedHashMap<>();
        metrics.put("Elapsed", profile -> profile.findMetric(Metric.ELAPSED));
        Stream.of(TimeCategory.values())
                .forEach(category -> metrics.put(
                        category.getTitle(),
                        profile -> Optional.ofNullable(profile.categories().get(category))));
        metrics.put(
                "Startup (not counted)",
                profile -> profile.findMetric(Metric.STARTUP)
                        .filter(_ -> !profile.basis().hasTimeRange()));
        metrics.put("Mean step after warm-up", profile -> profile.findMetric(Metric.MEAN_STEP));
        metrics.put("Median step", profile -> profile.findMetric(Metric.MEDIAN_STEP));
        List<Row> rows = metrics.entrySet().stream()
                .map(metric -> Row.fromCells(metric.getKey())
                        .appendCells(runs.stream()
                                .map(run -> roundTotal(metric.getValue().apply(run.profile())))
                                .toArray()))
                .filter(row -> IntStream.rangeClosed(1, runs.size()).anyMatch(column -> row.getLong(column) != 0))
                .toList();
        return new Table(
                        Stream.concat(
                                        Stream.of(Column.createName("Name")),
                                        SummarySeries.createRunColumns(runs, Column.createDuration("")))
                                .toList(),
                        rows)
                .withName(TIMES_TABLE, "Where the time of the mean rank goes");
    }

    private static @Nullable Long roundTotal(Optional<Measurement> measurement) {
        return measurement.map(known -> Math.round(known.total())).orElse(null);
    }
}
