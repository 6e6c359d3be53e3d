package sightline.report.nvtx;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.storage.column.LongColumn;
import sightline.storage.column.ScratchMemory;

/** The nesting of some NVTX ranges among themselves, outside the heap. A node is the number of ranges that were added before it. */
final class RangeTree {
    private static final int ROW = 0;
    private static final int PARENT = 1;
    private static final int LEVEL = 2;
    private static final int CHILD_COUNT = 3;
    private static final int CHILD_TIME = 4;
    private static final int FIELD_COUNT = 5;

    private final EventTable<NvtxRange> ranges;
    private final MemorySegment nodes;
    private int size;

    RangeTree(EventTable<NvtxRange> ranges) {
        this.ranges = ranges;
        nodes = ScratchMemory.allocateBytes((long) ranges.size() * FIELD_COUNT * Long.BYTES);
    }

    /** Takes the rows in ascending order. */
    void addRange(int row, long durationNs) {
        int threadStart = ranges.getTrack(row).from();
        int parent = size - 1;
        while (parent != EventTable.NONE
                && (getRow(parent) < threadStart || ranges.getEndNs(getRow(parent)) < ranges.getEndNs(row))) {
            parent = getParent(parent);
        }
        addValue(size, ROW, row);
        addValue(size, PARENT, parent);
        if (parent != EventTable.NONE) {
            addValue(size, LEVEL, getLevel(parent) + 1L);
            addValue(parent, CHILD_COUNT, 1);
            addValue(parent, CHILD_TIME, durationNs);
        }
        size++;
    }

    private long getValue(int node, int field) {
        return nodes.getAtIndex(ValueLayout.JAVA_LONG, (long) node * FIELD_COUNT + field);
    }

    private void addValue(int node, int field, long value) {
        nodes.setAtIndex(ValueLayout.JAVA_LONG, (long) node * FIELD_COUNT + field, getValue(node, field) + value);
    }

    LongColumn getRows() {
        return LongColumn.fromFunction(size, this::getRow);
    }

    int getRow(int node) {
        return (int) getValue(node, ROW);
    }

    /** Returns {@link EventTable#NONE} for a root. */
    int getParent(int node) {
        return (int) getValue(node, PARENT);
    }

    int getLevel(int node) {
        return (int) getValue(node, LEVEL);
    }

    long getChildCount(int node) {
        return getValue(node, CHILD_COUNT);
    }

    long getChildTimeNs(int node) {
        return getValue(node, CHILD_TIME);
    }
}
