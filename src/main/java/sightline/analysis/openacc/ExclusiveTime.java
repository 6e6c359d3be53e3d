package sightline.analysis.openacc;

import java.util.Arrays;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.scope.EventBatch;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.OpenAccSite;
import sightline.model.Track;
import sightline.util.TimeRange;

/** Computes the duration of OpenACC events minus that of the events nested in them. */
public final class ExclusiveTime {
    private ExclusiveTime() {}

    public interface Visitor {
        void visitEvent(int descriptorId, long exclusiveNs, long inclusiveNs);
    }

    /**
     * Attributes each instant to the open event that started last. That is nvprof's rule for nested events; on a
     * partial overlap, the earlier event loses only the overlap. Events are visited when they end, with clipped times.
     */
    public static void forEachEvent(ScopedProcess scoped, Visitor visitor) {
        EventTable<OpenAccSite> events = scoped.getEvents().getOpenAcc();
        for (Track track : events.getTracks()) {
            Sweep sweep = new Sweep(scoped, visitor);
            scoped.forEachBatch(events, track, null, sweep::pushEvents);
            sweep.advanceTo(TimeRange.MAX_TIME_NS);
        }
    }

    /** Ignores the scope. The cost is linear in the number of nested events. */
    public static long computeExclusiveNs(EventTable<OpenAccSite> events, int row) {
        int to = events.getTrack(row).to();
        long exclusiveNs = 0;
        long coveredNs = events.getStartNs(row);
        for (int inner = row + 1; inner < to && events.getStartNs(inner) < events.getEndNs(row); inner++) {
            exclusiveNs += Math.max(0, events.getStartNs(inner) - coveredNs);
            coveredNs = Math.max(coveredNs, events.getEndNs(inner));
        }
        return exclusiveNs + Math.max(0, events.getEndNs(row) - coveredNs);
    }

    private static final class Sweep {
        private final IntervalCursor timesInScope;
        private final Visitor visitor;
        private int[] descriptorIds = new int[16];
        private long[] ends = new long[16];
        private long[] exclusives = new long[16];
        private long[] inclusives = new long[16];
        private int depth;
        private long nowNs = -TimeRange.MAX_TIME_NS;

        Sweep(ScopedProcess scoped, Visitor visitor) {
            timesInScope = new IntervalCursor(scoped.getTimesInScope());
            this.visitor = visitor;
        }

        void pushEvents(EventBatch batch) {
            for (int index = 0; index < batch.size(); index++) {
                advanceTo(batch.getStartNs(index));
                if (depth == ends.length) {
                    descriptorIds = Arrays.copyOf(descriptorIds, 2 * depth);
                    ends = Arrays.copyOf(ends, 2 * depth);
                    exclusives = Arrays.copyOf(exclusives, 2 * depth);
                    inclusives = Arrays.copyOf(inclusives, 2 * depth);
                }
                descriptorIds[depth] = batch.getDescriptorId(index);
                ends[depth] = batch.getEndNs(index);
                exclusives[depth] = 0;
                inclusives[depth++] = batch.getDurationNs(index);
            }
        }

        void advanceTo(long timeNs) {
            while (depth > 0) {
                int top = depth - 1;
                long endNs = ends[top];
                long untilNs = Math.min(endNs, timeNs);
                if (untilNs > nowNs) {
                    exclusives[top] += timesInScope.getOverlapNs(nowNs, untilNs);
                    nowNs = untilNs;
                }
                if (endNs > timeNs) {
                    break;
                }
                visitor.visitEvent(descriptorIds[top], exclusives[top], inclusives[top]);
                depth--;
            }
            nowNs = timeNs;
        }
    }
}
