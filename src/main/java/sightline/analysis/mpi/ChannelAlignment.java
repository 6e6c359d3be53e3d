package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import sightline.util.BinarySearch;

/**
 * Aligns the sends and receives of one channel where a recording started after {@code MPI_Init}. The result is an index
 * offset: receive {@code i} took send {@code i + offset}.
 *
 * @param sends the operations of {@code sender}, in order
 * @param receives the operations of {@code receiver}, in order
 */
record ChannelAlignment(MpiRank sender, IntList sends, MpiRank receiver, IntList receives) {
    /** How many offsets below the highest causal one are tried. */
    private static final int MAX_CANDIDATES = 16;

    /** Returns empty if neither the counts nor the times determine the offset. */
    OptionalInt findOffset() {
        int countDifference = sends.size() - receives.size();
        OptionalInt maxOffset = findMaxCausalOffset();
        boolean endsAligned = countDifference <= maxOffset.orElse(countDifference);
        if (endsAligned && sender.hasFinalize() && receiver.hasFinalize()) {
            return OptionalInt.of(countDifference);
        }
        IntStream candidates = IntStream.concat(
                endsAligned && countDifference == 0 ? IntStream.of(0) : IntStream.empty(),
                maxOffset.stream()
                        .flatMap(max -> IntStream.range(0, MAX_CANDIDATES).map(distance -> max - distance)));
        return candidates.reduce((best, next) -> sumWaitsNs(next) > sumWaitsNs(best) ? next : best);
    }

    /** Returns the highest offset at which no message arrives before it is sent, or empty if the times give no bound. */
    private OptionalInt findMaxCausalOffset() {
        return IntStream.range(0, receives.size())
                .flatMap(index -> {
                    int firstTooLate = BinarySearch.findFirst(
                            0,
                            sends.size(),
                            send -> receiver.endsBefore(receives.getInt(index), sender, sends.getInt(send)));
                    return firstTooLate < sends.size() ? IntStream.of(firstTooLate - 1 - index) : IntStream.empty();
                })
                .min();
    }

    /** A call that blocks returns when its partner arrives, so the true offset explains the most time as waiting. */
    private long sumWaitsNs(int offset) {
        long shiftNs = receiver.getEstimatedShiftNs(sender);
        long totalNs = 0;
        for (int index = Math.max(0, -offset); index < Math.min(receives.size(), sends.size() - offset); index++) {
            int receive = receives.getInt(index);
            int send = sends.getInt(index + offset);
            if (receiver.isComplete(receive)) {
                long sentNs = sender.getPostTimeNs(send) + shiftNs;
                long violationNs = Math.max(0, sentNs - receiver.getCompletionTimeNs(receive));
                totalNs += Math.max(0, sentNs - receiver.getWaitStartNs(receive)) - 2 * violationNs;
            }
            long receivePostedNs = receiver.getPostTimeNs(receive) - shiftNs;
            if (sender.isComplete(send) && receivePostedNs <= sender.getCompletionTimeNs(send)) {
                totalNs += Math.max(0, receivePostedNs - sender.getWaitStartNs(send));
            }
        }
        return totalNs;
    }
}
