package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.objects.ObjectArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.model.EventTable;
import sightline.storage.column.ScratchMemory;

/** The sends, receives and collective calls of one rank, in posting order and outside the heap. */
public final class OperationTable {
    /** The wildcard rank, tag or communicator of a receive. */
    public static final int ANY = -1;

    /** A rank or communicator that was not recorded. */
    static final int UNKNOWN = -2;

    private static final Action[] ACTIONS = Action.values();
    private static final MatchStatus[] STATUSES = MatchStatus.values();

    // The byte offsets in the record of an operation.
    private static final int BYTES = 0;
    private static final int ACTION = 8;
    private static final int STATUS = 12;
    private static final int POST_ROW = 16;
    private static final int COMPLETION_ROW = 20;
    private static final int COMMUNICATOR = 24;
    private static final int TAG = 28;
    private static final int PEER = 32;
    private static final int PARTNER = 36;
    private static final int RECORD_BYTES = 40;
    private static final int PAGE_BITS = 8;

    private ByteBuffer[] pages = {};
    private int size;

    /** The arguments of an operation. {@code peer} is the world rank of the other end, or of a collective's root. */
    record Envelope(Action action, int communicator, int peer, int tag, long bytes) {}

    int addOperation(int call, Envelope envelope, MatchStatus status) {
        int op = size++;
        if (getOffset(op, 0) == 0) {
            pages = ObjectArrays.grow(pages, (op >> PAGE_BITS) + 1);
            pages[op >> PAGE_BITS] = ScratchMemory.allocateBytes(RECORD_BYTES << PAGE_BITS)
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder());
        }
        getPage(op).putLong(getOffset(op, BYTES), envelope.bytes());
        setField(op, ACTION, envelope.action().ordinal());
        setField(op, POST_ROW, call);
        setField(op, COMMUNICATOR, envelope.communicator());
        setField(op, TAG, envelope.tag());
        setMatchStatus(op, status);
        setCompletionRow(op, EventTable.NONE);
        setPartner(op, envelope.peer(), EventTable.NONE);
        return op;
    }

    private ByteBuffer getPage(int op) {
        return pages[op >> PAGE_BITS];
    }

    private static int getOffset(int op, int field) {
        return (op & ((1 << PAGE_BITS) - 1)) * RECORD_BYTES + field;
    }

    private int getField(int op, int field) {
        return getPage(op).getInt(getOffset(op, field));
    }

    private void setField(int op, int field, int value) {
        getPage(op).putInt(getOffset(op, field), value);
    }

    private long getRecordedBytes(int op) {
        return getPage(op).getLong(getOffset(op, BYTES));
    }

    int size() {
        return size;
    }

    public Action getAction(int op) {
        return ACTIONS[getField(op, ACTION)];
    }

    public MatchStatus getMatchStatus(int op) {
        return STATUSES[getField(op, STATUS)];
    }

    /** Returns the row of the call that posted {@code op}. */
    public int getPostRow(int op) {
        return getField(op, POST_ROW);
    }

    /** Returns the row of the call that completed {@code op}, or {@link EventTable#NONE}. */
    public int getCompletionRow(int op) {
        return getField(op, COMPLETION_ROW);
    }

    int getCommunicator(int op) {
        return getField(op, COMMUNICATOR);
    }

    int getTag(int op) {
        return getField(op, TAG);
    }

    /** Returns the world rank of the other end. After matching, that is the rank of {@link #getPartner}. */
    public int getPeer(int op) {
        return getField(op, PEER);
    }

    /**
     * Returns the operation of {@link #getPeer} that the completion of {@code op} depends on, or {@link
     * EventTable#NONE}.
     */
    int getPartner(int op) {
        return getField(op, PARTNER);
    }

    /** Returns the message size, or the buffer size for a non-blocking receive. */
    long getBytes(int op) {
        return Math.max(0, getRecordedBytes(op));
    }

    boolean hasSize(int op) {
        return getRecordedBytes(op) >= 0;
    }

    void setCompletionRow(int op, int call) {
        setField(op, COMPLETION_ROW, call);
    }

    void setMatchStatus(int op, MatchStatus status) {
        setField(op, STATUS, status.ordinal());
    }

    void setPartner(int op, int peer, int partner) {
        setField(op, PEER, peer);
        setField(op, PARTNER, partner);
    }
}
