package sightline.analysis.path;

import java.util.function.IntToLongFunction;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.util.BinarySearch;

/** Searches rows with ascending keys. It takes constant time while the searched keys descend in small steps. */
final class ReverseCursor {
    private final IntToLongFunction keys;
    private final int from;
    private final int to;

    /** The first row that is not below the latest key. */
    private int limit;

    ReverseCursor(IntToLongFunction keys, int from, int to) {
        this.keys = keys;
        this.from = from;
        this.to = to;
        limit = to;
    }

    /** Searches the rows of a track by their starts. It has none if the table lacks the track. */
    static ReverseCursor forTrack(EventTable<?> table, TrackKey key) {
        Track track = table.findTrack(key);
        return new ReverseCursor(table::getStartNs, track == null ? 0 : track.from(), track == null ? 0 : track.to());
    }

    static ReverseCursor forColumn(LongColumn column) {
        return new ReverseCursor(column::get, 0, column.size());
    }

    boolean containsRow(int row) {
        return row >= from && row < to;
    }

    /** Returns the last row whose key is below {@code key}, or the number before the first row. */
    int findLastBefore(long key) {
        if (limit < to && keys.applyAsLong(limit) < key) {
            limit = BinarySearch.findFirstNear(limit + 1, to, row -> keys.applyAsLong(row) >= key);
        } else if (limit > from && keys.applyAsLong(limit - 1) >= key) {
            int top = limit - 2;
            limit -= 1
                    + BinarySearch.findFirstNear(
                            0, limit - 1 - from, distance -> keys.applyAsLong(top - distance) < key);
        }
        return limit - 1;
    }
}
