package sightline.analysis.mpi;

import java.util.OptionalLong;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/** The MPI calls and operations of one process. */
public final class MpiRank {
    /** The session start times of one host agree to microseconds. */
    private static final long SAME_HOST_TOLERANCE_NS = 100_000;

    private final ProcessId id;
    private final int rank;
    private final String clockId;

    private final OperationTable operations;
    private final boolean hasInit;
    private final boolean hasFinalize;
    private EventTable<MpiCall> calls;

    /** The correction of the clock from the collectives alone, which is known before the messages are matched. */
    private long estimatedShiftNs;

    private long shiftUncertaintyNs = TimeRange.MAX_TIME_NS;

    MpiRank(TracedProcess process, CommunicatorRegistry communicators) {
        id = ProcessId.fromProcess(process);
        rank = process.getRank().orElse(OperationTable.UNKNOWN);
        clockId = process.getInfo().getClockId();
        calls = process.getEvents().getMpiCalls();
        operations = OperationReader.readOperations(process.getEvents(), rank, communicators);
        hasInit = calls.getDescriptors().stream().anyMatch(MpiCall::isInit);
        hasFinalize = calls.getDescriptors().stream().anyMatch(MpiCall::isFinalize);
    }

    ProcessId getId() {
        return id;
    }

    public int getRank() {
        return rank;
    }

    /** Returns a key that is equal for ranks whose recorded times are comparable. */
    String getClockId() {
        return clockId;
    }

    public EventTable<MpiCall> getCalls() {
        return calls;
    }

    public OperationTable getOperations() {
        return operations;
    }

    /**
     * Returns false if the recording started late, so that its first message may not be the first that its peers
     * recorded.
     */
    boolean hasInit() {
        return hasInit;
    }

    boolean hasFinalize() {
        return hasFinalize;
    }

    void shiftClock(long shiftNs) {
        calls = calls.shiftBy(shiftNs);
    }

    /** Visits the operations that were posted by a call in scope. */
    public void forEachInScope(ScopedProcess scoped, IntConsumer visitor) {
        IntToLongFunction durationByRow = scoped.createDurationFunction(calls);
        for (int op = 0; op < operations.size(); op++) {
            if (durationByRow.applyAsLong(operations.getPostRow(op)) >= 0) {
                visitor.accept(op);
            }
        }
    }

    /** Visits the calls that complete an operation whose partners are not all known. */
    public void forEachCallWithUnknownWait(IntConsumer visitor) {
        for (int op = 0; op < operations.size(); op++) {
            MatchStatus status = operations.getMatchStatus(op);
            if (isComplete(op) && status != MatchStatus.MATCHED && status != MatchStatus.CANCELED) {
                visitor.accept(operations.getCompletionRow(op));
            }
        }
    }

    long getPostTimeNs(int op) {
        return calls.getStartNs(operations.getPostRow(op));
    }

    public boolean isComplete(int op) {
        return operations.getCompletionRow(op) != EventTable.NONE;
    }

    /** Requires {@link #isComplete}. */
    long getCompletionTimeNs(int op) {
        return calls.getEndNs(operations.getCompletionRow(op));
    }

    public boolean hasCallDetails() {
        return OperationReader.hasCallDetails(calls);
    }

    String getFunctionName(int op) {
        return calls.getDescriptor(operations.getPostRow(op)).name();
    }

    boolean isBlocking(int op) {
        return operations.getPostRow(op) == operations.getCompletionRow(op);
    }

    void setClockEstimate(long shiftNs, long uncertaintyNs) {
        estimatedShiftNs = shiftNs;
        shiftUncertaintyNs = uncertaintyNs;
    }

    boolean sharesClockWith(MpiRank other) {
        return clockId.equals(other.clockId);
    }

    /** Returns by how much times of the two ranks can disagree during matching, or empty if that is unbounded. */
    OptionalLong getClockToleranceNs(MpiRank other) {
        if (sharesClockWith(other)) {
            return OptionalLong.of(SAME_HOST_TOLERANCE_NS);
        }
        long uncertaintyNs = Math.max(shiftUncertaintyNs, other.shiftUncertaintyNs);
        return uncertaintyNs >= TimeRange.MAX_TIME_NS
                ? OptionalLong.empty()
                : OptionalLong.of(SAME_HOST_TOLERANCE_NS + 2 * uncertaintyNs);
    }

    /** Returns what converts a time of {@code other} to this rank's clock during matching. */
    long getEstimatedShiftNs(MpiRank other) {
        return other.estimatedShiftNs - estimatedShiftNs;
    }

    /** Returns the start of the call that completed the operation. Requires {@link #isComplete}. */
    long getWaitStartNs(int op) {
        return calls.getStartNs(operations.getCompletionRow(op));
    }

    /** Returns true if this operation certainly completed before the other was posted, so that they cannot match. */
    boolean endsBefore(int op, MpiRank other, int otherOp) {
        OptionalLong toleranceNs = getClockToleranceNs(other);
        return toleranceNs.isPresent()
                && isComplete(op)
                && getCompletionTimeNs(op) + toleranceNs.getAsLong()
                        < other.getPostTimeNs(otherOp) + getEstimatedShiftNs(other);
    }
}
