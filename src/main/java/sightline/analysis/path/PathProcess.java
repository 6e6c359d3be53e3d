package sightline.analysis.path;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import sightline.analysis.gpu.NcclMatching;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.NvtxRange;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.util.Lazy;
import sightline.util.TimeRange;

/** A process as the {@link PathTracer} walks it. It builds each index when the path first needs it. */
final class PathProcess {
    private static final List<EventKind> HOST_KINDS =
            List.of(EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.MPI, EventKind.NVTX);

    final ScopedProcess scoped;
    final EventTable<GpuOp> work;
    final EventTable<CudaCall> calls;
    final EventTable<MpiCall> mpiCalls;
    final ProcessPath.Builder path = new ProcessPath.Builder();
    final Lazy<StreamOrder> streams;
    final Lazy<CudaWaits> cudaWaits;
    final Lazy<MpiWaits> mpiWaits;
    final Lazy<Int2ObjectMap<NcclMatching.Wait>> ncclWaits;
    final boolean[] isNccl;
    private final Map<TrackKey, PathThread> threads = new TreeMap<>(TrackKey.ORDER);
    private final PathThread mainThread;
    private PathThread lastCallThread;

    /** One thread. Its events are from {@code firstNs} to {@code lastNs}. */
    final class PathThread {
        final TrackKey key;
        final ReverseCursor callCursor;
        final ReverseCursor mpiCursor;
        final ProcessPath.ReverseIntervals times;
        final long firstNs;
        final long lastNs;
        private final long eventCount;

        PathThread(TrackKey key) {
            this.key = key;
            callCursor = ReverseCursor.forTrack(calls, key);
            mpiCursor = ReverseCursor.forTrack(mpiCalls, key);
            times = path.getThreadTimes(key);
            long count = 0;
            TimeRange span = new TimeRange(TimeRange.MAX_TIME_NS, -TimeRange.MAX_TIME_NS);
            for (EventKind kind : HOST_KINDS) {
                Track track = scoped.getEvents().getTable(kind).findTrack(key);
                if (track != null) {
                    count += track.size();
                    span = span.spanWith(scoped.getEvents().getTable(kind).getTimeSpan(track));
                }
            }
            eventCount = count;
            firstNs = span.fromNs();
            lastNs = span.toNs();
        }

        PathProcess getProcess() {
            return PathProcess.this;
        }
    }

    PathProcess(ScopedProcess scoped, MpiJob job, NcclMatching nccl, IntPredicate tracedRanks) {
        this.scoped = scoped;
        TracedProcess process = scoped.getProcess();
        work = scoped.getEvents().getGpuWork();
        calls = scoped.getEvents().getCudaCalls();
        mpiCalls = scoped.getEvents().getMpiCalls();
        isNccl = work.matchDescriptors(GpuOp::isNccl);
        Lazy<SyncRecords> syncRecords = new Lazy<>(() -> new SyncRecords(scoped.getEvents()));
        streams = new Lazy<>(() -> new StreamOrder(process, scoped.getWindow(), syncRecords.get()));
        cudaWaits = new Lazy<>(() -> new CudaWaits(process, syncRecords.get(), streams.get()));
        mpiWaits = new Lazy<>(() -> MpiWaits.findWaits(job, scoped, tracedRanks));
        ncclWaits = new Lazy<>(() -> {
            Int2ObjectMap<NcclMatching.Wait> waitsByRow = new Int2ObjectOpenHashMap<>();
            nccl.forEachWait(process, wait -> waitsByRow.put(wait.row(), wait));
            return waitsByRow;
        });
        HOST_KINDS.stream()
                .flatMap(kind -> scoped.getEvents().getTable(kind).getTracks().stream())
                .forEach(track -> threads.computeIfAbsent(track.key(), PathThread::new));
        mainThread = threads.values().stream()
                .max(Comparator.comparingLong(thread -> thread.eventCount))
                .orElseGet(() -> new PathThread(TrackKey.HostThread.NONE));
        lastCallThread = mainThread;
    }

    /** Returns the thread with the most events. */
    PathThread getMainThread() {
        return mainThread;
    }

    PathThread getThread(TrackKey key) {
        return Objects.requireNonNull(threads.get(key));
    }

    Collection<PathThread> getThreads() {
        return threads.values();
    }

    PathThread getCallThread(int call) {
        if (!lastCallThread.callCursor.containsRow(call)) {
            lastCallThread = getThread(calls.getTrack(call).key());
        }
        return lastCallThread;
    }

    /** Returns the thread with an NVTX range of the scope that ends at {@code timeNs}, or else the main thread. */
    PathThread findThreadOfRangeEnd(long timeNs) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        for (Track track : ranges.getTracks().size() > 1 ? ranges.getTracks() : List.<Track>of()) {
            if (Arrays.stream(ranges.getNesting().findRowsOpenAt(track, timeNs - 1))
                    .anyMatch(row -> ranges.getEndNs(row) == timeNs
                            && scoped.getScope().matchesNvtxRange(ranges.getDescriptor(row)))) {
                return getThread(track.key());
            }
        }
        return ranges.getTracks().size() == 1 && !scoped.getScope().nvtxName().isEmpty()
                ? getThread(ranges.getTracks().getFirst().key())
                : mainThread;
    }

    /** Returns the time on the path outside any call during which another thread is in one. Waits between threads are not recorded. */
    long measureTimeBesideOtherThreads(ProcessPath result) {
        if (calls.getTracks().size() < 2) {
            return 0;
        }
        ScopedProcess whole = scoped.withoutRanges();
        IntervalSet inAnyCall = whole.findBusyIntervals(calls, _ -> true);
        return result.timesByThread().entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .mapToLong(entry -> Stream.<EventTable<?>>of(
                                calls, mpiCalls, scoped.getEvents().getOpenAcc())
                        .map(table -> whole.findBusyIntervals(
                                table,
                                Stream.ofNullable(table.findTrack(entry.getKey()))
                                        .toList(),
                                _ -> true))
                        .reduce(entry.getValue().intersect(inAnyCall), IntervalSet::subtract)
                        .getLengthNs())
                .sum();
    }
}
