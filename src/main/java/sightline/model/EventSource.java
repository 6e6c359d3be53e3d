package sightline.model;

import java.util.List;
import java.util.Set;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Provides the events of a recording, from its index or from memory. */
public interface EventSource {
    /** Loads at least {@code columnGroup} of the events of {@code kinds}, and indexes them first if necessary. */
    LoadedEvents loadEvents(Recording recording, Set<EventKind> kinds, ColumnGroup columnGroup, Progress progress);

    /** Returns true if the events of {@code kind} can most likely be loaded without reading the trace. */
    default boolean isIndexed(EventKind kind) {
        return true;
    }

    /** Verifies every page of the file. Throws {@link BadInputException} if it is corrupt. */
    default void checkIntegrity() {}

    /** The processes that have any of the events. As a source, it returns itself. */
    record LoadedEvents(List<TracedProcess> processes, List<AnomalyCounters.Count> anomalies) implements EventSource {
        @Override
        public LoadedEvents loadEvents(
                Recording recording, Set<EventKind> kinds, ColumnGroup columnGroup, Progress progress) {
            return this;
        }
    }
}
