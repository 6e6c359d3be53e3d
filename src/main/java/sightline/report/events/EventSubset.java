package sightline.report.events;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;

/**
 * Some of the events of a run, such as those of a timeline row or of a summary row.
 *
 * @param trackFilter tests a track of a table
 * @param descriptorFilter if empty, all events of those tracks belong to the subset
 */
public record EventSubset(
        String title,
        BiPredicate<EventTable<?>, TrackKey> trackFilter,
        Optional<Predicate<EventDescriptor>> descriptorFilter) {
    public static final EventSubset ALL = new EventSubset("", (_, _) -> true, Optional.empty());

    public static EventSubset fromDescriptors(String title, Predicate<EventDescriptor> filter) {
        return new EventSubset(title, ALL.trackFilter, Optional.of(filter));
    }

    /** Passes the rows in scope of each track. */
    void forEachTrack(ScopedProcess scoped, EventTable<?> table, BiConsumer<Track, IntList> consumer) {
        Optional<LongColumn> matches = descriptorFilter.map(filter -> scoped.findRows(table, filter));
        for (Track track : table.getTracks()) {
            if (trackFilter.test(table, track.key())) {
                consumer.accept(
                        track,
                        matches.map(rows -> rows.asIntList()
                                        .subList(
                                                rows.findFirstAtLeast(0, rows.size(), track.from()),
                                                rows.findFirstAtLeast(0, rows.size(), track.to())))
                                .orElseGet(() -> scoped.findRows(table, track)));
            }
        }
    }
}
