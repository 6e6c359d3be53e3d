package sightline.chart;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/**
 * The column of a tree table that gives the widths of a flame graph.
 *
 * @param beforeIndex in a diff, the column of the before run, which that of the after run follows
 */
public record FlameMetric(Column column, int index, OptionalInt beforeIndex) {
    /** Returns the metrics that are not zero throughout. In a diff, each of the after run precedes that of the before run. */
    public static List<FlameMetric> findMetrics(Table table) {
        int[] indexes = table.findColumns(Role.INCLUSIVE).toArray();
        boolean isDiff = table.findColumn(Role.CHANGE).isPresent();
        return IntStream.range(0, indexes.length)
                .mapToObj(position -> {
                    int index = indexes[isDiff ? position ^ 1 : position];
                    return new FlameMetric(
                            table.columns().get(index),
                            index,
                            isDiff ? OptionalInt.of(indexes[position & ~1]) : OptionalInt.empty());
                })
                .filter(metric -> table.rows().stream().anyMatch(row -> metric.getValue(row) > 0))
                .toList();
    }

    double getValue(Row row) {
        return row.getDouble(index);
    }

    /** Returns the difference as a fraction of the larger side, from -1 to 1, or empty if the table is no diff. */
    OptionalDouble findChange(Row row) {
        return beforeIndex.stream()
                .mapToDouble(before -> (row.getDouble(before + 1) - row.getDouble(before))
                        / Math.max(Double.MIN_NORMAL, Math.max(row.getDouble(before), row.getDouble(before + 1))))
                .findAny();
    }

    /** Returns the value, or both values of a diff. */
    String formatValue(Row row) {
        return beforeIndex.isEmpty()
                ? column.formatForDisplay(row.getCell(index))
                : column.formatForDisplay(row.getLong(beforeIndex.getAsInt())) + " → "
                        + column.formatForDisplay(row.getLong(beforeIndex.getAsInt() + 1));
    }

    /** Returns the text in a chooser. */
    @Override
    public String toString() {
        return column.getHeading();
    }
}
