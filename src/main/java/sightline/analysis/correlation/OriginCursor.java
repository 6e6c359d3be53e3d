package sightline.analysis.correlation;

import org.jspecify.annotations.Nullable;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;

/**
 * Finds the host event, the directive and the NVTX range that each event of one table stems from. GPU work has those
 * of its launch call. All results are rows, or {@link EventTable#NONE}. Not thread-safe.
 */
public final class OriginCursor {
    private final TracedProcess process;
    private final EventTable<?> table;
    private final EventTable<?> hostTable;
    private final EventTable<OpenAccSite> directives;
    private final EventTable<NvtxRange> ranges;
    private final EnclosingEventCursor directiveCursor;
    private final EnclosingEventCursor rangeCursor;
    private @Nullable Track hostTrack;

    public OriginCursor(TracedProcess process, EventTable<?> table) {
        this.process = process;
        this.table = table;
        ProcessEvents events = process.getEvents();
        hostTable = table == events.getGpuWork() ? events.getCudaCalls() : table;
        directives = events.getOpenAcc();
        ranges = events.getNvtxRanges();
        directiveCursor = new EnclosingEventCursor(directives);
        rangeCursor = new EnclosingEventCursor(ranges);
    }

    /** Returns the launch call of GPU work, and {@code row} itself for any other event. */
    private int findHostRow(int row) {
        return hostTable == table ? row : process.getCorrelationIndex().getApiCallRow(row);
    }

    private TrackKey getHostTrackKey(int hostRow) {
        if (hostTrack == null || hostRow < hostTrack.from() || hostRow >= hostTrack.to()) {
            hostTrack = hostTable.getTrack(hostRow);
        }
        return hostTrack.key();
    }

    /** Returns null for an event that no thread caused. */
    public @Nullable Long findThreadId(int row) {
        int hostRow = findHostRow(row);
        return hostRow != EventTable.NONE
                        && getHostTrackKey(hostRow) instanceof TrackKey.HostThread thread
                        && !thread.equals(TrackKey.HostThread.NONE)
                ? thread.id()
                : null;
    }

    private int findEnclosingRow(EnclosingEventCursor cursor, int row) {
        int hostRow = findHostRow(row);
        return hostRow == EventTable.NONE
                ? EventTable.NONE
                : cursor.findEnclosingRow(
                        getHostTrackKey(hostRow), hostTable.getStartNs(hostRow), hostTable.getEndNs(hostRow));
    }

    /** Returns an OpenACC event itself, and the innermost one around a CUDA call. */
    public int findOpenAccEvent(int row) {
        if (table == directives) {
            return row;
        }
        return hostTable == process.getEvents().getCudaCalls()
                ? findEnclosingRow(directiveCursor, row)
                : EventTable.NONE;
    }

    /**
     * Returns the OpenACC event that has the source line of an event. An OpenACC event has its own. A CUDA call or GPU work
     * has that of the outermost directive, which is the line that {@code openacc_line_sum} attributes it to.
     */
    public int findLocatingEvent(int row) {
        int found = EventTable.NONE;
        for (int event = findOpenAccEvent(row);
                event != EventTable.NONE && (found == EventTable.NONE || table != directives);
                event = directives.getNesting().getParent(event)) {
            found = directives.getDescriptor(event).hasSourceLocation() ? event : found;
        }
        return found;
    }

    /** Returns an NVTX event itself, and the innermost range around any other event. */
    public int findRange(int row) {
        return table == ranges ? row : skipOtherRanges(findEnclosingRow(rangeCursor, row));
    }

    public int findParentRange(int range) {
        return skipOtherRanges(ranges.getNesting().getParent(range));
    }

    private int skipOtherRanges(int innermost) {
        int range = innermost;
        while (range != EventTable.NONE && !isContext(ranges.getDescriptor(range))) {
            range = ranges.getNesting().getParent(range);
        }
        return range;
    }

    /** Returns false for a range that ends on another thread, or that is an MPI call. */
    private static boolean isContext(NvtxRange range) {
        return range.enclosesCalls() && !range.isMpiCall();
    }
}
