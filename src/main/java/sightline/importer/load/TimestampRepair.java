package sightline.importer.load;

import java.util.EnumSet;
import java.util.Set;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.AnomalyCounters;
import sightline.model.EventColumn;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.MpiCall;
import sightline.model.NvtxRange;
import sightline.model.TrackKey;

/** Moves the timestamps of irregular rows into the recording's time base, or rejects the rows, and counts each case. */
final class TimestampRepair {
    /** The end of an unfinished event, until the rows are sorted. It makes the event enclose all that follow it. */
    static final long UNFINISHED_END = Long.MAX_VALUE;

    private static final Set<EventKind> KINDS_WITH_UPTIME = EnumSet.of(EventKind.NVTX, EventKind.MPI, EventKind.OPENMP);

    private final TimestampBounds bounds;
    private final GpuClockOffsets gpuOffsets;
    private final AnomalyCounters anomalies;

    TimestampRepair(TimestampBounds bounds, GpuClockOffsets gpuOffsets, AnomalyCounters anomalies) {
        this.bounds = bounds;
        this.gpuOffsets = gpuOffsets;
        this.anomalies = anomalies;
    }

    TimestampBounds getBounds() {
        return bounds;
    }

    /** Corrects {@code rows} at {@code row} in place. Returns false if the row must be skipped. */
    boolean repairRow(RawRows rows, int row, EventKind kind, EventDescriptor descriptor, TrackKey trackKey) {
        if (descriptor instanceof NvtxRange range && !range.isRange()) {
            rows.ends[row] = rows.starts[row];
        } else if (trackKey instanceof TrackKey.GpuStream stream) {
            subtractGpuOffset(rows, row, kind, stream.device());
        } else if (markIfUnfinished(rows, row, kind, descriptor)) {
            anomalies.addRecords(kind, DiagnosticCode.UNFINISHED, 1);
            return true;
        }
        long startNs = rows.starts[row];
        // The profiler initializes before the session starts, with --delay long before.
        if (kind == EventKind.OVERHEAD && startNs != EventColumn.ABSENT && startNs < bounds.getMinValidNs()) {
            return false;
        }
        // CUPTI writes zeros for GPU work whose times it could not collect.
        if (!bounds.isValid(startNs)
                || !bounds.isValid(rows.ends[row])
                || (trackKey instanceof TrackKey.GpuStream && startNs == 0)) {
            anomalies.addRecords(kind, DiagnosticCode.TIMESTAMP_INVALID, 1);
            return false;
        }
        if (rows.ends[row] < startNs) {
            anomalies.addRecords(kind, DiagnosticCode.END_BEFORE_START, 1);
            return false;
        }
        if (startNs < bounds.firstEventNs() && kind != EventKind.OVERHEAD) {
            anomalies.addRecords(kind, DiagnosticCode.START_BEFORE_SESSION, 1);
        }
        return true;
    }

    private void subtractGpuOffset(RawRows rows, int row, EventKind kind, int device) {
        long startNs = rows.starts[row];
        long offsetNs = startNs == EventColumn.ABSENT || startNs == 0 || bounds.isValid(startNs)
                ? 0
                : gpuOffsets.getOffsetNs(device);
        if (offsetNs != 0 && rows.ends[row] != EventColumn.ABSENT) {
            rows.starts[row] -= offsetNs;
            rows.ends[row] -= offsetNs;
            anomalies.addCount(new AnomalyCounters.Count(kind, DiagnosticCode.GPU_CLOCK_OFFSET, 1, Math.abs(offsetNs)));
        }
    }

    private boolean markIfUnfinished(RawRows rows, int row, EventKind kind, EventDescriptor descriptor) {
        long startNs = rows.starts[row];
        long endNs = rows.ends[row];
        // No MPI call returns within a nanosecond, except the send half of MPI_Sendrecv.
        boolean emptyCall =
                startNs == endNs && descriptor instanceof MpiCall call && call.source() != MpiCall.Source.P2P;
        if (KINDS_WITH_UPTIME.contains(kind)
                && (emptyCall ? bounds.mayIncludeUptime(endNs) : bounds.includesUptime(endNs))) {
            boolean shiftsBothEnds = descriptor instanceof MpiCall
                    || (descriptor instanceof NvtxRange range && range.style() == NvtxRange.Style.PUSH_POP);
            startNs -= (shiftsBothEnds ? bounds.mayIncludeUptime(startNs) : bounds.includesUptime(startNs))
                    ? bounds.uptimeNs()
                    : 0;
        } else if (!hasOpenEnd(kind, endNs)) {
            return false;
        }
        if (bounds.isValid(startNs)) {
            rows.starts[row] = startNs;
            rows.ends[row] = UNFINISHED_END;
        }
        return bounds.isValid(startNs);
    }

    /** Older versions close an open range at exactly the end of the recording. An OS call can block long after it. */
    private boolean hasOpenEnd(EventKind kind, long endNs) {
        return kind == EventKind.NVTX
                ? endNs == EventColumn.ABSENT || endNs == bounds.getMaxInsideNs()
                : kind == EventKind.OS_CALLS && endNs > bounds.getMaxValidNs();
    }
}
