package sightline.analysis.steps;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * Splits a sequence into iterations that each have every symbol of one level equally often. Their order can vary, as
 * it does under dimensional splitting, where each step runs three stages in x and three in z, in alternating order.
 */
final class LoopSplitter {
    private static final int MAX_OCCURRENCES_PER_ITERATION = 8;

    /** The fraction of the iterations that must have each symbol exactly as often as expected. */
    private static final double MIN_REGULAR_FRACTION = 0.7;

    private static final int NO_ANCHOR = -1;

    /** The position of a symbol in the loop nest, relative to the level that is split. */
    private enum Nesting {
        INNER,
        LEVEL,
        OUTER,
        NOT_IN_LOOP
    }

    private final LongColumn sequence;
    private final int[] counts;
    private final IntList level;
    private final Nesting[] nestings;

    /** {@code levels} are as {@link LoopDetector} groups them, from the innermost. */
    LoopSplitter(LongColumn sequence, int[] counts, List<IntList> levels, int levelIndex) {
        this.sequence = sequence;
        this.counts = counts;
        level = levels.get(levelIndex);
        nestings = new Nesting[counts.length];
        Arrays.fill(nestings, Nesting.NOT_IN_LOOP);
        for (int index = 0; index < levels.size(); index++) {
            Nesting nesting = index < levelIndex ? Nesting.INNER : index == levelIndex ? Nesting.LEVEL : Nesting.OUTER;
            levels.get(index).intStream().forEach(symbol -> nestings[symbol] = nesting);
        }
    }

    /** Returns the result of {@link LoopDetector#findIterations}, for the shortest iterations that are regular. */
    Optional<LongColumn> splitIterations() {
        return Stream.concat(
                        Stream.of(new Split(1, findAnchor())),
                        IntStream.rangeClosed(1, MAX_OCCURRENCES_PER_ITERATION)
                                .mapToObj(quota -> new Split(quota, NO_ANCHOR)))
                .filter(Split::splitSequence)
                .findFirst()
                .map(this::attachInnerSymbols);
    }

    /** Returns the first symbol with the level's median count. One with a higher count also occurs outside the loop. */
    private int findAnchor() {
        int medianCount = counts[level.getInt(level.size() / 2)];
        return sequence.streamValues()
                .mapToInt(symbol -> (int) symbol)
                .filter(symbol -> nestings[symbol] == Nesting.LEVEL && counts[symbol] <= medianCount)
                .findFirst()
                .orElseThrow();
    }

    private Nesting getNesting(int position) {
        return position < 0 || position >= sequence.size() ? Nesting.NOT_IN_LOOP : nestings[sequence.getInt(position)];
    }

    /**
     * One attempt, with {@code quota} occurrences of each symbol in an iteration. An iteration starts at the anchor, which
     * keeps the phase when a symbol is missing or extra. Without an anchor, it starts when the previous one is complete.
     */
    private final class Split {
        private final int quota;
        private final int anchor;
        private final int[] seenCounts = new int[counts.length];

        /** The positions of the first and the last symbol of the level in each iteration. */
        private final LongColumnBuilder firsts = new LongColumnBuilder();

        private final LongColumnBuilder lasts = new LongColumnBuilder();
        private int first = -1;
        private int last;
        private int expectedCount;
        private int excessCount;
        private int regularCount;

        Split(int quota, int anchor) {
            this.quota = quota;
            this.anchor = anchor;
        }

        /** Returns true if the iterations are regular. */
        boolean splitSequence() {
            int completeCount = quota * level.size();
            for (int position = 0; position < sequence.size(); position++) {
                int symbol = sequence.getInt(position);
                if (nestings[symbol] == Nesting.LEVEL && (first >= 0 || anchor == NO_ANCHOR || symbol == anchor)) {
                    if (anchor == NO_ANCHOR
                            ? expectedCount == completeCount
                            : symbol == anchor && 2 * expectedCount > completeCount) {
                        finishIteration();
                    }
                    addSymbol(symbol, position);
                }
            }
            if (2 * expectedCount > completeCount) {
                finishIteration();
            }
            return firsts.size() >= ProcessSteps.MIN_COUNT && regularCount >= MIN_REGULAR_FRACTION * firsts.size();
        }

        private void addSymbol(int symbol, int position) {
            first = first < 0 ? position : first;
            if (seenCounts[symbol]++ < quota) {
                expectedCount++;
                last = position;
            } else {
                excessCount++;
            }
        }

        private void finishIteration() {
            firsts.add(first);
            lasts.add(last);
            regularCount += expectedCount == quota * level.size() && excessCount == 0 ? 1 : 0;
            level.forEach(symbol -> seenCounts[symbol] = 0);
            first = -1;
            expectedCount = 0;
            excessCount = 0;
        }
    }

    /**
     * The inner symbols between two iterations belong to either. Those before the first iteration and after the last
     * one tell how they divide.
     */
    private LongColumn attachInnerSymbols(Split split) {
        int count = split.firsts.size();
        int[] head = findInnerPositions((int) split.firsts.get(0), -1, -1);
        int[] tail = findInnerPositions((int) split.lasts.get(count - 1), 1, sequence.size());
        int firstGapSize = findInnerPositions((int) split.lasts.get(0), 1, (int) split.firsts.get(1)).length;
        int headSize = tail.length == 0 ? head.length : Math.clamp(firstGapSize - tail.length, 0, head.length);
        LongColumnBuilder boundaries = new LongColumnBuilder();
        boundaries.add(headSize == 0 ? split.firsts.get(0) : head[headSize - 1]);
        for (int index = 1; index < count; index++) {
            int boundary = (int) split.firsts.get(index);
            int innerCount = 0;
            for (int position = (int) split.lasts.get(index - 1); headSize > 0 && position < boundary; position++) {
                if (getNesting(position) == Nesting.INNER && innerCount++ == tail.length) {
                    boundary = position;
                }
            }
            boundaries.add(boundary);
        }
        int end = (int) split.lasts.get(count - 1) + 1;
        while (getNesting(end) == Nesting.INNER || getNesting(end) == Nesting.OUTER) {
            end++;
        }
        boundaries.add(end);
        return boundaries.build();
    }

    /** Walks from {@code start} in {@code direction} until {@code limit} or a symbol that is not part of the loop. */
    private int[] findInnerPositions(int start, int direction, int limit) {
        return IntStream.iterate(
                        start + direction,
                        position -> position != limit && getNesting(position) != Nesting.NOT_IN_LOOP,
                        position -> position + direction)
                .filter(position -> getNesting(position) == Nesting.INNER)
                .toArray();
    }
}
