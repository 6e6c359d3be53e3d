package sightline.timeline.rows;

import java.util.Optional;
import sightline.model.EventRef;
import sightline.timeline.lanes.Lane;

/** The position of an event: its row, the index of its lane, and its index in that lane. */
public record LanePosition(TimelineRow row, int lane, int index) {
    /** Returns the event at {@code offset} from this one in the same lane. */
    public Optional<EventRef> findNeighbor(int offset) {
        Lane events = row.getStrips().get(lane).getFirst();
        int other = index + offset;
        return other >= 0 && other < events.size() ? Optional.of(events.getEvent(other)) : Optional.empty();
    }
}
