package sightline.table;

import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;

/** Reads a partition of a table by cell, so that a filter computes only the columns that it tests. Not thread-safe. */
public interface RowReader {
    int size();

    /** Ascending indexes are the fastest to read. */
    @Nullable
    Object getCell(int index, int column);

    /** Returns the {@link Row#keys}. */
    List<Object> getKeys(int index);

    /** The rows of all partitions are listed by this key, and then by partition and index. */
    long getOrderKey(int index);

    /** Returns a reader that creates each row once for all of its cells. */
    static RowReader fromRows(List<Row> rows, IntToLongFunction orderKeys) {
        return new RowReader() {
            private int cachedIndex = -1;
            private Row cachedRow = Row.fromCells();

            private Row getRow(int index) {
                if (index != cachedIndex) {
                    cachedRow = rows.get(index);
                    cachedIndex = index;
                }
                return cachedRow;
            }

            @Override
            public int size() {
                return rows.size();
            }

            @Override
            public @Nullable Object getCell(int index, int column) {
                return getRow(index).getCell(column);
            }

            @Override
            public List<Object> getKeys(int index) {
                return getRow(index).keys();
            }

            @Override
            public long getOrderKey(int index) {
                return orderKeys.applyAsLong(index);
            }
        };
    }

    /** Returns a view of the rows at {@code indexes}. */
    default RowReader selectRows(LongColumn indexes) {
        RowReader all = this;
        return new RowReader() {
            @Override
            public int size() {
                return indexes.size();
            }

            @Override
            public @Nullable Object getCell(int index, int column) {
                return all.getCell(indexes.getInt(index), column);
            }

            @Override
            public List<Object> getKeys(int index) {
                return all.getKeys(indexes.getInt(index));
            }

            @Override
            public long getOrderKey(int index) {
                return all.getOrderKey(indexes.getInt(index));
            }
        };
    }
}
