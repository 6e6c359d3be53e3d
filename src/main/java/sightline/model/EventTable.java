package sightline.model;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;
import sightline.util.BinarySearch;
import sightline.util.TimeRange;

/**
 * The events of one kind in one process, as columns. An event is a row index, and rows are grouped into {@link Track}s.
 * The columns hold the file's timestamps; the accessors add the clock offset, and so return times on the run's clock.
 */
public final class EventTable<L extends EventDescriptor> {
    /** The result of a search that finds no row. */
    public static final int NONE = -1;

    private final EventColumns columns;
    private final LongColumn starts;
    private final LongColumn ends;
    private final LongColumn descriptorIds;
    private final List<L> descriptors;
    private final List<Track> tracks;
    private final @Nullable LongColumn[] fields = new LongColumn[EventColumn.values().length];
    private final long clockOffsetNs;
    private final Map<TrackKey, Track> tracksByKey = new HashMap<>();
    private final NestingIndex nesting;

    public EventTable(EventColumns columns, List<L> descriptors) {
        this(columns, descriptors, 0);
    }

    private EventTable(EventColumns columns, List<L> descriptors, long clockOffsetNs) {
        this.columns = columns;
        this.descriptors = descriptors;
        this.clockOffsetNs = clockOffsetNs;
        starts = columns.starts();
        ends = columns.ends();
        descriptorIds = columns.descriptorIds();
        tracks = columns.tracks();
        columns.fields().forEach((field, column) -> fields[field.ordinal()] = column);
        tracks.forEach(track -> tracksByKey.put(track.key(), track));
        nesting = new NestingIndex(this, columns.parentDistances());
    }

    /** Returns a view of the same columns with {@code offsetNs} in place of the current offset. */
    public EventTable<L> withClockOffset(long offsetNs) {
        return offsetNs == clockOffsetNs ? this : new EventTable<>(columns, descriptors, offsetNs);
    }

    public EventTable<L> shiftBy(long shiftNs) {
        return withClockOffset(clockOffsetNs + shiftNs);
    }

    public static <L extends EventDescriptor> EventTable<L> createEmpty() {
        return new EventTable<>(EventColumns.EMPTY, List.of());
    }

    public int size() {
        return starts.size();
    }

    public boolean isEmpty() {
        return starts.isEmpty();
    }

    public long getStartNs(int row) {
        return starts.get(row) + clockOffsetNs;
    }

    public long getEndNs(int row) {
        return ends.get(row) + clockOffsetNs;
    }

    public long getDurationNs(int row) {
        return ends.get(row) - starts.get(row);
    }

    /** Copies the columns of {@code count} rows, faster than single reads. */
    public void copyRows(int from, int count, long[] ids, long[] startsNs, long[] endsNs) {
        descriptorIds.copyValues(from, count, ids, 0);
        starts.copyValues(from, count, startsNs, clockOffsetNs);
        ends.copyValues(from, count, endsNs, clockOffsetNs);
    }

    /** Returns true if the event was open when the recording stopped. Its end is then the end of the recording. */
    public boolean isUnfinished(int row) {
        return columns.unfinished().get(row) != 0;
    }

    /** Returns an index into {@link #getDescriptors}, for lookup arrays that are computed once per descriptor. */
    public int getDescriptorId(int row) {
        return descriptorIds.getInt(row);
    }

    public L getDescriptor(int row) {
        return descriptors.get(descriptorIds.getInt(row));
    }

    /** The list decodes its elements on access, and can have millions. */
    public List<L> getDescriptors() {
        return descriptors;
    }

    /** Returns {@link EventColumn#ABSENT} if the value is not in the trace. */
    public long getValue(EventColumn field, int row) {
        LongColumn column = fields[field.ordinal()];
        return column == null ? EventColumn.ABSENT : column.get(row);
    }

    /** Returns 0 if the event has no size. */
    public long getBytes(int row) {
        return Math.max(0, getValue(EventColumn.BYTES, row));
    }

    public boolean hasSize(int row) {
        return getValue(EventColumn.BYTES, row) >= 0;
    }

    public List<Track> getTracks() {
        return tracks;
    }

    public @Nullable Track findTrack(TrackKey trackKey) {
        return tracksByKey.get(trackKey);
    }

    public Track getTrack(int row) {
        return tracks.get(BinarySearch.findFirst(
                0, tracks.size(), index -> tracks.get(index).to() > row));
    }

    /** Returns the end of {@code track} if there is no such row. */
    public int findFirstStartingAtOrAfter(Track track, long timeNs) {
        return starts.findFirstAtLeast(track.from(), track.to(), timeNs - clockOffsetNs);
    }

    /** Equals {@link #findFirstStartingAtOrAfter}, and is faster if the result is shortly after the row {@code hint}. */
    public int findFirstStartingAtOrAfter(Track track, long timeNs, int hint) {
        return hint > track.from() && hint <= track.to() && getStartNs(hint - 1) < timeNs
                ? starts.findFirstAtLeastNear(hint, track.to(), timeNs - clockOffsetNs)
                : findFirstStartingAtOrAfter(track, timeNs);
    }

    /** Returns the same events with other descriptors. */
    public EventTable<L> withDescriptors(LongColumn newIds, List<L> newDescriptors) {
        return new EventTable<>(
                new EventColumns(
                        starts,
                        ends,
                        newIds,
                        columns.unfinished(),
                        columns.parentDistances(),
                        columns.partialOverlapCount(),
                        tracks,
                        columns.fields()),
                newDescriptors,
                clockOffsetNs);
    }

    /** Returns a copy with only the ascending {@code rows}. */
    public EventTable<L> selectRows(LongColumn rows) {
        EventColumns.Builder selected = new EventColumns.Builder();
        for (Track track : tracks) {
            int from = rows.findFirstAtLeast(0, rows.size(), track.from());
            int to = rows.findFirstAtLeast(from, rows.size(), track.to());
            for (int index = from; index < to; index++) {
                int row = rows.getInt(index);
                selected.addEvent(starts.get(row), ends.get(row), getDescriptorId(row), isUnfinished(row));
            }
            if (to > from) {
                selected.finishTrack(track.key());
            }
        }
        return new EventTable<>(
                selected.build(EventColumns.selectFields(columns.fields(), rows)), descriptors, clockOffsetNs);
    }

    public NestingIndex getNesting() {
        return nesting;
    }

    /** Returns the range from the first start to the last end, or empty if there are no events. */
    public Optional<TimeRange> findTimeSpan() {
        return tracks.stream().map(this::getTimeSpan).reduce(TimeRange::spanWith);
    }

    public TimeRange getTimeSpan(Track track) {
        long lastEndNs = getEndNs(track.to() - 1);
        return new TimeRange(
                getStartNs(track.from()),
                Arrays.stream(getNesting().findRowsOpenAt(track, lastEndNs))
                        .mapToLong(this::getEndNs)
                        .reduce(lastEndNs, Math::max));
    }

    /** Evaluates {@code filter} once for each descriptor. The result is indexed by {@link #getDescriptorId}. */
    public boolean[] matchDescriptors(Predicate<? super L> filter) {
        boolean[] matches = new boolean[descriptors.size()];
        for (int id = 0; id < matches.length; id++) {
            matches[id] = filter.test(descriptors.get(id));
        }
        return matches;
    }

    /** Like {@link #matchDescriptors}, but returns empty if none matches, so that the caller can skip the rows. */
    public Optional<boolean[]> findMatchingDescriptors(Predicate<? super L> filter) {
        return Optional.of(matchDescriptors(filter))
                .filter(matches -> IntStream.range(0, matches.length).anyMatch(id -> matches[id]));
    }

    public IntStream findRows(Predicate<? super L> filter) {
        return findMatchingDescriptors(filter)
                .map(matches -> IntStream.range(0, size()).filter(row -> matches[descriptorIds.getInt(row)]))
                .orElseGet(IntStream::empty);
    }
}
