package sightline.analysis.steps;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.Optional;

/** The steps whose number modulo {@code length} is {@code phase}. */
public record Period(int length, int phase) {
    /** The fraction of a period's steps that must be among the given ones. */
    private static final double MIN_HIT_FRACTION = 0.8;

    /** The candidates are the most frequent distances to the next few steps, since others can lie in between. */
    private static final int NEIGHBOR_COUNT = 4;

    private static final int MAX_CANDIDATES = 8;

    /**
     * Returns the shortest period that some of {@code numbers} follow from the step {@code first} to {@code last}.
     *
     * @param numbers ascending
     * @param minCount the number of steps that the period must have
     */
    static Optional<Period> findPeriod(IntList numbers, int first, int last, int minCount) {
        Int2IntOpenHashMap distanceCounts = new Int2IntOpenHashMap();
        for (int index = 0; index < numbers.size(); index++) {
            for (int next = index + 1; next < Math.min(numbers.size(), index + 1 + NEIGHBOR_COUNT); next++) {
                distanceCounts.addTo(numbers.getInt(next) - numbers.getInt(index), 1);
            }
        }
        return distanceCounts.int2IntEntrySet().stream()
                .filter(entry -> entry.getIntKey() > 1)
                .sorted(Comparator.comparingInt((Int2IntMap.Entry entry) -> -entry.getIntValue())
                        .thenComparingInt(Int2IntMap.Entry::getIntKey))
                .limit(MAX_CANDIDATES)
                .mapToInt(Int2IntMap.Entry::getIntKey)
                .sorted()
                .mapToObj(length -> findBestPhase(numbers, length))
                .filter(period -> period.isFollowedBy(numbers, first, last, minCount))
                .findFirst();
    }

    private static Period findBestPhase(IntList numbers, int length) {
        Int2IntOpenHashMap countsByPhase = new Int2IntOpenHashMap();
        int best = 0;
        for (int number : numbers) {
            best = countsByPhase.addTo(number % length, 1) >= countsByPhase.get(best) ? number % length : best;
        }
        return new Period(length, best);
    }

    /** Most of the other steps must be missing from {@code numbers}, or else any period would fit. */
    private boolean isFollowedBy(IntList numbers, int first, int last, int minCount) {
        long hitCount = countSteps(numbers);
        int slotCount = Math.floorDiv(last - phase, length) - Math.floorDiv(first - 1 - phase, length);
        // Any two steps are some distance apart, so they must also be at multiples of it, counted from 0 or from 1.
        return hitCount >= minCount
                && (hitCount > 2 || phase <= 1)
                && hitCount >= MIN_HIT_FRACTION * slotCount
                && 2 * (numbers.size() - hitCount) < last - first + 1 - slotCount;
    }

    long countSteps(IntList numbers) {
        return numbers.intStream().filter(this::containsStep).count();
    }

    boolean containsStep(int number) {
        return number % length == phase;
    }
}
