package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.model.EventTable;

/** Explains the sends and receives that have no partner although both ranks were recorded completely. */
final class UnmatchedMessages {
    private UnmatchedMessages() {}

    /**
     * An unmatched send together with an unmatched receive, both on communicators that can be freed, means that their
     * peers were translated wrongly: nsys gives an intercommunicator the identity of the communicator whose handle it
     * reuses. Any other non-blocking receive without a message was canceled.
     */
    static void classifyOperations(MpiJob job, CommunicatorRegistry communicators) {
        IntSet suspectCommunicators = new IntOpenHashSet();
        Set<Action> suspectActions = EnumSet.noneOf(Action.class);
        forEachUnmatched(job, (rank, op) -> {
            int communicator = rank.getOperations().getCommunicator(op);
            if (communicators.getGroup(communicator).canBeFreed()) {
                suspectCommunicators.add(communicator);
                suspectActions.add(rank.getOperations().getAction(op));
            }
        });
        if (suspectActions.containsAll(Set.of(Action.SEND, Action.RECEIVE))) {
            job.getRanks().forEach(rank -> discardPeers(rank.getOperations(), suspectCommunicators));
        }
        forEachUnmatched(job, (rank, op) -> {
            if (rank.getOperations().getAction(op) == Action.RECEIVE && !rank.isBlocking(op)) {
                rank.getOperations().setMatchStatus(op, MatchStatus.CANCELED);
            }
        });
    }

    private static void discardPeers(OperationTable ops, IntSet communicators) {
        for (int op = 0; op < ops.size(); op++) {
            if (ops.getAction(op).isMessage() && communicators.contains(ops.getCommunicator(op))) {
                ops.setPartner(op, OperationTable.UNKNOWN, EventTable.NONE);
                ops.setMatchStatus(op, MatchStatus.UNKNOWN_COMMUNICATOR);
            }
        }
    }

    private static void forEachUnmatched(MpiJob job, ObjIntConsumer<MpiRank> visitor) {
        for (MpiRank rank : job.getRanks()) {
            OperationTable ops = rank.getOperations();
            for (int op = 0; op < ops.size(); op++) {
                if (ops.getMatchStatus(op) == MatchStatus.NO_PARTNER
                        && ops.getAction(op).isMessage()
                        && job.hasRank(ops.getPeer(op))
                        && isRecordedCompletely(rank)
                        && isRecordedCompletely(job.getRank(ops.getPeer(op)))) {
                    visitor.accept(rank, op);
                }
            }
        }
    }

    private static boolean isRecordedCompletely(MpiRank rank) {
        return rank.hasInit() && rank.hasFinalize();
    }
}
