package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.analysis.mpi.OperationTable.Envelope;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.model.ProcessEvents;
import sightline.storage.column.PairSorter;

/** Converts the MPI calls of a process to operations, and tracks each request from its post to its completion. */
final class OperationReader {
    private final EventTable<MpiCall> calls;
    private final MpiCallArguments arguments;
    private final int rank;
    private final CommunicatorRegistry communicators;
    private final List<MpiFunction> functions;
    private final boolean hasDetails;
    private final OperationTable operations = new OperationTable();
    private final Long2ObjectMap<Envelope> persistentRequests = new Long2ObjectOpenHashMap<>();

    /** If an open handle is posted again, the earlier operation needed no wait, and the later one replaces it. */
    private final Long2IntMap openRequests = new Long2IntOpenHashMap();

    private OperationReader(ProcessEvents events, int rank, CommunicatorRegistry communicators) {
        calls = events.getMpiCalls();
        arguments = events.getMpiArguments();
        this.rank = rank;
        this.communicators = communicators;
        functions = MpiFunction.classifyDescriptors(calls);
        hasDetails = hasCallDetails(calls);
        openRequests.defaultReturnValue(EventTable.NONE);
    }

    static OperationTable readOperations(ProcessEvents events, int rank, CommunicatorRegistry communicators) {
        OperationReader reader = new OperationReader(events, rank, communicators);
        EventTable<MpiCall> calls = events.getMpiCalls();

        if (calls.getTracks().size() == 1) {
            IntStream.range(0, calls.size()).forEach(reader::addCall);
            return reader.operations;
        }
        PairSorter callsByStart = new PairSorter();
        for (int call = 0; call < calls.size(); call++) {
            callsByStart.addPair(calls.getStartNs(call), call);
        }
        callsByStart.forEachSorted((_, call) -> reader.addCall((int) call));
        return reader.operations;
    }

    /** Returns false for older recordings, in which no call has a peer, size or communicator. */
    static boolean hasCallDetails(EventTable<MpiCall> calls) {
        return calls.getDescriptors().stream().anyMatch(call -> call.source() != MpiCall.Source.OTHER);
    }

    private void addCall(int call) {
        MpiFunction function = functions.get(calls.getDescriptorId(call));
        Action action = function.action();
        int first = arguments.getFirstPart(call);
        int count = arguments.getFirstPart(call + 1) - first;
        CommunicatorRegistry.Group windows = communicators.getWindowGroup();
        if (calls.isUnfinished(call)) {
            addUnknown(call, action, MatchStatus.UNFINISHED);
        } else if (action == Action.WINDOW_COLLECTIVE && windows != null) {
            operations.setCompletionRow(
                    operations.addOperation(
                            call, new Envelope(action, windows.id(), OperationTable.ANY, 0, 0), MatchStatus.NO_PARTNER),
                    call);
        } else if (calls.getDescriptor(call).source() == MpiCall.Source.OTHER) {
            // Where other calls have details, a message without any went to MPI_PROC_NULL.
            if (action.isCollective()
                    || action == Action.OTHER_BLOCKING
                    || ((action.isMessage() || action == Action.COMPLETE) && !hasDetails)) {
                addUnknown(call, action, MatchStatus.NO_DETAILS);
            }
        } else if (action != Action.SEND_AND_RECEIVE) {
            for (int part = first; part < first + count; part++) {
                addPart(call, part, action, function);
            }
        } else if (count == 2 || (count == 1 && calls.getDurationNs(call) > 0)) {
            // Where both halves have the same peer, tag and size, the profiler writes one row for the two.
            addPart(call, first, Action.SEND, function);
            addPart(call, first + count - 1, Action.RECEIVE, function);
        } else {
            addUnknown(call, action, MatchStatus.NO_DETAILS);
        }
    }

    private void addUnknown(int call, Action action, MatchStatus status) {
        operations.addOperation(
                call, new Envelope(action, OperationTable.UNKNOWN, OperationTable.UNKNOWN, 0, 0), status);
    }

    private void addPart(int call, int part, Action action, MpiFunction function) {
        long request = arguments.getValue(EventColumn.REQUEST, part);
        if (action == Action.COMPLETE) {
            int op = openRequests.remove(request);
            if (op != EventTable.NONE) {
                operations.setCompletionRow(op, call);
            }
            return;
        }
        Envelope envelope =
                action == Action.START ? persistentRequests.get(request) : readEnvelope(call, part, action, function);
        if (envelope == null) {
            return;
        }
        if (function.persistent()) {
            persistentRequests.put(request, envelope);
            return;
        }
        int op = operations.addOperation(call, envelope, getInitialStatus(envelope));
        if (function.blocks() && action != Action.START) {
            operations.setCompletionRow(op, call);
        } else if (request != EventColumn.ABSENT) {
            openRequests.put(request, op);
        }
    }

    private static MatchStatus getInitialStatus(Envelope envelope) {
        return envelope.communicator() == OperationTable.UNKNOWN
                ? MatchStatus.UNKNOWN_COMMUNICATOR
                : MatchStatus.NO_PARTNER;
    }

    /** Returns null if the part transfers no data. */
    private @Nullable Envelope readEnvelope(int call, int part, Action action, MpiFunction function) {
        long peer = arguments.getValue(EventColumn.PEER, part);
        long bytes = arguments.getValue(EventColumn.BYTES, part);
        // Libraries use different values for MPI_ANY_SOURCE and MPI_PROC_NULL. Only a non-blocking receive, or one that
        // received data, can be a wildcard.
        boolean anySource =
                action == Action.RECEIVE && peer < 0 && peer != EventColumn.ABSENT && (!function.blocks() || bytes > 0);
        if (action.isMessage() ? peer < 0 && !anySource : !action.isCollective()) {
            return null;
        }
        int tag = (int) Math.max(OperationTable.ANY, arguments.getValue(EventColumn.TAG, part));
        long handle = arguments.getValue(EventColumn.COMMUNICATOR, part);
        if (handle == EventColumn.ABSENT && action == Action.RECEIVE) {
            // MPI_Mrecv has no communicator, so its source is unknown too.
            return new Envelope(action, OperationTable.ANY, OperationTable.ANY, tag, bytes);
        }
        CommunicatorRegistry.Group group = communicators.findGroup(
                rank,
                handle,
                arguments.getValue(EventColumn.COMMUNICATOR_UID, part) != EventColumn.ABSENT,
                calls.getStartNs(call));
        if (group == null) {
            return new Envelope(action, OperationTable.UNKNOWN, OperationTable.UNKNOWN, tag, bytes);
        }
        return new Envelope(
                action, group.id(), peer < 0 ? OperationTable.ANY : group.getWorldRank((int) peer), tag, bytes);
    }
}
