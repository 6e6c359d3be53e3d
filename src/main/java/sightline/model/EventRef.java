package sightline.model;

import java.util.Optional;
import sightline.util.TimeRange;

/** A reference to one event of a loaded process. */
public record EventRef(TracedProcess process, EventTable<?> table, int row) {
    public EventDescriptor getDescriptor() {
        return table.getDescriptor(row);
    }

    public TrackKey getTrackKey() {
        return table.getTrack(row).key();
    }

    public TimeRange getTimeRange() {
        return new TimeRange(table.getStartNs(row), table.getEndNs(row));
    }

    /** Returns empty if {@code row} is {@link EventTable#NONE}. */
    public static Optional<EventRef> createIfPresent(TracedProcess process, EventTable<?> table, int row) {
        return row == EventTable.NONE ? Optional.empty() : Optional.of(new EventRef(process, table, row));
    }
}
