package sightline.analysis.correlation;

import it.unimi.dsi.fastutil.ints.IntIterator;
import it.unimi.dsi.fastutil.ints.IntIterators;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.util.TimeRange;

/** Merges the NVTX ranges, outermost directives, MPI calls and launches of a thread into one sequence. */
public final class ThreadEventMerger {
    /** What an event of the sequence is. Of events with equal starts, the earlier constant comes first. */
    public enum Source {
        RANGE,
        MPI_CALL,
        DIRECTIVE,
        LAUNCH
    }

    public interface Visitor {
        /** A launch has the row of its GPU work, and the start of its call. */
        void visitEvent(Source source, int row, long startNs);
    }

    private final ScopedProcess scoped;
    private final LaunchedWork launched;
    private final Set<Source> sources;
    private final EventTable<?>[] tables;

    public ThreadEventMerger(ScopedProcess scoped, LaunchedWork launched, Set<Source> sources) {
        this.scoped = scoped;
        this.launched = launched;
        this.sources = sources;
        tables = Stream.of(Source.values())
                .map(source -> source == Source.LAUNCH ? scoped.getEvents().getGpuWork() : getHostTable(source))
                .toArray(EventTable<?>[]::new);
    }

    /** Returns the table of the rows of {@code source}. */
    public EventTable<?> getTable(Source source) {
        return tables[source.ordinal()];
    }

    private EventTable<?> getHostTable(Source source) {
        return scoped.getEvents()
                .getTable(
                        switch (source) {
                            case RANGE -> EventKind.NVTX;
                            case MPI_CALL -> EventKind.MPI;
                            case DIRECTIVE -> EventKind.OPENACC;
                            case LAUNCH -> EventKind.CUDA_CALLS;
                        });
    }

    /** Returns the threads that have events, in descending order of their number. */
    public List<TrackKey> findThreads() {
        return sources.stream()
                .flatMap(source -> getHostTable(source).getTracks().stream())
                .collect(Collectors.groupingBy(Track::key, Collectors.summingLong(Track::size)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<TrackKey, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry::getKey, TrackKey.ORDER))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Visits, in the order of their starts, the launches and all events that overlap them or the times in scope. */
    public void forEachEvent(TrackKey thread, Visitor visitor) {
        Cursor launches = new LaunchCursor(thread);
        TimeRange inScope = scoped.getTimesInScope().findTimeSpan().orElse(new TimeRange(0, 0));
        TimeRange bounds = new TimeRange(Math.min(inScope.fromNs(), launches.startNs), inScope.toNs());
        Cursor[] cursors = sources.stream()
                .sorted()
                .map(source -> source == Source.LAUNCH ? launches : new TableCursor(source, thread, bounds))
                .toArray(Cursor[]::new);
        while (true) {
            Cursor next = cursors[0];
            for (Cursor cursor : cursors) {
                next = cursor.startNs < next.startNs ? cursor : next;
            }
            if (next.startNs == Long.MAX_VALUE) {
                return;
            }
            scoped.checkCanceled();
            visitor.visitEvent(next.source, next.row, next.startNs);
            next.moveToNext();
        }
    }

    private abstract static class Cursor {
        final Source source;
        int row;

        /** {@code Long.MAX_VALUE} behind the last event. */
        long startNs;

        Cursor(Source source) {
            this.source = source;
        }

        abstract void moveToNext();
    }

    private final class TableCursor extends Cursor {
        private final EventTable<?> table;
        private final IntIterator openRows;
        private final int to;
        private int nextRow;

        TableCursor(Source source, TrackKey thread, TimeRange bounds) {
            super(source);
            table = getHostTable(source);
            Track track = Objects.requireNonNullElse(table.findTrack(thread), new Track(thread, 0, 0));
            openRows = IntIterators.wrap(table.getNesting().findRowsOpenAt(track, bounds.fromNs()));
            nextRow = table.findFirstStartingAtOrAfter(track, bounds.fromNs());
            to = table.findFirstStartingAtOrAfter(track, bounds.toNs());
            moveToNext();
        }

        @Override
        void moveToNext() {
            do {
                row = openRows.hasNext() ? openRows.nextInt() : nextRow < to ? nextRow++ : EventTable.NONE;
            } while (source == Source.DIRECTIVE
                    && row != EventTable.NONE
                    && table.getNesting().getParent(row) != EventTable.NONE);
            startNs = row == EventTable.NONE ? Long.MAX_VALUE : table.getStartNs(row);
        }
    }

    private final class LaunchCursor extends Cursor {
        private final EventTable<?> calls = getHostTable(Source.LAUNCH);
        private final int to;
        private int position;

        LaunchCursor(TrackKey thread) {
            super(Source.LAUNCH);
            Track track = Objects.requireNonNullElse(calls.findTrack(thread), new Track(thread, 0, 0));
            position = launched.findFirstPosition(track.from());
            to = launched.findFirstPosition(track.to());
            moveToNext();
        }

        @Override
        void moveToNext() {
            if (position == to) {
                startNs = Long.MAX_VALUE;
            } else {
                row = launched.getWorkRow(position);
                startNs = calls.getStartNs(launched.getCallRow(position++));
            }
        }
    }
}
