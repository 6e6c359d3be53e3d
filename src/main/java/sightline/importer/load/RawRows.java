package sightline.importer.load;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import sightline.model.EventColumn;

/** The unsorted columns of one chunk of a scan. */
final class RawRows {
    final long[] starts;
    final long[] ends;
    /** The index of each row's key in its {@link ScanKeys}. */
    final int[] keys;

    final Map<EventColumn, long[]> fields = new EnumMap<>(EventColumn.class);

    RawRows(int capacity, List<EventColumn> columns) {
        starts = new long[capacity];
        ends = new long[capacity];
        keys = new int[capacity];
        columns.forEach(field -> fields.put(field, new long[capacity]));
    }

    /** Sorts a part of {@code order} by start, and then puts the longer event first. The sort is stable. */
    void sortByTime(int[] order, int from, int to) {
        int sortedEnd = from + 1;
        while (sortedEnd < to && compareTimes(order[sortedEnd - 1], order[sortedEnd]) <= 0) {
            sortedEnd++;
        }
        if (sortedEnd < to) {
            int[] part = Arrays.copyOfRange(order, from, to);
            IntArrays.mergeSort(part, this::compareTimes);
            System.arraycopy(part, 0, order, from, part.length);
        }
    }

    private int compareTimes(int row, int other) {
        return starts[row] != starts[other]
                ? Long.compare(starts[row], starts[other])
                : Long.compare(ends[other], ends[row]);
    }
}
