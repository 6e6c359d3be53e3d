package sightline.analysis.correlation;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.model.TrackKey;

/** Finds the innermost event of a table around other events. It takes constant time while their times ascend. */
public final class EnclosingEventCursor {
    private final EventTable<?> events;
    private @Nullable TrackKey trackKey;
    private @Nullable Track track;
    private int nextRow;
    /** The start of the row before {@code nextRow}, and of that row. A start in between needs no search. */
    private long previousStartNs;

    private long nextStartNs;

    public EnclosingEventCursor(EventTable<?> events) {
        this.events = events;
    }

    /** Returns the row that contains {@code [startNs, endNs]} on {@code thread}, or {@link EventTable#NONE}. */
    public int findEnclosingRow(TrackKey thread, long startNs, long endNs) {
        if (!Objects.equals(thread, trackKey)) {
            trackKey = thread;
            track = events.findTrack(thread);
            nextStartNs = Long.MIN_VALUE;
        }
        if (track == null) {
            return EventTable.NONE;
        }
        if (startNs < previousStartNs || startNs >= nextStartNs) {
            nextRow = events.findFirstStartingAtOrAfter(track, startNs + 1, nextRow);
            previousStartNs = nextRow == track.from() ? Long.MIN_VALUE : events.getStartNs(nextRow - 1);
            nextStartNs = nextRow == track.to() ? Long.MAX_VALUE : events.getStartNs(nextRow);
        }
        return events.getNesting().findLastEndingAtOrAfter(track, nextRow, endNs);
    }
}
