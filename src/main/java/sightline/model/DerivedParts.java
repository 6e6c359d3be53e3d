package sightline.model;

import java.util.Set;
import java.util.function.Supplier;
import sightline.storage.cache.PartStore;

/**
 * Stores what is derived from the events of one process in the index of its file.
 *
 * @param loadedKinds the kinds whose events the process has completely
 */
public record DerivedParts(PartStore store, Set<EventKind> loadedKinds) {
    /** For fewer events, building a part is faster than reading its file. */
    private static final int MIN_STORED_EVENTS = 10_000;

    <T> T findOrBuildPart(
            TracedProcess process, String name, Set<EventKind> inputs, Class<T> type, Supplier<T> builder) {
        boolean isStored = loadedKinds.containsAll(inputs)
                && inputs.stream()
                                .map(process.getEvents()::getTable)
                                .distinct()
                                .mapToLong(EventTable::size)
                                .sum()
                        >= MIN_STORED_EVENTS;
        return isStored ? store.findOrBuildPart(name + "-" + process.getPid(), type, builder) : builder.get();
    }
}
