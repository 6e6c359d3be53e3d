package sightline.report.ranks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.ProcessId;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;
import sightline.util.BadInputException;

/** Wraps a summary, and compares the total of each row between the ranks. */
public final class ByRankAggregator implements Aggregator<ByRankAggregator> {
    private final Report summary;
    private final AnalysisContext context;
    private final Table template;
    private final int[] keyIndexes;
    private final int totalIndex;
    private final GroupMap<Row, RankStats> groups = new GroupMap<>(RankStats::new);
    private final Set<Diagnostic> diagnostics = new LinkedHashSet<>();

    /** The aggregators of the current file. A rank can have several processes. */
    private final Map<Integer, Aggregator<?>> aggregatorsByRank = new TreeMap<>();

    private @Nullable Path file;
    private final List<Integer> ranks;

    private static final class RankStats {
        private double min = Double.MAX_VALUE;
        private double max = -1;
        private double sum;
        private int slowest;
        private int ranks;

        void addValue(int rank, double value) {
            slowest = value > max ? rank : slowest;
            min = Math.min(min, value);
            max = Math.max(max, value);
            sum += value;
            ranks++;
        }

        void merge(RankStats other) {
            slowest = other.max > max ? other.slowest : slowest;
            min = Math.min(min, other.min);
            max = Math.max(max, other.max);
            sum += other.sum;
            ranks += other.ranks;
        }
    }

    private ByRankAggregator(Report summary, AnalysisContext context) {
        this.summary = summary;
        this.context = context;
        ranks = context.getRanksInScope();
        if (ranks.isEmpty()) {
            throw new BadInputException(context.getRun().getName() + " has no MPI ranks to compare.");
        }
        template = summary.aggregatorFactory().apply(context).buildTable();
        keyIndexes = IntStream.concat(template.findColumns(Role.QUALIFIER), template.findColumns(Role.NAME))
                .sorted()
                .toArray();
        totalIndex = template.findColumn(Role.TOTAL).orElseThrow();
    }

    /** Returns the by-rank variant of {@code summary}, with the same name. */
    public static Report wrapReport(Report summary) {
        if (!summary.isSummary()) {
            throw new BadInputException(summary.name() + " is not a summary by name, so it cannot be shown by rank.");
        }
        return summary.withAggregator(summary.title() + ", by rank", context -> new ByRankAggregator(summary, context));
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        Path path = ProcessId.fromProcess(scoped.getProcess()).file();
        if (!path.equals(file)) {
            finishFile();
            file = path;
        }
        aggregatorsByRank
                .computeIfAbsent(
                        scoped.getProcess().getRank().orElse(-1),
                        _ -> summary.aggregatorFactory().apply(context))
                .addProcess(scoped);
    }

    @Override
    public void merge(ByRankAggregator other) {
        finishFile();
        other.finishFile();
        groups.merge(other.groups, RankStats::merge);
        diagnostics.addAll(other.diagnostics);
    }

    private void finishFile() {
        aggregatorsByRank.forEach((rank, aggregator) -> {
            Table table = aggregator.buildTable();
            if (rank < 0) {
                if (!table.isEmpty()) {
                    diagnostics.add(DiagnosticCode.NON_RANK_PROCESSES.create());
                }
                return;
            }
            diagnostics.addAll(table.diagnostics());
            Map<Row, Double> totals = new LinkedHashMap<>();
            for (Row row : table.rows()) {
                totals.merge(row.selectCells(keyIndexes), row.getDouble(totalIndex), Double::sum);
            }
            totals.forEach((key, value) -> groups.getOrCreate(key).addValue(rank, value));
        });
        aggregatorsByRank.clear();
    }

    @Override
    public Table buildTable() {
        finishFile();
        Column measure = template.columns().get(totalIndex);
        String unit = measure.name().substring(measure.getHeading().length());
        List<Column> columns = new ArrayList<>();
        for (String statistic : List.of("Min", "Mean", "Max", "Max - Mean")) {
            Role role = statistic.equals("Mean") ? Role.TOTAL : Role.METRIC;
            columns.add(new Column(statistic + unit, measure.unit(), measure.decimals(), role));
        }
        columns.addAll(List.of(
                Column.createPercent("Imbalance (%)"),
                Column.createId("Slowest Rank"),
                Column.createCount("Ranks").withRole(Role.DETAIL)));
        Arrays.stream(keyIndexes).mapToObj(template.columns()::get).forEach(columns::add);
        Comparator<Map.Entry<Row, RankStats>> largestFirst = Comparator.comparingDouble(group -> -group.getValue().sum);
        return new Table(
                        columns,
                        GroupRows.sortByComparator(
                                groups,
                                largestFirst,
                                (key, stats) -> createCells(stats, measure).appendCells(key)))
                .withDiagnostics(groups.asMap().isEmpty() ? List.of() : List.copyOf(diagnostics));
    }

    /** A rank without the row counts as 0. */
    private Row createCells(RankStats stats, Column measure) {
        double mean = stats.sum / ranks.size();
        return Row.fromCells(
                roundForUnit(stats.ranks < ranks.size() ? 0 : stats.min, measure),
                mean,
                roundForUnit(stats.max, measure),
                stats.max - mean,
                stats.max > 0 ? 100 * (stats.max - mean) / stats.max : 0.0,
                stats.slowest,
                stats.ranks);
    }

    private static Object roundForUnit(double value, Column measure) {
        if (measure.unit() == Unit.MEGABYTES) {
            return value;
        }
        return Math.round(value);
    }
}
