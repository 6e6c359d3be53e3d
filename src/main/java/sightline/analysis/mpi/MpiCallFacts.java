package sightline.analysis.mpi;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.storage.column.ScratchMemory;

/** The peer, the size and the wait time of each MPI call of one process, by row. Unknown values are null. */
public final class MpiCallFacts {
    private static final int PEER = 0;
    private static final int BYTES = 1;
    private static final int WAIT = 2;
    private static final int FIELD_COUNT = 3;

    /** Has each value plus one, so that zeroed memory is unknown. */
    private final MemorySegment values;

    public MpiCallFacts(MpiJob job, ScopedProcess scoped) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        values = ScratchMemory.allocateBytes((long) calls.size() * FIELD_COUNT * Long.BYTES);
        MpiRank rank = job.findRank(scoped.getProcess());
        if (rank != null) {
            addMessages(job, rank);
            addCollectiveSizes(scoped);
            addWaits(job, rank, scoped);
        }
    }

    /** A call with several messages has the peer of its first, and the sum of their sizes. */
    private void addMessages(MpiJob job, MpiRank rank) {
        OperationTable ops = rank.getOperations();
        for (int op = 0; op < ops.size(); op++) {
            int call = ops.getPostRow(op);
            if (ops.getAction(op).isMessage()
                    && ops.hasSize(op)
                    && ops.getMatchStatus(op) != MatchStatus.NO_DETAILS
                    && ops.getMatchStatus(op) != MatchStatus.UNFINISHED) {
                boolean isFirst = op == 0 || ops.getPostRow(op - 1) != call;
                if (isFirst) {
                    setValue(call, PEER, ops.getPeer(op));
                }
                Long previousBytes = isFirst ? Long.valueOf(0) : getBytes(call);
                OptionalLong bytes = job.findMessageBytes(rank, op);
                setValue(
                        call, BYTES, previousBytes == null || bytes.isEmpty() ? -1 : previousBytes + bytes.getAsLong());
            }
        }
    }

    private void addCollectiveSizes(ScopedProcess scoped) {
        MpiCallArguments arguments = scoped.getEvents().getMpiArguments();
        scoped.getEvents()
                .getMpiCalls()
                .findRows(call -> call.source() == MpiCall.Source.COLLECTIVE)
                .forEach(call -> setValue(
                        call,
                        BYTES,
                        Math.max(
                                arguments.getValue(EventColumn.BYTES, arguments.getFirstPart(call)),
                                arguments.getValue(EventColumn.RECEIVED_BYTES, arguments.getFirstPart(call)))));
    }

    /** A call waited for no time only if all operations that it completes were matched. */
    private void addWaits(MpiJob job, MpiRank rank, ScopedProcess scoped) {
        OperationTable ops = rank.getOperations();
        for (boolean matched : new boolean[] {true, false}) {
            for (int op = 0; op < ops.size(); op++) {
                if (rank.isComplete(op) && ops.getMatchStatus(op).isMatched() == matched) {
                    setValue(ops.getCompletionRow(op), WAIT, matched ? 0 : -1);
                }
            }
        }
        WaitState.forEachWait(job, scoped, wait -> {
            setValue(wait.call(), WAIT, wait.durationNs());
            if (getPeer(wait.call()) == null) {
                setValue(wait.call(), PEER, wait.awaitedRank());
            }
        });
    }

    private void setValue(int call, int field, long value) {
        values.setAtIndex(ValueLayout.JAVA_LONG, (long) call * FIELD_COUNT + field, Math.max(0, value + 1));
    }

    private @Nullable Long getValue(int call, int field) {
        long stored = values.getAtIndex(ValueLayout.JAVA_LONG, (long) call * FIELD_COUNT + field);
        return stored == 0 ? null : stored - 1;
    }

    /** Returns the world rank at the other end of a message or, for any other call, the rank that it waited for. */
    public @Nullable Long getPeer(int call) {
        return getValue(call, PEER);
    }

    /** For a collective, this is the larger of the sizes that the rank sent and received. */
    public @Nullable Long getBytes(int call) {
        return getValue(call, BYTES);
    }

    public @Nullable Long getWaitNs(int call) {
        return getValue(call, WAIT);
    }
}
