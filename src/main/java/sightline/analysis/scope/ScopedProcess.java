package sightline.analysis.scope;

import it.unimi.dsi.fastutil.ints.AbstractIntList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.Progress;
import sightline.util.TimeRange;

/**
 * A process as a scope sees it. Its tables are whole, so that nesting and links hold; this class says which events
 * count, and for how long.
 */
public final class ScopedProcess {

    private final TracedProcess process;
    private final Scope scope;
    private final Progress progress;
    private final TimeRange window;
    private final IntervalSet ranges;
    private final IntervalSet times;
    private final int sliceIndex;
    private final int sliceCount;

    public interface Visitor {
        void visitEvent(int row, long durationNs);
    }

    /** Also receives the columns that most loops need, which are decoded in batches. The times are not clipped. */
    public interface IntervalVisitor {
        void visitEvent(int row, int descriptorId, long startNs, long endNs, long durationNs);
    }

    /** {@code scope} must be resolved: see {@code AnalysisCache.resolveScope}. */
    public ScopedProcess(TracedProcess process, Scope scope, Progress progress) {
        this(
                process,
                scope,
                progress,
                findNamedRanges(process, scope).intersect(scope.steps().range().getTimes(process)),
                0,
                1);
    }

    private ScopedProcess(
            TracedProcess process, Scope scope, Progress progress, IntervalSet ranges, int sliceIndex, int sliceCount) {
        this.sliceIndex = sliceIndex;
        this.sliceCount = sliceCount;
        this.process = process;
        this.scope = scope;
        this.progress = progress;
        this.ranges = ranges;
        window = scope.timeRange();
        times = IntervalSet.fromRange(window).intersect(ranges);
    }

    private static IntervalSet findNamedRanges(TracedProcess process, Scope scope) {
        if (scope.nvtxName().isEmpty()) {
            return IntervalSet.UNBOUNDED;
        }
        EventTable<NvtxRange> nvtx = process.getEvents().getNvtxRanges();
        IntervalSet.Builder ranges = new IntervalSet.Builder();
        nvtx.findRows(scope::matchesNvtxRange)
                .forEach(row -> ranges.addInterval(nvtx.getStartNs(row), nvtx.getEndNs(row)));
        return ranges.build();
    }

    /** Returns a view with the intersection of the scope's time range and {@code range}. */
    public ScopedProcess restrictTo(TimeRange range) {
        return new ScopedProcess(
                process, scope.withTime(scope.timeRange().intersect(range)), progress, ranges, sliceIndex, sliceCount);
    }

    /** Returns a view of the host events inside {@code hostTimes}, and of the GPU work that was launched there. */
    public ScopedProcess restrictTo(IntervalSet hostTimes) {
        return new ScopedProcess(process, scope, progress, ranges.intersect(hostTimes), sliceIndex, sliceCount);
    }

    /** Returns a view of all events in the window. */
    public ScopedProcess withoutRanges() {
        return withScope(scope.withNvtx("").withStepRange(StepRange.ALL));
    }

    /** Returns true if only some NVTX ranges or steps are in scope. GPU work then counts by the time of its launch. */
    public boolean hasRanges() {
        return ranges.getLengthNs() != IntervalSet.UNBOUNDED.getLengthNs();
    }

    /** Returns a view in which NVTX names that differ only in a counter are equal. */
    public ScopedProcess withCountersFolded() {
        return new ScopedProcess(process, scope.withFoldCounters(true), progress, ranges, sliceIndex, sliceCount);
    }

    /** Returns views whose {@link #forEachEvent} visit consecutive parts of each table. An event and those inside it are in one part. */
    public List<ScopedProcess> splitIntoSlices(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> new ScopedProcess(process, scope, progress, ranges, index, count))
                .toList();
    }

    /** Returns a view of all events with another scope. */
    public ScopedProcess withScope(Scope otherScope) {
        return new ScopedProcess(process, otherScope, progress);
    }

    /** Returns a view of other events with the same scope, and with the NVTX ranges that it has selected. */
    public ScopedProcess withEvents(ProcessEvents events) {
        return new ScopedProcess(process.withEvents(events), scope, progress, ranges, sliceIndex, sliceCount);
    }

    /** Returns the rows of {@code track} that are in scope. Without {@link #hasRanges}, that takes logarithmic time. */
    public IntList findRows(EventTable<?> table, Track track) {
        if (hasRanges()) {
            LongColumnBuilder rows = new LongColumnBuilder();
            forEachEvent(table, track, (row, _) -> rows.add(row));
            return rows.build().asIntList();
        }
        int[] openRows = table.getNesting().findRowsOpenAt(track, window.fromNs());
        int from = table.findFirstStartingAtOrAfter(track, window.fromNs());
        int count = table.findFirstStartingAtOrAfter(track, window.toNs()) - from;
        return new AbstractIntList() {
            @Override
            public int getInt(int index) {
                return index < openRows.length ? openRows[index] : from + index - openRows.length;
            }

            @Override
            public int size() {
                return openRows.length + count;
            }
        };
    }

    /** Returns the rows in scope whose descriptor passes {@code filter}. */
    public <L extends EventDescriptor> LongColumn findRows(EventTable<L> table, Predicate<? super L> filter) {
        LongColumnBuilder rows = new LongColumnBuilder();
        table.findMatchingDescriptors(filter)
                .ifPresent(matches -> forEachMatch(table, matches, (row, _, _, _, _) -> rows.add(row)));
        return rows.build();
    }

    /** Returns the start of an event, or that of the window if it is later. */
    public long getScopedStartNs(EventTable<?> table, int row) {
        return Math.max(window.fromNs(), table.getStartNs(row));
    }

    public long countRowsInWindow(EventTable<?> table) {
        return table.getTracks().stream()
                .mapToLong(track -> table.findFirstStartingAtOrAfter(track, window.toNs())
                        - table.findFirstStartingAtOrAfter(track, window.fromNs()))
                .sum();
    }

    public TracedProcess getProcess() {
        return process;
    }

    public ProcessEvents getEvents() {
        return process.getEvents();
    }

    public Scope getScope() {
        return scope;
    }

    /** Returns the scope's time range, to which GPU work is clipped. */
    public TimeRange getWindow() {
        return window;
    }

    /**
     * Returns the window, intersected with the selected NVTX ranges or steps if there are any. Host events are clipped to it.
     */
    public IntervalSet getTimesInScope() {
        return times;
    }

    /** Returns the length of the part of a host interval that is in scope. */
    public long clipToScope(long startNs, long endNs) {
        return hasRanges() ? times.getOverlapNs(startNs, endNs) : clipToWindow(startNs, endNs);
    }

    public void checkCanceled() {
        progress.checkCanceled();
    }

    /** Returns the length of the part of a GPU interval that is in the window. */
    public long clipToWindow(long startNs, long endNs) {
        return Math.max(0, Math.min(endNs, window.toNs()) - Math.max(startNs, window.fromNs()));
    }

    /** Returns the clipped duration of an event, or -1 if it is out of scope. */
    public long getScopedDurationNs(EventTable<?> table, int row) {
        return createDurationFunction(table).applyAsLong(row);
    }

    /** Returns {@link #getScopedDurationNs} as a function of one thread, which is faster for rows in the order of time. */
    public IntToLongFunction createDurationFunction(EventTable<?> table) {
        boolean byLaunch = table == getEvents().getGpuWork() && hasRanges();
        IntervalCursor rangeCursor = new IntervalCursor(ranges);
        IntervalCursor timeCursor = new IntervalCursor(times);
        return row -> {
            long startNs = table.getStartNs(row);
            long endNs = table.getEndNs(row);
            int call = byLaunch ? process.getCorrelationIndex().getApiCallRow(row) : EventTable.NONE;
            if (call != EventTable.NONE) {
                long clipped = clipToWindow(startNs, endNs);
                boolean inWindow = clipped > 0 || (startNs >= window.fromNs() && startNs < window.toNs());
                return inWindow
                                && rangeCursor.contains(
                                        getEvents().getCudaCalls().getStartNs(call))
                        ? clipped
                        : -1;
            }
            long clipped = timeCursor.getOverlapNs(startNs, endNs);
            return clipped > 0 || timeCursor.contains(startNs) ? clipped : -1;
        };
    }

    /** Visits the events in scope in row order. The cost is linear in the number of events in the window. */
    public void forEachEvent(EventTable<?> table, Visitor visitor) {
        table.getTracks().forEach(track -> forEachEvent(table, track, visitor));
    }

    public void forEachEvent(EventTable<?> table, Track track, Visitor visitor) {
        forEachBatch(table, track, null, batch -> batch.forEachEvent(visitor));
    }

    public void forEachInterval(EventTable<?> table, IntervalVisitor visitor) {
        table.getTracks().forEach(track -> forEachBatch(table, track, null, batch -> batch.forEachInterval(visitor)));
    }

    /** Visits the events whose descriptor id is true in {@code matches}. */
    public void forEachMatch(EventTable<?> table, boolean[] matches, IntervalVisitor visitor) {
        table.getTracks().forEach(track -> forEachMatch(table, track, matches, visitor));
    }

    public void forEachMatch(EventTable<?> table, Track track, boolean[] matches, IntervalVisitor visitor) {
        forEachBatch(table, track, matches, batch -> batch.forEachInterval(visitor));
    }

    /** Passes the events in scope in row order, for the hottest loops. If {@code matches} is null, all descriptors match. */
    public void forEachBatch(
            EventTable<?> table, Track track, boolean @Nullable [] matches, Consumer<EventBatch> consumer) {

        int sliceFrom = findSliceStart(table, track, sliceIndex);
        int sliceTo = findSliceStart(table, track, sliceIndex + 1);
        TimeRange bounds = table == getEvents().getGpuWork()
                ? window
                : times.findTimeSpan().orElse(window);
        int from = Math.max(sliceFrom, table.findFirstStartingAtOrAfter(track, bounds.fromNs()));
        int to = Math.min(sliceTo, table.findFirstStartingAtOrAfter(track, bounds.toNs()));
        EventBatch batch = new EventBatch(table, to - from);
        IntToLongFunction durationByRow = createDurationFunction(table);
        for (int open : table.getNesting().findRowsOpenAt(track, bounds.fromNs())) {
            if (open >= sliceFrom && open < sliceTo) {
                batch.readRows(open, 1, matches, window.toNs());
                batch.clipDurations(durationByRow);
                consumer.accept(batch);
            }
        }
        for (int first = from; first < to; first += EventBatch.CAPACITY) {
            progress.checkCanceled();
            batch.readRows(first, Math.min(EventBatch.CAPACITY, to - first), matches, window.toNs());
            if (hasRanges()) {
                batch.clipDurations(durationByRow);
            }
            consumer.accept(batch);
        }
    }

    /** Returns the first row of a slice in {@code track}: an equal share of the table, moved back until no event is open there. */
    private int findSliceStart(EventTable<?> table, Track track, int slice) {
        int row = Math.clamp((long) table.size() * slice / sliceCount, track.from(), track.to());
        while (row > track.from() && row < track.to()) {
            long startNs = table.getStartNs(row);
            int[] open = table.getNesting().findRowsOpenAt(track, startNs);
            if (open.length == 0) {
                return table.findFirstStartingAtOrAfter(track, startNs);
            }
            row = open[0];
        }
        return row;
    }

    /** Returns the union of the in-scope intervals of the events that match {@code filter}. */
    public <L extends EventDescriptor> IntervalSet findBusyIntervals(EventTable<L> table, Predicate<? super L> filter) {
        return findBusyIntervals(table, table.getTracks(), filter);
    }

    public <L extends EventDescriptor> IntervalSet findBusyIntervals(
            EventTable<L> table, List<Track> tracks, Predicate<? super L> filter) {
        IntervalSet.Builder open = new IntervalSet.Builder();
        table.findMatchingDescriptors(filter)
                .ifPresent(matches -> tracks.forEach(track -> {
                    IntervalSet.Builder onTrack = new IntervalSet.Builder();
                    forEachBatch(table, track, matches, batch -> {
                        for (int index = 0; index < batch.size(); index++) {
                            onTrack.addInterval(
                                    Math.max(batch.getStartNs(index), window.fromNs()),
                                    Math.min(batch.getEndNs(index), window.toNs()));
                        }
                    });
                    open.addAll(onTrack.build());
                }));
        return !hasRanges() || table == getEvents().getGpuWork()
                ? open.build()
                : open.build().intersect(times);
    }
}
