package sightline.ui.timeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.scope.Scope;
import sightline.report.ReportRunner;
import sightline.report.mpi.RankTimeReport;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.timeline.rows.RankOrder;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.util.Progress;

/** Sorts the rank rows by a column of {@code mpi_rank_sum}, for the current scope. */
final class RankSorter {
    private final TimelineState state;
    private final RunModel model;
    private Optional<Column> sortColumn = Optional.empty();

    RankSorter(TimelineState state) {
        this.state = state;
        model = state.getModel();
        model.scopeProperty().addListener((_, _, _) -> sortColumn.ifPresent(this::sortBy));
    }

    /** Returns no actions unless there are several ranks. */
    List<Action> createActions() {
        if (model.getRun().getRanks().size() < 2) {
            return List.of();
        }
        List<Action> actions = new ArrayList<>(List.of(Action.createAction("Sort by rank", this::sortByRank)));
        RankTimeReport.COLUMNS.stream()
                .filter(column -> column.isNumber() && column.role() != Role.NAME)
                .forEach(column ->
                        actions.add(Action.createAction("Sort by " + column.getHeading(), () -> sortBy(column))));
        return actions;
    }

    private void sortByRank() {
        sortColumn = Optional.empty();
        model.getTaskRunner().cancelTask(this);
        state.updateTree(tree -> tree.setOrder(RankOrder.BY_RANK));
    }

    private void sortBy(Column column) {
        sortColumn = Optional.of(column);
        Scope scope = model.scopeProperty().get();
        model.getTaskRunner()
                .startTask(
                        this,
                        progress -> computeOrder(column, scope, progress),
                        order -> state.updateTree(tree -> tree.setOrder(order)));
    }

    /** Runs the report for all ranks, regardless of the ranks of {@code scope}. */
    private RankOrder computeOrder(Column column, Scope scope, Progress progress) {
        Map<Integer, Number> metrics = new HashMap<>();
        for (Row row : ReportRunner.runReport(
                        model.getCache(), scope.withRanks(Set.of()), RankTimeReport.REPORT, progress)
                .rows()) {
            if (row.getCell(RankTimeReport.COLUMNS.indexOf(column)) instanceof Number metric) {
                metrics.put(
                        row.findKey(RankTimeReport.RankKey.class).orElseThrow().rank(), metric);
            }
        }
        return new RankOrder(column, metrics);
    }
}
