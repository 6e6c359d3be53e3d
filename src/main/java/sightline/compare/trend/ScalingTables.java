package sightline.compare.trend;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import sightline.compare.Change;
import sightline.compare.RowMatcher;
import sightline.compare.profile.CostKind;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.Metric;
import sightline.compare.profile.RunProfile;
import sightline.diagnostic.DiagnosticCode;
import sightline.report.mpi.EfficiencyReport;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Builds the tables on strong scaling: every run is taken to solve the same problem. */
record ScalingTables(List<TrendRun> runs) {
    static final String FACTORS_TABLE = "trend_efficiency";
    static final String ROWS_TABLE = "trend_scaling";

    /** A row is listed if it loses this fraction of the time of the run with the most ranks. */
    private static final double MIN_EXCESS_FRACTION = 0.02;

    /** Returns the POP efficiencies of each run, and how its total computation grows. */
    Table buildFactorsTable() {
        Table efficiencies = new SummarySeries(runs, EfficiencyReport.REPORT).buildTable(true);
        List<Row> rows = new ArrayList<>(efficiencies.rows());
        createScalabilityRow(
                        "Computation scalability",
                        profile -> profile.findMetric(Metric.MPI_TIME)
                                .flatMap(mpi -> profile.findMetric(Metric.STEADY_STATE)
                                        .map(time -> profile.processCount() * time.total() - mpi.total())))
                .ifPresent(rows::add);
        createScalabilityRow(
                        "GPU computation scalability",
                        profile -> profile.findMetric(Metric.KERNEL_TIME).map(Measurement::total))
                .ifPresent(rows::add);
        return new Table(
                FACTORS_TABLE,
                "POP efficiency factors: 1 is ideal",
                Stream.concat(
                                Stream.of(Column.createName("Name")),
                                SummarySeries.createRunColumns(runs, Column.createRatio("")))
                        .toList(),
                rows,
                efficiencies.diagnostics());
    }

    private Optional<Row> createScalabilityRow(String name, Function<RunProfile, Optional<Double>> computationNs) {
        return streamComparableRuns()
                .findFirst()
                .flatMap(reference -> computationNs.apply(reference.profile()))
                .map(referenceNs -> Row.fromCells(name)
                        .appendCells(runs.stream()
                                .map(run -> run.speedup()
                                        .flatMap(_ -> computationNs.apply(run.profile()))
                                        .filter(_ -> hasEqualWork(run))
                                        .map(timeNs -> referenceNs / timeNs)
                                        .filter(Double::isFinite)
                                        .orElse(null))
                                .toArray()));
    }

    /** Totals compare only if they cover all ranks and as many steps as the reference has. */
    private boolean hasEqualWork(TrendRun run) {
        RunProfile reference = runs.stream()
                .filter(other -> other.status().isEmpty())
                .findFirst()
                .orElse(run)
                .profile();
        RunProfile profile = run.profile();
        return profile.setup().rankCount() == profile.setup().jobSize() && !reference.hasOtherStepCount(profile);
    }

    private Stream<TrendRun> streamComparableRuns() {
        return runs.stream().filter(run -> run.speedup().isPresent() && hasEqualWork(run));
    }

    /** Compares the runs with the fewest and the most ranks. Returns empty if those that are comparable have one rank count. */
    Optional<Table> buildRowsTable() {
        Comparator<TrendRun> byRankCount = Comparator.comparingInt(TrendRun::getRankCount);
        return streamComparableRuns()
                .min(byRankCount)
                .flatMap(smallest -> streamComparableRuns()
                        .max(byRankCount)
                        .filter(largest -> largest.getRankCount() > smallest.getRankCount())
                        .map(largest -> buildRowsTable(smallest, largest)));
    }

    private static Table buildRowsTable(TrendRun smallest, TrendRun largest) {
        double rankRatio = (double) largest.getRankCount() / smallest.getRankCount();
        ToDoubleFunction<Change> excessNs = change -> change.getAfterTotal() - change.getBeforeTotal() / rankRatio;
        double minExcessNs = MIN_EXCESS_FRACTION
                * largest.profile().getMetric(Metric.STEADY_STATE).total();
        RowMatcher matcher = new RowMatcher(smallest.profile(), largest.profile());
        List<Row> rows = CostKind.PER_PROCESS.stream()
                .flatMap(kind -> matcher.compareCosts(kind).stream())
                .filter(change -> excessNs.applyAsDouble(change) >= minExcessNs && change.getAfterTotal() > 0)
                .sorted(Comparator.comparingDouble(excessNs).reversed())
                .map(change -> Row.fromCells(
                        change.name(),
                        change.qualifiers().getFirst(),
                        Math.round(excessNs.applyAsDouble(change)),
                        Math.round(change.getBeforeTotal()),
                        Math.round(change.getAfterTotal()),
                        change.getBeforeTotal() / change.getAfterTotal()))
                .toList();
        Column time = Column.createDuration("");
        return new Table(
                        List.of(
                                Column.createName("Name"),
                                Column.createText("Kind").withRole(Role.QUALIFIER),
                                Column.createDuration("Excess (ns)").withRole(Role.TOTAL),
                                time.createSibling(smallest.name()),
                                time.createSibling(largest.name()),
                                Column.createRatio("Speedup").withRole(Role.KEY_METRIC)),
                        rows)
                .withName(
                        ROWS_TABLE,
                        "What does not scale from " + smallest.getRankCount() + " to " + largest.getRankCount()
                                + " ranks, by its time per rank")
                .withDiagnosticIf(rows.isEmpty(), DiagnosticCode.ALL_ROWS_SCALE.create());
    }
}
