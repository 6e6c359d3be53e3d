package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.model.EventTable;
import sightline.util.Lazy;

/**
 * Matches the messages sent to one rank with its receives. The messages of one communicator, source and tag form a FIFO
 * channel.
 */
final class PointToPointMatcher {
    private final MpiJob job;
    private final MpiRank receiver;
    private final OperationTable receives;

    /** The sender's rank in the high 32 bits and its operation in the low, sorted by both. */
    private final LongList sends;

    private final int[] channelsBySend;
    private final int[] nextInChannel;
    private final Long2IntMap routes = new Long2IntOpenHashMap();
    private final Long2IntMap channels = new Long2IntOpenHashMap();
    private final IntArrayList heads = new IntArrayList();

    /** For each channel, the number of sends that exceed the explicit receives. Only those can match a wildcard. */
    private final IntArrayList surplusSends = new IntArrayList();

    /** The channels whose order is unknown, since a wildcard may have received one of their messages. */
    private final BitSet uncertain = new BitSet();

    private final Lazy<Map<Wildcard, Candidates>> wildcards = new Lazy<>(this::indexSpareSends);

    private record Wildcard(int communicator, int source, int tag) {}

    /** The sends that a wildcard can match, in order. */
    private static final class Candidates {
        private final IntArrayList sends = new IntArrayList();
        private int next;
        private boolean ambiguous;
    }

    PointToPointMatcher(MpiJob job, MpiRank receiver, LongList sends) {
        this.job = job;
        this.receiver = receiver;
        this.sends = sends;
        receives = receiver.getOperations();
        channelsBySend = new int[sends.size()];
        nextInChannel = new int[sends.size()];
    }

    static long packSend(int rank, int op) {
        return (long) rank << Integer.SIZE | op;
    }

    void matchMessages() {
        for (int send = sends.size() - 1; send >= 0; send--) {
            MpiRank sender = getSender(send);
            OperationTable sent = sender.getOperations();
            int channel = internChannel(
                    sent.getCommunicator(getSendOperation(send)),
                    sender.getRank(),
                    sent.getTag(getSendOperation(send)));
            channelsBySend[send] = channel;
            nextInChannel[send] = heads.set(channel, send);
            surplusSends.set(channel, surplusSends.getInt(channel) + 1);
        }
        int[] posted = IntStream.range(0, receives.size())
                .filter(op -> receives.getAction(op) == Action.RECEIVE
                        && receives.getMatchStatus(op) == MatchStatus.NO_PARTNER)
                .toArray();
        int[] channelsByReceive = new int[posted.length];
        for (int i = 0; i < posted.length; i++) {
            int op = posted[i];
            boolean named = receives.getPeer(op) >= 0 && receives.getTag(op) != OperationTable.ANY;
            channelsByReceive[i] = named
                    ? internChannel(receives.getCommunicator(op), receives.getPeer(op), receives.getTag(op))
                    : EventTable.NONE;
            if (named) {
                surplusSends.set(channelsByReceive[i], surplusSends.getInt(channelsByReceive[i]) - 1);
            }
        }
        BitSet startsLate = alignLateChannels(posted, channelsByReceive);
        for (int i = 0; i < posted.length; i++) {
            int peer = receives.getPeer(posted[i]);
            if (peer != OperationTable.ANY && !job.hasRank(peer)) {
                receives.setMatchStatus(posted[i], MatchStatus.PEER_NOT_RECORDED);
            } else if (channelsByReceive[i] == EventTable.NONE) {
                matchWildcardReceive(posted[i]);
            } else if (receives.getMatchStatus(posted[i]) == MatchStatus.NO_PARTNER) {
                matchIfCausal(posted[i], channelsByReceive[i], startsLate.get(channelsByReceive[i]));
            }
        }
        for (int send = 0; send < sends.size(); send++) {
            if (!isMatched(send) && (startsLate.get(channelsBySend[send]) || uncertain.get(channelsBySend[send]))) {
                getSender(send)
                        .getOperations()
                        .setMatchStatus(
                                getSendOperation(send),
                                startsLate.get(channelsBySend[send])
                                        ? MatchStatus.SEQUENCE_MISMATCH
                                        : MatchStatus.WILDCARD);
            }
        }
    }

    /** Skips the operations whose counterparts precede a recording that started late. Returns the channels of such recordings. */
    private BitSet alignLateChannels(int[] posted, int[] channelsByReceive) {
        Map<Integer, IntList> receivesByChannel = new HashMap<>();
        for (int i = 0; i < posted.length; i++) {
            int firstSend =
                    channelsByReceive[i] == EventTable.NONE ? EventTable.NONE : heads.getInt(channelsByReceive[i]);
            if (firstSend != EventTable.NONE
                    && !(receiver.hasInit() && getSender(firstSend).hasInit())) {
                receivesByChannel
                        .computeIfAbsent(channelsByReceive[i], _ -> new IntArrayList())
                        .add(posted[i]);
            }
        }
        boolean hasWildcards = Arrays.stream(channelsByReceive).anyMatch(channel -> channel == EventTable.NONE);
        BitSet channels = new BitSet();
        receivesByChannel.forEach((channel, channelReceives) -> {
            channels.set(channel);
            int[] channelSends = IntStream.iterate(
                            heads.getInt(channel), send -> send != EventTable.NONE, send -> nextInChannel[send])
                    .toArray();
            IntList sendOps = IntArrayList.toList(Arrays.stream(channelSends).map(this::getSendOperation));
            // A wildcard receive may have taken any of the surplus sends.
            OptionalInt offset = hasWildcards && surplusSends.getInt(channel) > 0
                    ? OptionalInt.empty()
                    : new ChannelAlignment(getSender(channelSends[0]), sendOps, receiver, channelReceives).findOffset();
            int skippedSends = Math.max(0, offset.orElse(channelSends.length));
            heads.set((int) channel, skippedSends < channelSends.length ? channelSends[skippedSends] : EventTable.NONE);
            channelReceives
                    .intStream()
                    .limit(Math.max(0, -offset.orElse(0)))
                    .forEach(receive -> receives.setMatchStatus(receive, MatchStatus.SEQUENCE_MISMATCH));
        });
        return channels;
    }

    /** A receive that completed before the next send was posted was canceled, or its send was not recorded. */
    private void matchIfCausal(int receive, int channel, boolean startsLate) {
        int send = heads.getInt(channel);
        if (send == EventTable.NONE && startsLate) {
            receives.setMatchStatus(receive, MatchStatus.SEQUENCE_MISMATCH);
        } else if (send != EventTable.NONE
                && !startsLate
                && hasNoMessage(receive, send, surplusSends.getInt(channel))) {
            receives.setMatchStatus(
                    receive, receiver.isBlocking(receive) ? MatchStatus.SEQUENCE_MISMATCH : MatchStatus.CANCELED);
            surplusSends.set(channel, surplusSends.getInt(channel) + 1);
        } else {
            matchNextSend(receive, channel);
        }
    }

    private boolean hasNoMessage(int receive, int send, int surplusCount) {
        MpiRank sender = getSender(send);
        if (!receiver.isComplete(receive)) {
            return surplusCount < 0 && receiver.hasFinalize();
        }
        // Counts that agree at the end of both recordings outweigh the clocks.
        boolean countsAgree = surplusCount == 0 && sender.hasFinalize() && receiver.hasFinalize();
        return (surplusCount < 0 || (!countsAgree && receiver.sharesClockWith(sender)))
                && receiver.endsBefore(receive, sender, getSendOperation(send));
    }

    private void matchNextSend(int receive, int channel) {
        int send = heads.getInt(channel);
        if (uncertain.get(channel)) {
            receives.setMatchStatus(receive, MatchStatus.WILDCARD);
        } else if (send != EventTable.NONE) {
            heads.set(channel, nextInChannel[send]);
            MpiRank sender = getSender(send);
            receives.setPartner(receive, sender.getRank(), getSendOperation(send));
            receives.setMatchStatus(receive, MatchStatus.MATCHED);
            sender.getOperations().setPartner(getSendOperation(send), receiver.getRank(), receive);
            sender.getOperations().setMatchStatus(getSendOperation(send), MatchStatus.MATCHED);
        }
    }

    /**
     * nsys does not record the source of a non-blocking wildcard receive. It is matched only if one rank can have sent
     * it.
     */
    private void matchWildcardReceive(int receive) {
        receives.setMatchStatus(receive, MatchStatus.WILDCARD);
        Candidates candidates = wildcards
                .get()
                .get(new Wildcard(
                        receives.getCommunicator(receive), receives.getPeer(receive), receives.getTag(receive)));
        if (candidates == null) {
            return;
        }
        IntArrayList remaining = candidates.sends;
        while (candidates.next < remaining.size() && isMatched(remaining.getInt(candidates.next))) {
            candidates.next++;
        }
        if (candidates.next == remaining.size()) {
            return;
        }
        int first = remaining.getInt(candidates.next);
        boolean certain = !candidates.ambiguous
                && !uncertain.get(channelsBySend[first])
                && receiver.hasInit()
                && getSender(first).hasInit()
                && (receives.getPeer(receive) != OperationTable.ANY
                        || job.hasAllRanksOf(receives.getCommunicator(receive)));
        if (certain) {
            matchNextSend(receive, channelsBySend[first]);
        } else {
            for (; candidates.next < remaining.size(); candidates.next++) {
                uncertain.set(channelsBySend[remaining.getInt(candidates.next)]);
            }
        }
    }

    private Map<Wildcard, Candidates> indexSpareSends() {
        Map<Wildcard, Candidates> index = new HashMap<>();
        for (int op = 0; op < receives.size(); op++) {
            if (receives.getAction(op) == Action.RECEIVE
                    && (receives.getPeer(op) == OperationTable.ANY || receives.getTag(op) == OperationTable.ANY)) {
                index.computeIfAbsent(
                        new Wildcard(receives.getCommunicator(op), receives.getPeer(op), receives.getTag(op)),
                        _ -> new Candidates());
            }
        }
        for (int send = 0; send < sends.size(); send++) {
            if (surplusSends.getInt(channelsBySend[send]) > 0) {
                int communicator = getCommunicator(send);
                int tag = getSender(send).getOperations().getTag(getSendOperation(send));
                addCandidate(
                        index.get(new Wildcard(communicator, getSender(send).getRank(), OperationTable.ANY)), send);
                addCandidate(index.get(new Wildcard(communicator, OperationTable.ANY, tag)), send);
                addCandidate(index.get(new Wildcard(communicator, OperationTable.ANY, OperationTable.ANY)), send);
                addCandidate(index.get(new Wildcard(OperationTable.ANY, OperationTable.ANY, tag)), send);
                addCandidate(index.get(new Wildcard(OperationTable.ANY, OperationTable.ANY, OperationTable.ANY)), send);
            }
        }
        return index;
    }

    private void addCandidate(@Nullable Candidates candidates, int send) {
        if (candidates != null) {
            candidates.sends.add(send);
            int first = candidates.sends.getInt(0);
            candidates.ambiguous |= getSender(first).getRank()
                            != getSender(send).getRank()
                    || getCommunicator(first) != getCommunicator(send);
        }
    }

    private int internChannel(int communicator, int source, int tag) {
        int route = routes.computeIfAbsent((long) communicator << Integer.SIZE | source, _ -> routes.size());
        int channel = channels.computeIfAbsent(
                (long) route << Integer.SIZE | Integer.toUnsignedLong(tag), _ -> channels.size());
        if (channel == heads.size()) {
            heads.add(EventTable.NONE);
            surplusSends.add(0);
        }
        return channel;
    }

    private boolean isMatched(int send) {
        return getSender(send).getOperations().getMatchStatus(getSendOperation(send)) == MatchStatus.MATCHED;
    }

    private int getCommunicator(int send) {
        return getSender(send).getOperations().getCommunicator(getSendOperation(send));
    }

    private MpiRank getSender(int send) {
        return job.getRank((int) (sends.getLong(send) >> Integer.SIZE));
    }

    private int getSendOperation(int send) {
        return (int) sends.getLong(send);
    }
}
