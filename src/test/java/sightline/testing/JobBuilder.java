package sightline.testing;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import sightline.model.Run;

/** Writes a small MPI job, with one export per requested rank. */
public final class JobBuilder {
    public static final long WORLD = 91;
    public static final int ANY = -1;

    private final int size;
    private final Map<Integer, Rank> ranks = new TreeMap<>();

    public JobBuilder(int size) {
        this.size = size;
    }

    /** Returns the builder of a rank, whose {@code MPI_Init} ends at time 10. */
    public Rank getRank(int number) {
        return ranks.computeIfAbsent(number, _ -> new Rank(number, 100 + number).addCall("MPI_Init", 1, 10));
    }

    /** Returns the builder of a rank whose recording starts after {@code MPI_Init}. */
    public Rank getLateRank(int number, long pid) {
        return ranks.computeIfAbsent(number, _ -> new Rank(number, pid));
    }

    public Run openRun(Path directory) {
        return Traces.openRun(ranks.entrySet().stream()
                .map(rank -> rank.getValue().trace.writeTo(directory.resolve("rank" + rank.getKey() + ".sqlite")))
                .toList());
    }

    /** Builds the calls of one rank. Peers are ranks of the current communicator. */
    public final class Rank {
        private final TraceBuilder trace = new TraceBuilder();
        private final int number;
        private long communicator = WORLD;

        private Rank(int number, long pid) {
            this.number = number;
            trace.setProcess(pid).setRank(number);
            addCommunicator(WORLD, 0, 0, number, size, null);
        }

        public TraceBuilder getTrace() {
            return trace;
        }

        /** Splits a communicator from the world and makes it current. {@code firstMember} is a world rank. */
        public Rank splitCommunicator(long handle, long time, int firstMember, int localRank, int members) {
            addCommunicator(handle, WORLD, time, localRank, members, firstMember);
            return useCommunicator(handle);
        }

        /** Adds an {@code MPI_Comm_dup} of the world and makes it current. nsys records only its parent. */
        public Rank duplicateCommunicator(long handle, long time) {
            addCommunicator(handle, WORLD, time, null, null, null);
            return useCommunicator(handle);
        }

        private void addCommunicator(
                long handle, long parent, long time, Integer localRank, Integer members, Integer first) {
            Object[] processName = {"rank", number, "timestamp", time, "commHandle", handle, "parentHandle", parent};
            Object[] group = {"groupRoot", first, "groupRootUid", first == null ? null : time};
            trace.addRow(
                    "MPI_COMMUNICATORS",
                    TraceBuilder.concatArrays(
                            TraceBuilder.concatArrays(group, processName), "localRank", localRank, "size", members));
        }

        public Rank useCommunicator(long handle) {
            communicator = handle;
            return this;
        }

        public Rank addSend(int to, int tag, long bytes, long start, long end) {
            return addMessage("MPI_Send", to, tag, bytes, null, start, end);
        }

        public Rank addReceive(int from, int tag, long bytes, long start, long end) {
            return addMessage("MPI_Recv", from, tag, bytes, null, start, end);
        }

        /** Adds a nonblocking call with a duration of 1 ns. */
        public Rank postRequest(String name, int peer, int tag, long bytes, long request, long start) {
            return addMessage(name, peer, tag, bytes, request, start, start + 1);
        }

        public Rank addMessage(String name, int peer, int tag, long bytes, Long request, long start, long end) {
            Object[] envelope = {"commHandle", communicator, "remoteRank", peer, "tag", tag};
            trace.addMpi(
                    "P2P",
                    name,
                    start,
                    end,
                    TraceBuilder.concatArrays(envelope, "size", bytes, "requestHandle", request));
            return this;
        }

        /** Adds a call that starts or completes requests, with one row per request. */
        public Rank addRequestCall(String name, long start, long end, long... requests) {
            for (long request : requests) {
                trace.addMpi("START_WAIT", name, start, end, "requestHandle", request);
            }
            return this;
        }

        /** Adds a collective call. Rooted collectives use root 0. */
        public Rank addCollective(String name, long start, long end) {
            trace.addMpi("COLLECTIVES", name, start, end, "commHandle", communicator, "rootRank", 0);
            return this;
        }

        /** Adds a call without peer, size or communicator. */
        public Rank addCall(String name, long start, long end) {
            trace.addMpi("OTHER", name, start, end);
            return this;
        }

        public Rank finishTrace(long time) {
            return addCall("MPI_Finalize", time, time + 1);
        }
    }
}
