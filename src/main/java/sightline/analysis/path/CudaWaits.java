package sightline.analysis.path;

import java.util.stream.IntStream;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.LaunchOrder;
import sightline.model.MemoryKind;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/** Finds the GPU work that a CUDA call of one process waited for. */
final class CudaWaits {
    /** The result for a call that waited for some of several streams, where the trace does not say which. */
    static final int UNRECORDED = -2;

    private enum WaitKind {
        NONE,
        STREAM,
        EVENT,
        DEVICE,
        /** A query, which is a wait if it repeats. */
        POLL,
        COPY,
        /** An asynchronous copy, which blocks if its target is pageable memory. */
        ASYNC_COPY
    }

    private final EventTable<CudaCall> calls;
    private final EventTable<GpuOp> work;
    private final LaunchOrder launches;
    private final ReverseCursor launchCursor;
    private final SyncRecords syncRecords;
    private final StreamOrder streams;
    private final WaitKind[] kinds;
    private final boolean[] isPageableDownload;

    CudaWaits(TracedProcess process, SyncRecords syncRecords, StreamOrder streams) {
        this.syncRecords = syncRecords;
        this.streams = streams;
        calls = process.getEvents().getCudaCalls();
        work = process.getEvents().getGpuWork();
        launches = process.getCorrelationIndex().getLaunchOrder();
        launchCursor = ReverseCursor.forColumn(launches.callRows());
        isPageableDownload =
                work.matchDescriptors(op -> op instanceof GpuOp.Copy copy && copy.target() == MemoryKind.PAGEABLE);
        boolean hasPageableDownloads =
                IntStream.range(0, isPageableDownload.length).anyMatch(id -> isPageableDownload[id]);
        kinds = calls.getDescriptors().stream()
                .map(CudaWaits::classifyCall)
                .map(kind -> kind == WaitKind.ASYNC_COPY && !hasPageableDownloads ? WaitKind.NONE : kind)
                .toArray(WaitKind[]::new);
    }

    private static WaitKind classifyCall(CudaCall call) {
        String name = call.name();
        if (call.isSynchronization()) {
            return name.contains("Stream")
                    ? WaitKind.STREAM
                    : name.contains("Event") ? WaitKind.EVENT : WaitKind.DEVICE;
        }
        if (name.contains("Memcpy")) {
            return call.isBlocking() ? WaitKind.COPY : WaitKind.ASYNC_COPY;
        }
        if (name.contains("StreamQuery") || name.contains("EventQuery")) {
            return WaitKind.POLL;
        }
        return name.matches("cu(daFree|MemFree)(Host)?(_v\\d)?") ? WaitKind.DEVICE : WaitKind.NONE;
    }

    boolean mayWait(int call) {
        return kinds[calls.getDescriptorId(call)] != WaitKind.NONE;
    }

    /** Returns the work that ended last during the call, {@link EventTable#NONE} if it did not wait, or {@link #UNRECORDED}. */
    int findAwaitedWork(int call) {
        long startNs = calls.getStartNs(call);
        long endNs = calls.getEndNs(call);
        WaitKind kind = kinds[calls.getDescriptorId(call)];
        if (kind == WaitKind.POLL) {
            boolean repeats =
                    call > calls.getTrack(call).from() && kinds[calls.getDescriptorId(call - 1)] == WaitKind.POLL;
            return repeats ? inferWork(new TimeRange(calls.getStartNs(call - 1), endNs)) : EventTable.NONE;
        }
        int row = switch (kind) {
            case STREAM -> {
                long stream = syncRecords.findValue(call, EventColumn.STREAM);
                yield stream == EventColumn.ABSENT
                        ? inferWork(new TimeRange(startNs, endNs))
                        : streams.findAwaitedWork(stream, startNs, endNs);
            }
            case EVENT -> {
                SyncRecords.StreamPosition record = syncRecords.findRecord(call);
                yield record == null
                        ? inferWork(new TimeRange(startNs, endNs))
                        : streams.findAwaitedWork(record.streamId(), record.timeNs(), endNs);
            }
            case DEVICE ->
                streams.streamWorkEndingIn(new TimeRange(startNs, endNs))
                        .findFirst()
                        .orElse(EventTable.NONE);
            case COPY, ASYNC_COPY -> findCopy(call, kind == WaitKind.COPY);
            case NONE, POLL -> EventTable.NONE;
        };
        return row >= 0 && work.getEndNs(row) <= startNs ? EventTable.NONE : row;
    }

    /** A synchronous copy from pageable memory can return before its transfer, once the earlier work of its stream is done. */
    private int findCopy(int call, boolean isSynchronous) {
        int position = launchCursor.findLastBefore(call + 1L);
        if (position < 0 || launches.callRows().get(position) != call) {
            return EventTable.NONE;
        }
        int copy = launches.workRows().getInt(position);
        if (!isSynchronous && !isPageableDownload[work.getDescriptorId(copy)]) {
            return EventTable.NONE;
        }
        int row = work.getStartNs(copy) < calls.getEndNs(call) ? copy : streams.findPredecessor(copy);
        return row != EventTable.NONE && work.getStartNs(row) < calls.getEndNs(call) ? row : EventTable.NONE;
    }

    /** Without a record, the call waited for the only stream whose work ended during it. */
    private int inferWork(TimeRange times) {
        int latest = streams.streamWorkEndingIn(times).findFirst().orElse(EventTable.NONE);
        return latest == EventTable.NONE
                        || streams.streamWorkEndingIn(times)
                                .allMatch(row -> work.getTrack(row).equals(work.getTrack(latest)))
                ? latest
                : UNRECORDED;
    }
}
