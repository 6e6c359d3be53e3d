package sightline.compare.profile;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;
import sightline.util.Units;

/** Transposes a table of metrics, so that each size and each count is a row that can be compared. */
final class MetricRows {

    private MetricRows() {}

    static Table transposeTable(Table table) {
        int[] columnIndexes = IntStream.concat(table.findColumns(Unit.MEGABYTES), table.findColumns(Unit.COUNT))
                .toArray();
        List<Row> rows = table.rows().stream()
                .flatMap(row -> Arrays.stream(columnIndexes)
                        .filter(index -> row.getCell(index) != null)
                        .mapToObj(index -> createMetricRow(table.columns().get(index), row.getDouble(index))))
                .toList();
        return new Table(
                List.of(Column.createName("Name"), Column.createCount("Total").withRole(Role.TOTAL)), rows);
    }

    private static Row createMetricRow(Column column, double value) {
        return column.unit() == Unit.MEGABYTES
                ? Row.fromCells(column.getHeading() + " (bytes)", Math.round(value * Units.BYTES_PER_MEGABYTE))
                : Row.fromCells(column.getHeading(), Math.round(value));
    }
}
