package sightline.model;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import sightline.storage.column.LongColumn;

/** The containment tree of the events of each track. A query costs a binary search and a walk toward the root. */
public final class NestingIndex {
    private final EventTable<?> events;
    private final LongColumn parentDistances;

    NestingIndex(EventTable<?> events, LongColumn parentDistances) {
        this.events = events;
        this.parentDistances = parentDistances;
    }

    /**
     * Returns the innermost event that contains {@code row}, which is always an earlier row, or {@link
     * EventTable#NONE}.
     */
    public int getParent(int row) {
        int distance = parentDistances.getInt(row);
        return distance == 0 ? EventTable.NONE : row - distance;
    }

    public int findOutermost(int row) {
        int outer = row;
        while (getParent(outer) != EventTable.NONE) {
            outer = getParent(outer);
        }
        return outer;
    }

    /** Returns the innermost event that contains {@code row} of {@code other} on the same track, or {@link EventTable#NONE}. */
    public int findEnclosingRow(EventTable<?> other, int row) {
        Track track = events.findTrack(other.getTrack(row).key());
        return track == null
                ? EventTable.NONE
                : findLastEndingAtOrAfter(
                        track,
                        events.findFirstStartingAtOrAfter(track, other.getStartNs(row) + 1),
                        other.getEndNs(row));
    }

    /**
     * Returns the last row of {@code track} below {@code before} that ends at or after {@code timeNs}, or {@link
     * EventTable#NONE}.
     */
    public int findLastEndingAtOrAfter(Track track, int before, long timeNs) {
        int row = before > track.from() ? before - 1 : EventTable.NONE;
        while (row != EventTable.NONE && events.getEndNs(row) < timeNs) {
            row = getParent(row);
        }
        return row;
    }

    /** Returns, in order, the rows of {@code track} with start &lt; {@code timeNs} &lt; end. */
    public int[] findRowsOpenAt(Track track, long timeNs) {
        IntArrayList open = new IntArrayList();
        int row = findLastEndingAtOrAfter(track, events.findFirstStartingAtOrAfter(track, timeNs), timeNs + 1);
        while (row != EventTable.NONE) {
            open.add(row);
            row = findLastEndingAtOrAfter(track, row, timeNs + 1);
        }
        return IntArrays.reverse(open.toIntArray());
    }
}
