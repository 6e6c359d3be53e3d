package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.clock.ClockOffsetEstimator;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.diagnostic.Diagnostic;
import sightline.model.EventKind;
import sightline.model.ProcessId;
import sightline.model.Recording;
import sightline.model.RecordingInfo;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.util.Lazy;
import sightline.util.Parallel;
import sightline.util.Progress;

/**
 * The MPI calls of a run with their messages and collectives matched, on aligned clocks. It loads the calls of all
 * ranks and times, since only its position in a sequence identifies a message.
 */
public final class MpiJob {
    private static final Set<EventKind> REQUIREMENTS = Set.of(EventKind.MPI);

    private final CommunicatorRegistry communicators;
    private final List<MpiRank> ranks;
    private final Int2ObjectMap<MpiRank> byNumber = new Int2ObjectOpenHashMap<>();
    private final Map<ProcessId, MpiRank> byProcess = new HashMap<>();
    private final Map<Integer, Boolean> completeCommunicators = new ConcurrentHashMap<>();

    private final Lazy<Map<Integer, LongSummaryStatistics>> wildcardSendsByReceiver =
            new Lazy<>(this::sumWildcardSends);
    private final int worldSize;
    private final ClockOffsetEstimator clocks;

    public MpiJob(Run run, Progress progress) {
        communicators = new CommunicatorRegistry(run);
        progress.beginStage("Matching MPI calls", run.getRowCount(REQUIREMENTS));
        ranks = Parallel.mapTasks(run.recordings(), recording -> readRanks(recording, progress)).stream()
                .flatMap(List::stream)
                .toList();
        for (MpiRank rank : ranks) {
            byProcess.put(rank.getId(), rank);
            if (rank.getRank() >= 0) {
                byNumber.putIfAbsent(rank.getRank(), rank);
            }
        }
        worldSize = run.findWorldSize().orElse(0);
        List<CollectiveMatcher> collectives = CollectiveMatcher.matchCollectives(ranks, communicators);
        ClockOffsetEstimator estimate = estimateClockOffsets(collectives);
        ranks.forEach(rank -> rank.setClockEstimate(
                estimate.getShiftNs(rank.getClockId()), estimate.getUncertaintyNs(rank.getClockId())));
        matchMessages(progress);
        UnmatchedMessages.classifyOperations(this, communicators);
        clocks = estimateClockOffsets(collectives);
        ranks.forEach(rank -> rank.shiftClock(clocks.getShiftNs(rank.getClockId())));
        collectives.forEach(CollectiveMatcher::linkWaitDependencies);
    }

    /** Returns true if MPI ran on several hosts. On one host, the session start times suffice to align the clocks. */
    public static boolean spansHosts(Run run) {
        return run.recordings().stream()
                        .map(Recording::info)
                        .filter(info -> info.hasData(EventKind.MPI))
                        .map(RecordingInfo::getClockId)
                        .distinct()
                        .count()
                > 1;
    }

    /** Applies the estimated clock corrections to the run that was matched. */
    public Run alignClocks(Run run) {
        return run.withRecordings(run.recordings().stream()
                .map(recording ->
                        recording.shiftBy(clocks.getShiftNs(recording.info().getClockId())))
                .toList());
    }

    public List<Diagnostic> getClockDiagnostics() {
        return clocks.createDiagnostics();
    }

    private List<MpiRank> readRanks(Recording recording, Progress progress) {
        if (!recording.info().hasData(EventKind.MPI)) {
            return List.of();
        }
        return recording.loadEvents(REQUIREMENTS, progress).processes().stream()
                .filter(process -> !process.getEvents().getMpiCalls().isEmpty())
                .map(process -> new MpiRank(process, communicators))
                .toList();
    }

    /** Uses the messages that are matched so far. */
    private ClockOffsetEstimator estimateClockOffsets(List<CollectiveMatcher> collectives) {
        ClockOffsetEstimator estimator =
                new ClockOffsetEstimator(ranks.stream().map(MpiRank::getClockId).toList(), collectives);
        forEachMessage((sender, send, receiver, receive) -> estimator.addMessage(
                sender.getClockId(),
                sender.getPostTimeNs(send),
                receiver.getClockId(),
                receiver.getCompletionTimeNs(receive)));
        estimator.solveOffsets();
        return estimator;
    }

    private void matchMessages(Progress progress) {
        Int2ObjectMap<LongList> sendsTo = new Int2ObjectOpenHashMap<>();
        byNumber.keySet().forEach(rank -> sendsTo.put(rank, new LongArrayList()));
        for (MpiRank sender : byNumber.values()) {
            OperationTable ops = sender.getOperations();
            for (int op = 0; op < ops.size(); op++) {
                if (ops.getAction(op) == Action.SEND && ops.getMatchStatus(op) == MatchStatus.NO_PARTNER) {
                    if (hasRank(ops.getPeer(op))) {
                        sendsTo.get(ops.getPeer(op)).add(PointToPointMatcher.packSend(sender.getRank(), op));
                    } else {
                        ops.setMatchStatus(op, MatchStatus.PEER_NOT_RECORDED);
                    }
                }
            }
        }
        Parallel.runTasks(List.copyOf(byNumber.values()), receiver -> {
            progress.checkCanceled();
            new PointToPointMatcher(this, receiver, sendsTo.get(receiver.getRank())).matchMessages();
        });
    }

    List<MpiRank> getRanks() {
        return ranks;
    }

    boolean hasRank(int rank) {
        return byNumber.containsKey(rank);
    }

    /** Requires {@link #hasRank}. */
    MpiRank getRank(int rank) {
        return byNumber.get(rank);
    }

    /** Returns null for a process without MPI calls. */
    @Nullable
    public MpiRank findRank(TracedProcess process) {
        return byProcess.get(ProcessId.fromProcess(process));
    }

    /**
     * Returns true if all ranks of {@code communicator} were recorded. {@link OperationTable#ANY} selects the world.
     */
    public boolean hasAllRanksOf(int communicator) {
        if (communicator == OperationTable.ANY) {
            return byNumber.size() >= worldSize;
        }
        return completeCommunicators.computeIfAbsent(communicator, id -> {
            CommunicatorRegistry.Group group = communicators.getGroup(id);
            return IntStream.range(0, group.size()).allMatch(local -> hasRank(group.getWorldRank(local)));
        });
    }

    /** Returns the size of a message, or empty for an unmatched non-blocking receive, which records only its buffer size. */
    public OptionalLong findMessageBytes(MpiRank rank, int op) {
        OperationTable ops = rank.getOperations();
        if (ops.getAction(op) != Action.RECEIVE) {
            return OptionalLong.of(ops.getBytes(op));
        }
        if (ops.getMatchStatus(op) == MatchStatus.MATCHED) {
            return OptionalLong.of(getRank(ops.getPeer(op)).getOperations().getBytes(ops.getPartner(op)));
        }
        if (ops.getMatchStatus(op) == MatchStatus.CANCELED || !rank.isComplete(op)) {
            return OptionalLong.of(0);
        }
        return rank.isBlocking(op) ? OptionalLong.of(ops.getBytes(op)) : OptionalLong.empty();
    }

    /**
     * Returns the total size of some unmatched receives. It is known if they are wildcards, and either take all messages
     * that are left for the rank, or those messages have one size.
     */
    public OptionalLong sumWildcardBytes(MpiRank rank, IntList receives) {
        if (receives.isEmpty()) {
            return OptionalLong.of(0);
        }
        LongSummaryStatistics sends = wildcardSendsByReceiver.get().get(rank.getRank());
        if (sends == null
                || !hasAllRanksOf(OperationTable.ANY)
                || sends.getCount() < receives.size()
                || receives.intStream()
                        .anyMatch(op -> rank.getOperations().getMatchStatus(op) != MatchStatus.WILDCARD)) {
            return OptionalLong.empty();
        }
        if (sends.getCount() == receives.size()) {
            return OptionalLong.of(sends.getSum());
        }
        return sends.getMin() == sends.getMax()
                ? OptionalLong.of(sends.getMin() * receives.size())
                : OptionalLong.empty();
    }

    private Map<Integer, LongSummaryStatistics> sumWildcardSends() {
        Map<Integer, LongSummaryStatistics> sizes = new HashMap<>();
        for (MpiRank sender : ranks) {
            OperationTable ops = sender.getOperations();
            for (int op = 0; op < ops.size(); op++) {
                if (ops.getAction(op) == Action.SEND && ops.getMatchStatus(op) == MatchStatus.WILDCARD) {
                    sizes.computeIfAbsent(ops.getPeer(op), _ -> new LongSummaryStatistics())
                            .accept(ops.getBytes(op));
                }
            }
        }
        return sizes;
    }

    /** Visits the rows of the calls that complete an operation for which a recorded peer made no matching call. */
    public void forEachUnmatchedCall(TracedProcess process, IntConsumer visitor) {
        MpiRank rank = findRank(process);
        for (int op = 0; rank != null && op < rank.getOperations().size(); op++) {
            if (rank.getOperations().getMatchStatus(op) == MatchStatus.NO_PARTNER && rank.isComplete(op)) {
                visitor.accept(rank.getOperations().getCompletionRow(op));
            }
        }
    }

    /** Visits each matched message whose arrival was recorded, by receiver and in the order of its receives. */
    void forEachMessage(MessageVisitor visitor) {
        for (MpiRank receiver : ranks) {
            OperationTable ops = receiver.getOperations();
            for (int op = 0; op < ops.size(); op++) {
                if (ops.getAction(op) == Action.RECEIVE
                        && ops.getMatchStatus(op) == MatchStatus.MATCHED
                        && receiver.isComplete(op)) {
                    visitor.visitMessage(getRank(ops.getPeer(op)), ops.getPartner(op), receiver, op);
                }
            }
        }
    }

    interface MessageVisitor {
        void visitMessage(MpiRank sender, int send, MpiRank receiver, int receive);
    }
}
