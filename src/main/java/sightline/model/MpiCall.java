package sightline.model;

import java.util.Locale;

/** Describes one MPI call, which can have several rows in the export. */
public record MpiCall(String name, Source source) implements EventDescriptor {

    /**
     * The table that the call was recorded in. A call without arguments is {@code OTHER}, regardless of its function.
     */
    public enum Source {
        P2P("p2p"),
        COLLECTIVE("collectives"),
        START_WAIT("start-wait"),
        OTHER("other");

        private final String title;

        Source(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }

    public boolean isInit() {
        return name.equalsIgnoreCase("MPI_Init") || name.equalsIgnoreCase("MPI_Init_thread");
    }

    /** Returns true for a send or a receive that returns at once. */
    public boolean isNonBlockingMessage() {
        return name.toLowerCase(Locale.ROOT).matches("mpi_(i[bsr]?send|im?recv|isendrecv|start).*");
    }

    public boolean isSend() {
        return source == Source.P2P && name.toLowerCase(Locale.ROOT).contains("send");
    }

    public boolean isFinalize() {
        return name.equalsIgnoreCase("MPI_Finalize");
    }

    @Override
    public EventKind getEventKind() {
        return EventKind.MPI;
    }
}
