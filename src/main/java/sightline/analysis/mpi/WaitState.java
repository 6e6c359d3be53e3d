package sightline.analysis.mpi;

import java.util.function.Consumer;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.util.TimeRange;

/**
 * The first part of an MPI call, during which the rank that it depended on had not yet made its own call.
 *
 * @param call a row of {@code calls}
 * @param awaitedCall the row of the awaited rank's call
 * @param endNs when the wait ended
 * @param durationNs the wait time, clipped to the scope
 */
public record WaitState(
        EventTable<MpiCall> calls, int call, Kind kind, int awaitedRank, int awaitedCall, long endNs, long durationNs) {

    /** The wait state patterns, with the names that Scalasca uses. */
    public enum Kind {
        LATE_SENDER("Late sender"),
        LATE_RECEIVER("Late receiver"),
        COLLECTIVE("Collective");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }

    public long getStartNs() {
        return calls.getStartNs(call);
    }

    public String getFunction() {
        return calls.getDescriptor(call).name();
    }

    /** Visits the waits in scope. A call that completes several operations has only its longest wait. */
    public static void forEachWait(MpiJob job, ScopedProcess scoped, Consumer<WaitState> visitor) {
        MpiRank rank = job.findRank(scoped.getProcess());
        if (rank == null) {
            return;
        }
        OperationTable ops = rank.getOperations();
        PairSorter waitsByCall = new PairSorter();
        for (int op = 0; op < ops.size(); op++) {
            if (ops.getPartner(op) != EventTable.NONE
                    && rank.isComplete(op)
                    && scoped.clipToWindow(rank.getWaitStartNs(op), rank.getCompletionTimeNs(op)) > 0) {
                waitsByCall.addPair(ops.getCompletionRow(op), op);
            }
        }
        LongColumn waits = waitsByCall.buildSortedValues();
        int index = 0;
        while (index < waits.size()) {
            int longest = waits.getInt(index);
            int call = ops.getCompletionRow(longest);
            long endNs = findWaitEnd(job, rank, longest);
            for (index++; index < waits.size() && ops.getCompletionRow(waits.getInt(index)) == call; index++) {
                int op = waits.getInt(index);
                long waitEndNs = findWaitEnd(job, rank, op);
                // On a tie between the halves of an exchange, the wait is a late sender.
                if (waitEndNs > endNs || (waitEndNs == endNs && ops.getAction(op) == MpiFunction.Action.RECEIVE)) {
                    endNs = waitEndNs;
                    longest = op;
                }
            }
            long startNs = rank.getCalls().getStartNs(call);
            long durationNs = endNs > startNs ? scoped.clipToScope(startNs, endNs) : 0;
            if (durationNs > 0) {
                visitor.accept(new WaitState(
                        rank.getCalls(),
                        call,
                        getKind(ops.getAction(longest)),
                        ops.getPeer(longest),
                        job.getRank(ops.getPeer(longest)).getOperations().getPostRow(ops.getPartner(longest)),
                        endNs,
                        durationNs));
            }
        }
    }

    /** A send that completed before its receive was posted was buffered, and has no wait. */
    private static long findWaitEnd(MpiJob job, MpiRank rank, int op) {
        OperationTable ops = rank.getOperations();
        long partnerPostedNs = job.getRank(ops.getPeer(op)).getPostTimeNs(ops.getPartner(op));
        boolean certain = ops.getAction(op) == MpiFunction.Action.RECEIVE
                || ops.getAction(op) == MpiFunction.Action.ALL_WAIT_FOR_ALL;
        if (partnerPostedNs <= rank.getCompletionTimeNs(op)) {
            return partnerPostedNs;
        }
        return certain ? rank.getCompletionTimeNs(op) : -TimeRange.MAX_TIME_NS;
    }

    private static Kind getKind(MpiFunction.Action action) {
        return switch (action) {
            case RECEIVE -> Kind.LATE_SENDER;
            case SEND -> Kind.LATE_RECEIVER;
            default -> Kind.COLLECTIVE;
        };
    }
}
