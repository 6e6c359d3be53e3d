package sightline.analysis.scope;

import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import sightline.model.EventTable;

/** Some events in scope of one track, decoded into arrays. It is reused for the next batch. */
public final class EventBatch {
    static final int CAPACITY = 1024;

    private final EventTable<?> table;
    private final int[] rows;
    private final long[] descriptorIds;
    private final long[] starts;
    private final long[] ends;
    private final long[] durations;
    private int size;

    EventBatch(EventTable<?> table, int rowCount) {
        this.table = table;
        rows = new int[Math.clamp(rowCount, 1, CAPACITY)];
        descriptorIds = new long[rows.length];
        starts = new long[rows.length];
        ends = new long[rows.length];
        durations = new long[rows.length];
    }

    /** Reads the rows whose descriptor matches, or all. Their durations are clipped at {@code limitNs}. */
    void readRows(int from, int count, boolean @Nullable [] matches, long limitNs) {
        table.copyRows(from, count, descriptorIds, starts, ends);
        size = 0;
        for (int index = 0; index < count; index++) {
            setEvent(index, from + index, Math.min(ends[index], limitNs) - starts[index]);
            size += matches == null || matches[(int) descriptorIds[index]] ? 1 : 0;
        }
    }

    /** Replaces the durations, and removes the rows for which {@code durationByRow} is negative. */
    void clipDurations(IntToLongFunction durationByRow) {
        int count = size;
        size = 0;
        for (int index = 0; index < count; index++) {
            long durationNs = durationByRow.applyAsLong(rows[index]);
            setEvent(index, rows[index], durationNs);
            size += durationNs >= 0 ? 1 : 0;
        }
    }

    /** Moves the event at {@code index} behind those that are kept so far. */
    private void setEvent(int index, int row, long durationNs) {
        rows[size] = row;
        durations[size] = durationNs;
        descriptorIds[size] = descriptorIds[index];
        starts[size] = starts[index];
        ends[size] = ends[index];
    }

    public int size() {
        return size;
    }

    public int getRow(int index) {
        return rows[index];
    }

    public int getDescriptorId(int index) {
        return (int) descriptorIds[index];
    }

    /** The start and the end are not clipped to the scope. */
    public long getStartNs(int index) {
        return starts[index];
    }

    public long getEndNs(int index) {
        return ends[index];
    }

    public long getDurationNs(int index) {
        return durations[index];
    }

    void forEachEvent(ScopedProcess.Visitor visitor) {
        for (int index = 0; index < size; index++) {
            visitor.visitEvent(rows[index], durations[index]);
        }
    }

    void forEachInterval(ScopedProcess.IntervalVisitor visitor) {
        for (int index = 0; index < size; index++) {
            visitor.visitEvent(rows[index], getDescriptorId(index), starts[index], ends[index], durations[index]);
        }
    }
}
