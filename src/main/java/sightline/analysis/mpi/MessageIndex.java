package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.stream.IntStream;
import sightline.model.EventRef;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.BinarySearch;
import sightline.util.TimeRange;

/** The matched messages of a loaded run, indexed in order of send time. */
public final class MessageIndex {
    private final MpiJob job;
    private final Int2ObjectMap<TracedProcess> processes = new Int2ObjectOpenHashMap<>();
    /** The receiving rank in the high 32 bits, and its operation in the low. */
    private final LongColumn receives;
    /** The prefix maximum of the arrival times. */
    private final LongColumn maxArrivalTimesNs;

    public MessageIndex(List<TracedProcess> allProcesses, MpiJob job) {
        this.job = job;
        for (TracedProcess process : allProcesses) {
            MpiRank rank = job.findRank(process);
            if (rank != null) {
                processes.putIfAbsent(rank.getRank(), process);
            }
        }
        PairSorter receivesBySendTime = new PairSorter();
        job.forEachMessage((sender, send, receiver, receive) -> receivesBySendTime.addPair(
                sender.getPostTimeNs(send), (long) receiver.getRank() << Integer.SIZE | receive));
        receives = receivesBySendTime.buildSortedValues();
        LongColumnBuilder maxima = new LongColumnBuilder();
        long maximumNs = Long.MIN_VALUE;
        for (int message = 0; message < size(); message++) {
            maximumNs = Math.max(maximumNs, getArrivalTimeNs(message));
            maxima.add(maximumNs);
        }
        maxArrivalTimesNs = maxima.build();
    }

    public int size() {
        return receives.size();
    }

    /** Returns the first message that can be in flight at {@code timeNs}. All earlier ones have arrived. */
    public int findFirstArrivingAtOrAfter(long time) {
        return maxArrivalTimesNs.findFirstAtLeast(0, size(), time);
    }

    /** Returns {@link #size} if there is none. */
    public int findFirstSentAtOrAfter(long time) {
        return BinarySearch.findFirst(0, size(), message -> getSendTimeNs(message) >= time);
    }

    /** Returns the start of the sending call. */
    public long getSendTimeNs(int message) {
        return getSender(message).getPostTimeNs(getSendOperation(message));
    }

    /** Returns the end of the blocking receive, or of the wait for a non-blocking one. */
    public long getArrivalTimeNs(int message) {
        return getReceiver(message).getCompletionTimeNs(getReceiveOperation(message));
    }

    public long getBytes(int message) {
        return getSender(message).getOperations().getBytes(getSendOperation(message));
    }

    public int getTag(int message) {
        return getSender(message).getOperations().getTag(getSendOperation(message));
    }

    public EventRef getSendingCall(int message) {
        MpiRank sender = getSender(message);
        return getCallRef(sender, sender.getOperations().getPostRow(getSendOperation(message)));
    }

    public EventRef getReceivingCall(int message) {
        MpiRank receiver = getReceiver(message);
        return getCallRef(receiver, receiver.getOperations().getCompletionRow(getReceiveOperation(message)));
    }

    /** Returns the messages that {@code call} sent or received. */
    public IntList findMessages(EventRef call) {
        TimeRange time = call.getTimeRange();
        return IntArrayList.toList(IntStream.range(
                        findFirstArrivingAtOrAfter(time.fromNs()), findFirstSentAtOrAfter(time.toNs() + 1))
                .filter(message -> isCall(getSendingCall(message), call) || isCall(getReceivingCall(message), call)));
    }

    private static boolean isCall(EventRef first, EventRef other) {
        return first.table() == other.table() && first.row() == other.row();
    }

    private EventRef getCallRef(MpiRank rank, int row) {
        TracedProcess process = processes.get(rank.getRank());
        return new EventRef(process, process.getEvents().getMpiCalls(), row);
    }

    private MpiRank getReceiver(int message) {
        return job.getRank((int) (receives.get(message) >> Integer.SIZE));
    }

    private int getReceiveOperation(int message) {
        return receives.getInt(message);
    }

    private MpiRank getSender(int message) {
        return job.getRank(getReceiver(message).getOperations().getPeer(getReceiveOperation(message)));
    }

    private int getSendOperation(int message) {
        return getReceiver(message).getOperations().getPartner(getReceiveOperation(message));
    }
}
