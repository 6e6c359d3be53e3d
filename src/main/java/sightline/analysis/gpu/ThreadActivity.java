package sightline.analysis.gpu;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Objects;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.model.Track;
import sightline.model.TrackKey;

/**
 * Classifies the time of one thread in one forward sweep. The precedence is MPI call, directive, CUDA call, host code.
 */
public final class ThreadActivity {
    private final Layer[] layers;
    private final Track callTrack;
    private final EventTable<NvtxRange> ranges;
    private final Track rangeTrack;
    private final IntArrayList openRanges;
    private int nextRange;

    /**
     * Receives an interval with the row of the outermost event of its cause, or of the innermost NVTX range for host
     * code.
     */
    public interface Visitor {
        void visitInterval(IdleCause cause, int row, long fromNs, long toNs);
    }

    /** A cursor over one table. The outermost event at a time is the first one that has not ended. */
    private static final class Layer {
        private final IdleCause cause;
        private final EventTable<?> events;
        private final int last;
        private int row;
        private long startNs;
        private long endNs;

        Layer(IdleCause cause, EventTable<?> events, TrackKey thread, long timeNs) {
            this.cause = cause;
            this.events = events;
            Track track = getTrackOrEmpty(events, thread);
            int[] open = events.getNesting().findRowsOpenAt(track, timeNs);
            row = open.length > 0 ? open[0] : events.findFirstStartingAtOrAfter(track, timeNs);
            last = track.to();
            readRow();
        }

        private void readRow() {
            startNs = row < last ? events.getStartNs(row) : Long.MAX_VALUE;
            endNs = row < last ? events.getEndNs(row) : Long.MAX_VALUE;
        }

        /** Returns the start of the event that is open at {@code timeNs}, or otherwise of the next one. */
        long advanceTo(long timeNs) {
            if (endNs <= timeNs) {
                do {
                    row++;
                } while (row < last && events.getEndNs(row) <= timeNs);
                readRow();
            }
            return startNs;
        }
    }

    public ThreadActivity(ProcessEvents events, TrackKey thread, long sinceNs) {
        layers = new Layer[] {
            new Layer(IdleCause.MPI, events.getMpiCalls(), thread, sinceNs),
            new Layer(IdleCause.OPENACC, events.getOpenAcc(), thread, sinceNs),
            new Layer(IdleCause.CUDA, events.getCudaCalls(), thread, sinceNs)
        };
        callTrack = getTrackOrEmpty(events.getCudaCalls(), thread);
        ranges = events.getNvtxRanges();
        rangeTrack = getTrackOrEmpty(ranges, thread);
        openRanges = IntArrayList.wrap(ranges.getNesting().findRowsOpenAt(rangeTrack, sinceNs));
        nextRange = ranges.findFirstStartingAtOrAfter(rangeTrack, sinceNs);
    }

    private static Track getTrackOrEmpty(EventTable<?> events, TrackKey thread) {
        return Objects.requireNonNullElse(events.findTrack(thread), new Track(thread, 0, 0));
    }

    boolean hasCall(int call) {
        return call >= callTrack.from() && call < callTrack.to();
    }

    /** Visits intervals that partition {@code [fromNs, toNs)}. */
    public void splitInterval(long fromNs, long toNs, Visitor visitor) {
        long timeNs = fromNs;
        while (timeNs < toNs) {
            timeNs = visitNextInterval(timeNs, toNs, visitor);
        }
    }

    private long visitNextInterval(long timeNs, long limit, Visitor visitor) {
        long untilNs = limit;
        for (Layer layer : layers) {
            long startNs = layer.advanceTo(timeNs);
            if (startNs <= timeNs) {
                untilNs = Math.min(untilNs, layer.endNs);
                visitor.visitInterval(layer.cause, layer.row, timeNs, untilNs);
                return untilNs;
            }
            untilNs = Math.min(untilNs, startNs);
        }
        int range = findInnermostRange(timeNs);
        if (range != EventTable.NONE) {
            untilNs = Math.min(untilNs, ranges.getEndNs(range));
        }
        if (nextRange < rangeTrack.to()) {
            untilNs = Math.min(untilNs, ranges.getStartNs(nextRange));
        }
        visitor.visitInterval(IdleCause.HOST, range, timeNs, untilNs);
        return untilNs;
    }

    private int findInnermostRange(long timeNs) {
        for (; nextRange < rangeTrack.to() && ranges.getStartNs(nextRange) <= timeNs; nextRange++) {
            if (ranges.getEndNs(nextRange) > timeNs) {
                openRanges.push(nextRange);
            }
        }
        while (!openRanges.isEmpty() && ranges.getEndNs(openRanges.topInt()) <= timeNs) {
            openRanges.popInt();
        }
        return openRanges.isEmpty() ? EventTable.NONE : openRanges.topInt();
    }
}
