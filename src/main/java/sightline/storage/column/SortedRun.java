package sightline.storage.column;

import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows {@code [from, to)} of some columns, which ascend by the first column and then by the second. Not empty. */
public record SortedRun(LongColumn[] columns, int from, int to) {
    public interface Visitor {
        /** {@code values} has one element for each column, and is reused. */
        void visitRow(long[] values);
    }

    /** Visits the rows of all runs in ascending order. Equal rows keep the order of their runs. */
    public static void mergeRuns(List<SortedRun> runs, Visitor visitor) {
        ObjectHeapPriorityQueue<Cursor> cursors = new ObjectHeapPriorityQueue<>(runs.size(), Cursor::compareRows);
        for (int index = 0; index < runs.size(); index++) {
            cursors.enqueue(new Cursor(runs.get(index), index));
        }
        while (!cursors.isEmpty()) {
            Cursor cursor = cursors.dequeue();
            if (cursor.visitRowsBefore(cursors.isEmpty() ? null : cursors.first(), visitor)) {
                cursors.enqueue(cursor);
            }
        }
    }

    private static final class Cursor {
        private final SortedRun run;
        private final int runIndex;
        private final long[] values;
        private int row;

        Cursor(SortedRun run, int runIndex) {
            this.run = run;
            this.runIndex = runIndex;
            values = new long[run.columns.length];
            row = run.from;
            readRow();
        }

        private void readRow() {
            for (int column = 0; column < values.length; column++) {
                values[column] = run.columns[column].get(row);
            }
        }

        /** Visits at least one row. Returns false at the end of the run. */
        boolean visitRowsBefore(@Nullable Cursor limit, Visitor visitor) {
            do {
                visitor.visitRow(values);
                if (++row == run.to) {
                    return false;
                }
                readRow();
            } while (limit == null || compareRows(limit) < 0);
            return true;
        }

        int compareRows(Cursor other) {
            if (values[0] != other.values[0]) {
                return Long.compare(values[0], other.values[0]);
            }
            return values[1] != other.values[1] ? Long.compare(values[1], other.values[1]) : runIndex - other.runIndex;
        }
    }
}
