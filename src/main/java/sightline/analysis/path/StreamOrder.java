package sightline.analysis.path;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import sightline.model.CorrelationIndex;
import sightline.model.CudaCall;
import sightline.model.CudaResources.StreamKind;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.util.BinarySearch;
import sightline.util.Lazy;
import sightline.util.TimeRange;

/**
 * The order of the GPU work of one process: within a stream, through events between streams, and through the legacy
 * default stream. Work is a row of the GPU table, or {@link EventTable#NONE}.
 */
final class StreamOrder {
    /** These bound the search through streams that only wait for events and record them, and have no work in between. */
    private static final int MAX_EVENT_DEPTH = 3;

    private static final int MAX_PENDING_WAITS = 32;

    /** With more streams, the search for competing work would dominate the time. */
    private static final int MAX_COMPETING_STREAMS = 128;

    private final EventTable<GpuOp> work;
    private final EventTable<CudaCall> calls;
    private final CorrelationIndex launches;
    private final TimeRange window;
    private final SyncRecords syncRecords;
    private final boolean[] isMigration;
    private final boolean[] isGraphLaunch;
    private final Long2ObjectMap<CudaStream> streamsById = new Long2ObjectOpenHashMap<>();
    /** One for each track. */
    private final List<ReverseCursor> cursors = new ArrayList<>();

    private final Lazy<LongColumn> rowsByEnd = new Lazy<>(this::sortByEnd);

    private final Lazy<ReverseCursor> endCursor = new Lazy<>(this::createEndCursor);
    private Track lastTrack = new Track(TrackKey.HostThread.NONE, 0, 0);

    private static final class CudaStream {
        /** Several, if a stream id is in several contexts. */
        private final List<ReverseCursor> cursors = new ArrayList<>();

        /** The streams whose earlier work this one waits for without being told. */
        private final List<CudaStream> implicitPredecessors = new ArrayList<>();

        private final PairSorter waitsByStart = new PairSorter();

        /** The calls of {@code cudaStreamWaitEvent}, by start. */
        private LongColumn eventWaits = LongColumn.EMPTY;
    }

    /** Only work that ends after the start of {@code window}, and is submitted before its end, can be asked for. */
    StreamOrder(TracedProcess process, TimeRange window, SyncRecords syncRecords) {
        this.window = window;
        this.syncRecords = syncRecords;
        work = process.getEvents().getGpuWork();
        calls = process.getEvents().getCudaCalls();
        launches = process.getCorrelationIndex();
        isMigration = work.matchDescriptors(GpuOp::isMigration);
        isGraphLaunch = calls.matchDescriptors(call -> call.name().contains("GraphLaunch"));
        Map<StreamKind, List<TrackKey.GpuStream>> keysByKind = new EnumMap<>(StreamKind.class);
        for (Track track : work.getTracks()) {
            TrackKey.GpuStream key = (TrackKey.GpuStream) track.key();
            cursors.add(ReverseCursor.forTrack(work, key));
            getStream(key.id()).cursors.add(cursors.getLast());
            keysByKind
                    .computeIfAbsent(
                            process.getInfo().cudaResources().getStreamKind(process.getPid(), key.id()),
                            _ -> new ArrayList<>())
                    .add(key);
        }
        for (TrackKey.GpuStream legacy : keysByKind.getOrDefault(StreamKind.LEGACY_DEFAULT, List.of())) {
            for (TrackKey.GpuStream blocking : keysByKind.getOrDefault(StreamKind.BLOCKING, List.of())) {
                if (legacy.device() == blocking.device()) {
                    getStream(legacy.id()).implicitPredecessors.add(getStream(blocking.id()));
                    getStream(blocking.id()).implicitPredecessors.add(getStream(legacy.id()));
                }
            }
        }
        calls.findRows(call -> call.name().contains("StreamWaitEvent"))
                .forEach(call -> getStream(syncRecords.findValue(call, EventColumn.STREAM))
                        .waitsByStart
                        .addPair(calls.getStartNs(call), call));
        streamsById.values().forEach(stream -> stream.eventWaits = stream.waitsByStart.buildSortedValues());
    }

    private CudaStream getStream(long id) {
        return streamsById.computeIfAbsent(id, _ -> new CudaStream());
    }

    /** Work without a launch call counts as submitted when it starts. */
    private long getSubmissionNs(int row) {
        int call = launches.getApiCallRow(row);
        return call == EventTable.NONE ? work.getStartNs(row) : calls.getStartNs(call);
    }

    private int selectLater(int row, int other) {
        return row == EventTable.NONE || (other != EventTable.NONE && work.getEndNs(other) > work.getEndNs(row))
                ? other
                : row;
    }

    /** Returns the work that ends last among all that {@code row} had to wait for. */
    int findPredecessor(int row) {
        if (row < lastTrack.from() || row >= lastTrack.to()) {
            lastTrack = work.getTrack(row);
        }
        CudaStream stream = getStream(((TrackKey.GpuStream) lastTrack.key()).id());
        int previous = row > lastTrack.from() ? row - 1 : EventTable.NONE;
        return streamsById.size() == 1
                ? previous
                : selectLater(
                        selectLater(
                                previous,
                                findOtherWork(stream, previous, getSubmissionNs(row), work.getStartNs(row), 0)),
                        findGraphNode(row));
    }

    /**
     * Returns work of another stream that occupied the GPU until {@code row} started at most {@code toleranceNs} later. A kernel
     * that fills the GPU delays other kernels, and a copy delays other copies.
     */
    int findCompetingWork(int row, long toleranceNs) {
        Track own = work.getTrack(row);
        long startNs = work.getStartNs(row);
        int latest = EventTable.NONE;
        for (int index = 0; index < cursors.size() && cursors.size() <= MAX_COMPETING_STREAMS; index++) {
            Track track = work.getTracks().get(index);
            int other = track.equals(own) ? EventTable.NONE : cursors.get(index).findLastBefore(startNs);
            if (((TrackKey.GpuStream) track.key()).device() == ((TrackKey.GpuStream) own.key()).device()
                    && other >= track.from()
                    && work.getEndNs(other) >= startNs - toleranceNs
                    && work.getDescriptor(other).isMemoryOp()
                            == work.getDescriptor(row).isMemoryOp()
                    && !isMigration[work.getDescriptorId(other)]) {
                latest = selectLater(latest, other);
            }
        }
        return latest;
    }

    /** The edges of a graph are not recorded, so a node follows the last one of its launch that ended before it. */
    private int findGraphNode(int row) {
        int call = launches.getApiCallRow(row);
        int latest = EventTable.NONE;
        for (int node : call != EventTable.NONE && isGraphLaunch[calls.getDescriptorId(call)]
                ? launches.getGpuOpRows(call)
                : IntList.of()) {
            latest = node != row && work.getEndNs(node) <= work.getStartNs(row) ? selectLater(latest, node) : latest;
        }
        return latest;
    }

    /** Returns the work that ends last among all that a stream had to finish at {@code submittedBeforeNs}. It started before {@code boundNs}. */
    int findAwaitedWork(long streamId, long submittedBeforeNs, long boundNs) {
        return findAwaitedWork(getStream(streamId), submittedBeforeNs, boundNs, 0);
    }

    private int findAwaitedWork(CudaStream stream, long submittedBeforeNs, long boundNs, int depth) {
        int own = findLastWork(stream, submittedBeforeNs, boundNs);
        return selectLater(own, findOtherWork(stream, own, submittedBeforeNs, boundNs, depth));
    }

    private int findLastWork(CudaStream stream, long submittedBeforeNs, long boundNs) {
        int latest = EventTable.NONE;
        for (ReverseCursor cursor : stream.cursors) {
            int row = cursor.findLastBefore(boundNs);
            while (cursor.containsRow(row) && getSubmissionNs(row) >= submittedBeforeNs) {
                row--;
            }
            latest = cursor.containsRow(row) ? selectLater(latest, row) : latest;
        }
        return latest;
    }

    /** Follows the events that {@code stream} was told to wait for after its work {@code own}, and the implicit dependencies. */
    private int findOtherWork(CudaStream stream, int own, long submittedBeforeNs, long boundNs, int depth) {
        int latest = EventTable.NONE;
        for (CudaStream other : stream.implicitPredecessors) {
            latest = selectLater(latest, findLastWork(other, submittedBeforeNs, boundNs));
        }
        LongColumn waits = stream.eventWaits;
        if (waits.isEmpty() || depth == MAX_EVENT_DEPTH) {
            return latest;
        }
        long sinceNs = own == EventTable.NONE ? Long.MIN_VALUE : getSubmissionNs(own);
        int next = BinarySearch.findFirst(
                0, waits.size(), index -> calls.getStartNs(waits.getInt(index)) >= submittedBeforeNs);
        for (int index = next - 1;
                index >= Math.max(0, next - MAX_PENDING_WAITS) && calls.getStartNs(waits.getInt(index)) > sinceNs;
                index--) {
            SyncRecords.StreamPosition record = syncRecords.findRecord(waits.getInt(index));
            if (record != null) {
                latest = selectLater(
                        latest, findAwaitedWork(getStream(record.streamId()), record.timeNs(), boundNs, depth + 1));
            }
        }
        return latest;
    }

    private LongColumn sortByEnd() {
        PairSorter rows = new PairSorter();
        work.getTracks().stream()
                .flatMapToInt(track -> IntStream.concat(
                        IntStream.of(work.getNesting().findRowsOpenAt(track, window.fromNs())),
                        IntStream.range(
                                work.findFirstStartingAtOrAfter(track, window.fromNs()),
                                BinarySearch.findFirst(
                                        work.findFirstStartingAtOrAfter(track, window.toNs()),
                                        track.to(),
                                        row -> getSubmissionNs(row) >= window.toNs()))))
                .filter(row -> !isMigration[work.getDescriptorId(row)])
                .forEach(row -> rows.addPair(work.getEndNs(row), row));
        return rows.buildSortedValues();
    }

    private ReverseCursor createEndCursor() {
        LongColumn rows = rowsByEnd.get();
        return new ReverseCursor(index -> work.getEndNs(rows.getInt(index)), 0, rows.size());
    }

    /** Returns the work of any stream that was submitted before {@code times} and ends during it, from the latest. */
    IntStream streamWorkEndingIn(TimeRange times) {
        LongColumn rows = rowsByEnd.get();
        int last = endCursor.get().findLastBefore(times.toNs() + 1);
        // Most calls that can wait find the GPU idle.
        if (last < 0 || work.getEndNs(rows.getInt(last)) <= times.fromNs()) {
            return IntStream.empty();
        }
        return IntStream.iterate(last, index -> index >= 0, index -> index - 1)
                .map(rows::getInt)
                .takeWhile(row -> work.getEndNs(row) > times.fromNs())
                .filter(row -> getSubmissionNs(row) < times.fromNs());
    }
}
