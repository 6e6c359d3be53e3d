package sightline.model;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * The stored form of an {@link EventTable}, with the file's timestamps.
 *
 * @param unfinished 1 for an event that was open when the recording stopped
 * @param parentDistances how many rows earlier the innermost enclosing event is, or 0 if there is none
 * @param partialOverlapCount the number of events that start inside another and end after it
 * @param tracks cover all rows in order, and none is empty
 */
public record EventColumns(
        LongColumn starts,
        LongColumn ends,
        LongColumn descriptorIds,
        LongColumn unfinished,
        LongColumn parentDistances,
        int partialOverlapCount,
        List<Track> tracks,
        Map<EventColumn, LongColumn> fields) {
    public static final EventColumns EMPTY = new Builder().build(Map.of());

    /** Returns the values of each field at {@code rows}. */
    public static Map<EventColumn, LongColumn> selectFields(Map<EventColumn, LongColumn> fields, LongColumn rows) {
        Map<EventColumn, LongColumn> selected = new EnumMap<>(EventColumn.class);
        fields.forEach((field, values) ->
                selected.put(field, LongColumn.fromFunction(rows.size(), index -> values.get(rows.getInt(index)))));
        return selected;
    }

    /** Takes the events track by track, sorted by start and then by descending end, and derives their nesting. */
    public static final class Builder {
        private final LongColumnBuilder starts = new LongColumnBuilder();
        private final LongColumnBuilder ends = new LongColumnBuilder();
        private final LongColumnBuilder descriptorIds = new LongColumnBuilder();
        private final LongColumnBuilder unfinished = new LongColumnBuilder();
        private final LongColumnBuilder parentDistances = new LongColumnBuilder();
        private final List<Track> tracks = new ArrayList<>();
        private final IntArrayList openRows = new IntArrayList();
        private final LongArrayList openEnds = new LongArrayList();
        private int partialOverlapCount;

        public void addEvent(long startNs, long endNs, int descriptorId, boolean isUnfinished) {
            int row = starts.size();
            boolean overlaps = false;
            while (!openRows.isEmpty() && openEnds.topLong() < endNs) {
                overlaps |= openEnds.popLong() > startNs;
                openRows.popInt();
            }
            partialOverlapCount += overlaps ? 1 : 0;
            parentDistances.add(openRows.isEmpty() ? 0 : row - openRows.topInt());
            if (endNs > startNs) {
                openRows.push(row);
                openEnds.push(endNs);
            }
            starts.add(startNs);
            ends.add(endNs);
            descriptorIds.add(descriptorId);
            unfinished.add(isUnfinished ? 1 : 0);
        }

        /** Assigns the events since the previous track to {@code key}. */
        public void finishTrack(TrackKey key) {
            tracks.add(new Track(key, tracks.isEmpty() ? 0 : tracks.getLast().to(), starts.size()));
            openRows.clear();
            openEnds.clear();
        }

        public EventColumns build(Map<EventColumn, LongColumn> fields) {
            return new EventColumns(
                    starts.build(),
                    ends.build(),
                    descriptorIds.build(),
                    unfinished.build(),
                    parentDistances.build(),
                    partialOverlapCount,
                    List.copyOf(tracks),
                    fields);
        }
    }
}
