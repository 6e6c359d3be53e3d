package sightline.ui.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.table.Column;
import sightline.table.PartitionedRows;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowHierarchy;
import sightline.table.RowSelection;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.util.Progress;

/**
 * The data for a {@link TableViewer} that takes a pass over the rows, and so is computed in the background.
 *
 * @param rows filtered and sorted
 * @param sample the rows that determine the column widths
 * @param barScales for each column with a bar, the magnitude of a full bar
 * @param hierarchy of {@code rows}, if the table is a tree
 */
record PreparedTable(
        Table table,
        List<Row> rows,
        List<Row> sample,
        Map<Column, Double> barScales,
        Optional<RowHierarchy> hierarchy) {
    private static final int SAMPLE_ROW_COUNT = 100;

    static PreparedTable prepareTable(Table table, RowSelection selection, Progress progress) {
        List<Row> rows = selection.selectRows(table, progress).rows();
        // Reading the displayed rows sorts them here, and not on the JavaFX thread.
        List<Row> sample = getSampleRows(rows);
        return new PreparedTable(
                table,
                rows,
                table.rows() instanceof PartitionedRows ? sample : getSampleRows(table.rows()),
                findBarColumns(table)
                        .collect(Collectors.toMap(
                                column -> column,
                                column -> column.role() == Role.SHARE ? 100 : findMaxMagnitude(table, column))),
                TreePath.isTree(table) ? Optional.of(new RowHierarchy(table.rows(), rows)) : Optional.empty());
    }

    /** For a filter that is invalid. */
    static PreparedTable createWithoutRows(Table table) {
        return new PreparedTable(
                table,
                List.of(),
                List.of(),
                findBarColumns(table).collect(Collectors.toMap(column -> column, _ -> 0.0)),
                Optional.empty());
    }

    private static Stream<Column> findBarColumns(Table table) {
        Predicate<Column> prefersBar = column -> column.role() == Role.CHANGE || column.role() == Role.SHARE;
        return table.columns().stream()
                .filter(
                        table.columns().stream().anyMatch(prefersBar)
                                ? prefersBar
                                : column -> column.role() == Role.TOTAL);
    }

    private static double findMaxMagnitude(Table table, Column column) {
        int index = table.findColumn(column.name());
        return table.rows().stream()
                .mapToDouble(row -> Math.abs(row.getDouble(index)))
                .max()
                .orElse(0);
    }

    /**
     * Takes the first rows, which are visible initially, and the last, which have the longest timestamps in an event
     * list.
     */
    private static List<Row> getSampleRows(List<Row> all) {
        List<Row> sample = new ArrayList<>(all.subList(0, Math.min(all.size(), SAMPLE_ROW_COUNT)));
        sample.addAll(all.subList(Math.max(sample.size(), all.size() - SAMPLE_ROW_COUNT), all.size()));
        return sample;
    }
}
