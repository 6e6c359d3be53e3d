package sightline.timeline.lanes;

import sightline.storage.column.LongColumn;

/**
 * The table rows of a lane.
 *
 * @param rows empty if they are the {@code size} rows from {@code first} on
 */
record RowList(int first, int size, LongColumn rows) {
    static RowList fromRange(int from, int to) {
        return new RowList(from, to - from, LongColumn.EMPTY);
    }

    static RowList fromColumn(LongColumn rows) {
        return rows.size() == 1 ? fromRange(rows.getInt(0), rows.getInt(0) + 1) : new RowList(0, rows.size(), rows);
    }

    int getRow(int index) {
        return rows.isEmpty() ? first + index : rows.getInt(index);
    }
}
