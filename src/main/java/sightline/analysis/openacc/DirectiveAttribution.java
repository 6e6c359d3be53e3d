package sightline.analysis.openacc;

import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NestingIndex;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.TimeRange;

/** Attributes host time and GPU work to the outermost directive, regardless of when that work ran. */
public final class DirectiveAttribution {
    private DirectiveAttribution() {}

    /**
     * Adds the costs of one process.
     *
     * @param costByRow returns the accumulator for a row of the OpenACC table
     * @param unattributed receives the GPU work that no directive launched
     */
    public static void attributeCosts(
            ScopedProcess scoped, IntFunction<DirectiveCost> costByRow, DirectiveCost unattributed) {
        EventTable<OpenAccSite> events = scoped.getEvents().getOpenAcc();
        events.getTracks().forEach(thread -> scoped.forEachEvent(events, thread, new HostSweep(scoped, costByRow)));
        attributeSetupCalls(scoped, costByRow);

        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        NestingIndex nesting = events.getNesting();
        LaunchedWork launched = LaunchedWork.findWork(scoped, _ -> true);
        BitSet attributed = new BitSet(work.size());
        launched.forEachEnclosing(events, (row, from, to) -> {
            for (int position = from; position < to && nesting.getParent(row) == EventTable.NONE; position++) {
                int op = launched.getWorkRow(position);
                if (!attributed.get(op)) {
                    attributed.set(op);
                    costByRow.apply(row).addWork(work, op, scoped.clipToWindow(work.getStartNs(op), work.getEndNs(op)));
                }
            }
        });
        scoped.forEachEvent(work, (op, durationNs) -> {
            if (!attributed.get(op)) {
                unattributed.addWork(work, op, durationNs);
            }
        });
    }

    private static void attributeSetupCalls(ScopedProcess scoped, IntFunction<DirectiveCost> costByRow) {
        EventTable<CudaCall> calls = scoped.getEvents().getCudaCalls();
        for (int call : SetupCalls.findRows(scoped.getProcess()).asIntList()) {
            int event = scoped.getProcess().findEnclosingOpenAcc(call);
            long durationNs = scoped.getScopedDurationNs(calls, call);
            if (event != EventTable.NONE && durationNs > 0) {
                costByRow
                        .apply(scoped.getEvents().getOpenAcc().getNesting().findOutermost(event))
                        .addSetupCall(calls.getDescriptor(call).name(), durationNs);
            }
        }
    }

    /** Returns, for each CUDA call, the row of the outermost OpenACC event around it, or {@link EventTable#NONE}. */
    public static LongColumn findOutermostDirectives(TracedProcess process) {
        return process.findOrBuildPart(
                "directives", Set.of(EventKind.OPENACC, EventKind.CUDA_CALLS), LongColumn.class, () -> {
                    EventTable<OpenAccSite> directives = process.getEvents().getOpenAcc();
                    EventTable<CudaCall> calls = process.getEvents().getCudaCalls();
                    LongColumnBuilder outermost = new LongColumnBuilder();
                    for (Track track : calls.getTracks()) {
                        Track thread = Objects.requireNonNullElse(
                                directives.findTrack(track.key()), new Track(track.key(), 0, 0));
                        int row = thread.from();
                        for (int call = track.from(); call < track.to(); call++) {
                            while (row < thread.to() && directives.getEndNs(row) < calls.getEndNs(call)) {
                                row++;
                            }
                            outermost.add(
                                    row < thread.to() && directives.getStartNs(row) <= calls.getStartNs(call)
                                            ? row
                                            : EventTable.NONE);
                        }
                    }
                    return outermost.build();
                });
    }

    /** Visits one thread's events in order. Nested waits count once, and an overlap belongs to the later directive. */
    private static final class HostSweep implements ScopedProcess.Visitor {
        private final ScopedProcess scoped;
        private final EventTable<OpenAccSite> events;
        private final NestingIndex nesting;
        private final IntFunction<DirectiveCost> costByRow;
        private DirectiveCost current = new DirectiveCost();
        private long currentEndNs = -TimeRange.MAX_TIME_NS;
        private long waitEndNs = -TimeRange.MAX_TIME_NS;

        HostSweep(ScopedProcess scoped, IntFunction<DirectiveCost> costByRow) {
            this.scoped = scoped;
            this.costByRow = costByRow;
            events = scoped.getEvents().getOpenAcc();
            nesting = events.getNesting();
        }

        @Override
        public void visitEvent(int row, long durationNs) {
            long startNs = events.getStartNs(row);
            long endNs = events.getEndNs(row);
            OpenAccKind kind = events.getDescriptor(row).kind();
            if (nesting.getParent(row) == EventTable.NONE) {
                current.hostTimeNs -= startNs < currentEndNs ? scoped.clipToScope(startNs, currentEndNs) : 0;
                current = costByRow.apply(row);
                current.addEvent(kind, durationNs);
                currentEndNs = endNs;
            }
            if (kind.isWait() && endNs > waitEndNs) {
                current.waitTimeNs += scoped.clipToScope(Math.max(startNs, waitEndNs), endNs);
                waitEndNs = endNs;
            }
        }
    }
}
