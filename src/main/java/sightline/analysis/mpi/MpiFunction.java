package sightline.analysis.mpi;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.model.EventTable;
import sightline.model.MpiCall;

/**
 * The properties of an MPI function that matching depends on.
 *
 * @param blocks whether the operation is complete when the call returns
 * @param persistent whether the call only creates a request, which {@code MPI_Start} posts any number of times
 */
public record MpiFunction(Action action, boolean blocks, boolean persistent) {
    private static final Pattern NAME = Pattern.compile("mpi_(i?)(\\w+?)(_init)?(?:_c)?");

    /** The role of a function in matching. */
    public enum Action {
        SEND,
        RECEIVE,
        SEND_AND_RECEIVE,
        /** No rank leaves before all have entered. */
        ALL_WAIT_FOR_ALL,
        /** Any other collective. A rank may leave early, and may wait for any rank, as the root of a large broadcast does. */
        MAY_WAIT_FOR_ALL,
        /** A collective on a window, which nsys records without its communicator. */
        WINDOW_COLLECTIVE,
        /** Can wait for another rank, and has no recorded peer. */
        OTHER_BLOCKING,
        START,
        COMPLETE,

        OTHER;

        public boolean isMessage() {
            return this == SEND || this == RECEIVE || this == SEND_AND_RECEIVE;
        }

        boolean isCollective() {
            return this == ALL_WAIT_FOR_ALL || this == MAY_WAIT_FOR_ALL || this == WINDOW_COLLECTIVE;
        }
    }

    static MpiFunction classifyCall(MpiCall call) {
        Matcher name = NAME.matcher(call.name().toLowerCase(Locale.ROOT));
        if (!name.matches()) {
            return new MpiFunction(Action.OTHER, true, false);
        }
        boolean immediate = !name.group(1).isEmpty();
        boolean persistent = name.group(3) != null;
        return new MpiFunction(getAction(name.group(2), call.source()), !immediate && !persistent, persistent);
    }

    static List<MpiFunction> classifyDescriptors(EventTable<MpiCall> calls) {
        return calls.getDescriptors().stream().map(MpiFunction::classifyCall).toList();
    }

    private static Action getAction(String stem, MpiCall.Source source) {
        return switch (stem) {
            case "send", "bsend", "ssend", "rsend" -> Action.SEND;
            case "recv", "mrecv" -> Action.RECEIVE;
            case "sendrecv", "sendrecv_replace" -> Action.SEND_AND_RECEIVE;
            case "barrier", "allreduce", "allgather", "alltoall", "reduce_scatter_block" -> Action.ALL_WAIT_FOR_ALL;
            case "allgatherv",
                    "alltoallv",
                    "alltoallw",
                    "reduce_scatter",
                    "bcast",
                    "scatter",
                    "scatterv",
                    "reduce",
                    "gather",
                    "gatherv",
                    "scan",
                    "exscan" -> Action.MAY_WAIT_FOR_ALL;
            case "win_fence", "win_create", "win_create_dynamic", "win_allocate", "win_allocate_shared", "win_free" ->
                Action.WINDOW_COLLECTIVE;
            case "win_start",
                    "win_complete",
                    "win_wait",
                    "win_lock",
                    "win_lock_all",
                    "win_unlock",
                    "win_unlock_all",
                    "win_flush",
                    "win_flush_all",
                    "probe",
                    "mprobe" -> Action.OTHER_BLOCKING;
            case "start", "startall" -> Action.START;
            case "wait", "waitall", "waitany", "waitsome", "test", "testall", "testany", "testsome" -> Action.COMPLETE;

            default -> source == MpiCall.Source.COLLECTIVE ? Action.MAY_WAIT_FOR_ALL : Action.OTHER;
        };
    }
}
