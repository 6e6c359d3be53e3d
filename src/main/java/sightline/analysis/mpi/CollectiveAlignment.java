package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.util.BinarySearch;

/**
 * Aligns two ranks' collectives on one communicator where a recording started after {@code MPI_Init}. The result is an
 * index offset: call {@code i} of {@code reference} is call {@code i + offset} of {@code other}.
 */
record CollectiveAlignment(MpiRank reference, IntList referenceOps, MpiRank other, IntList otherOps) {
    /** How many calls the clocks of two hosts can be apart. */
    private static final int MAX_CLOCK_ERROR_CALLS = 256;

    private static final int MAX_SAMPLES = 64;

    /** How well the calls end together at one offset. */
    private record Fit(int offset, long errorNs, long distanceNs) {}

    /** Returns empty if the function names agree at no offset. */
    OptionalInt findOffset() {
        int countDifference = otherOps.size() - referenceOps.size();
        boolean synchronizes = referenceOps
                .intStream()
                .anyMatch(op -> reference.getOperations().getAction(op) == Action.ALL_WAIT_FOR_ALL);
        if ((reference.hasFinalize() && other.hasFinalize()) || (countDifference == 0 && !synchronizes)) {
            return OptionalInt.of(countDifference);
        }
        long middleNs = Math.max(getEndNs(reference, referenceOps, 0), getEndNs(other, otherOps, 0)) / 2
                + Math.min(
                                getEndNs(reference, referenceOps, referenceOps.size() - 1),
                                getEndNs(other, otherOps, otherOps.size() - 1))
                        / 2;
        int nearest = findIndex(other, otherOps, middleNs) - findIndex(reference, referenceOps, middleNs);
        int radius = reference.sharesClockWith(other) ? 2 : MAX_CLOCK_ERROR_CALLS;
        return IntStream.rangeClosed(nearest - radius, nearest + radius)
                .mapToObj(this::computeFit)
                .flatMap(Optional::stream)
                .min(Comparator.comparingLong(Fit::errorNs).thenComparingLong(Fit::distanceNs))
                .stream()
                .mapToInt(Fit::offset)
                .findFirst();
    }

    /** At the true offset, the ends differ by a constant: the clock error, which is 0 on one host. */
    private Optional<Fit> computeFit(int offset) {
        int from = Math.max(0, -offset);
        int pairCount = Math.min(referenceOps.size(), otherOps.size() - offset) - from;
        int minPairCount =
                reference.sharesClockWith(other) ? 1 : (Math.min(referenceOps.size(), otherOps.size()) + 1) / 2;
        int[] indexes =
                IntStream.range(from, from + Math.min(pairCount, MAX_SAMPLES)).toArray();
        if (pairCount < minPairCount
                || Arrays.stream(indexes)
                        .anyMatch(index -> !reference
                                .getFunctionName(referenceOps.getInt(index))
                                .equals(other.getFunctionName(otherOps.getInt(index + offset))))) {
            return Optional.empty();
        }
        long[] differencesNs = Arrays.stream(indexes)
                .mapToLong(
                        index -> getEndNs(other, otherOps, index + offset) - getEndNs(reference, referenceOps, index))
                .sorted()
                .toArray();
        long medianNs = differencesNs[differencesNs.length / 2];
        long expectedNs = reference.sharesClockWith(other) ? 0 : medianNs;
        return Optional.of(new Fit(
                offset,
                Arrays.stream(differencesNs)
                                .map(difference -> Math.abs(difference - expectedNs))
                                .sum()
                        / indexes.length,
                Math.abs(medianNs)));
    }

    private static int findIndex(MpiRank rank, IntList ops, long timeNs) {
        return BinarySearch.findFirst(0, ops.size(), index -> getEndNs(rank, ops, index) >= timeNs);
    }

    private static long getEndNs(MpiRank rank, IntList ops, int index) {
        int op = ops.getInt(index);
        return rank.isComplete(op) ? rank.getCompletionTimeNs(op) : rank.getPostTimeNs(op);
    }
}
