package sightline.storage.column;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;

/**
 * An external merge sort of pairs, by key and then by value. Its heap use is bounded, and it takes linear time if the
 * input is a few sorted sequences, such as the tracks of a table.
 */
public final class PairSorter {
    private static final int BUFFER_SIZE = 1 << 15;

    private final LongArrayList pendingKeys = new LongArrayList();
    private final LongArrayList pendingValues = new LongArrayList();
    private final LongColumnBuilder keys = new LongColumnBuilder();
    private final LongColumnBuilder values = new LongColumnBuilder();
    private final IntArrayList runStarts = new IntArrayList();

    public interface Visitor {
        void visitPair(long key, long value);
    }

    public void addPair(long key, long value) {
        pendingKeys.add(key);
        pendingValues.add(value);
        if (pendingKeys.size() == BUFFER_SIZE) {
            flushPending();
        }
    }

    private void flushPending() {
        long[] newKeys = pendingKeys.elements();
        long[] newValues = pendingValues.elements();
        int count = pendingKeys.size();
        int sortedCount = 1;
        while (sortedCount < count
                && isOrdered(
                        newKeys[sortedCount - 1],
                        newValues[sortedCount - 1],
                        newKeys[sortedCount],
                        newValues[sortedCount])) {
            sortedCount++;
        }
        if (sortedCount < count) {
            LongArrays.radixSort(newKeys, newValues, 0, count);
        }
        int last = keys.size() - 1;
        if (count > 0 && (last < 0 || !isOrdered(keys.get(last), values.get(last), newKeys[0], newValues[0]))) {
            runStarts.add(keys.size());
        }
        for (int index = 0; index < count; index++) {
            keys.add(newKeys[index]);
            values.add(newValues[index]);
        }
        pendingKeys.clear();
        pendingValues.clear();
    }

    private static boolean isOrdered(long key, long value, long nextKey, long nextValue) {
        return key < nextKey || (key == nextKey && value <= nextValue);
    }

    public void forEachSorted(Visitor visitor) {
        flushPending();
        LongColumn[] columns = {keys.build(), values.build()};
        List<SortedRun> runs = new ArrayList<>();
        for (int run = 0; run < runStarts.size(); run++) {
            runs.add(new SortedRun(
                    columns,
                    runStarts.getInt(run),
                    run + 1 < runStarts.size() ? runStarts.getInt(run + 1) : keys.size()));
        }
        SortedRun.mergeRuns(runs, pair -> visitor.visitPair(pair[0], pair[1]));
    }

    public LongColumn buildSortedValues() {
        LongColumnBuilder sorted = new LongColumnBuilder();
        forEachSorted((_, value) -> sorted.add(value));
        return sorted.build();
    }
}
