package sightline.analysis.steps;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import sightline.storage.column.LongColumn;

/**
 * Finds the main loop in a sequence of symbols. Symbols with equal counts form a level of a loop nest. The step is the
 * innermost level that has no substantial level outside it: the stages of an integrator have one, and a step with work
 * in every sixth iteration has none.
 */
final class LoopDetector {
    /** Counts within this fraction of each other are one level. */
    private static final double COUNT_TOLERANCE = 0.15;

    /** An inner level with at most this many iterations for each outer one can be the stages of an integrator. */
    private static final double MAX_STAGE_COUNT = 4.5;

    /** The fraction of the distinct symbols that a substantial level exceeds, around stages and around other loops. */
    private static final double MIN_SYMBOL_FRACTION_AROUND_STAGES = 1.0 / 6;

    private static final double MIN_SYMBOL_FRACTION = 1.0 / 3;

    /** It also needs this fraction of the occurrences, unless it has nearly all symbols, as around an iterative solver. */
    private static final double MIN_OCCURRENCE_FRACTION = 0.05;

    private static final double DOMINANT_SYMBOL_FRACTION = 0.8;

    /** The main loop has at least this fraction of the sequence. */
    private static final double MIN_LENGTH_FRACTION = 0.2;

    private final LongColumn sequence;
    private final int[] counts;

    private LoopDetector(LongColumn sequence, int symbolCount) {
        this.sequence = sequence;
        counts = new int[symbolCount];
        for (int position = 0; position < sequence.size(); position++) {
            counts[sequence.getInt(position)]++;
        }
    }

    /**
     * Returns the position at which each iteration starts, and then the end of the last one.
     *
     * @param weights for each symbol; the main loop is that of the heaviest recurring symbol
     */
    static Optional<LongColumn> findIterations(LongColumn sequence, long[] weights) {
        LoopDetector detector = new LoopDetector(sequence, weights.length);
        return IntStream.range(0, weights.length)
                .filter(symbol -> detector.counts[symbol] >= ProcessSteps.MIN_COUNT)
                .boxed()
                .max(Comparator.<Integer>comparingLong(symbol -> weights[symbol])
                        .thenComparingInt(symbol -> detector.counts[symbol]))
                .flatMap(detector::splitLoop)
                .filter(boundaries -> boundaries.get(boundaries.size() - 1) - boundaries.get(0)
                        >= MIN_LENGTH_FRACTION * sequence.size());
    }

    /** A level whose symbols do not repeat regularly gives way to the next outer one. */
    private Optional<LongColumn> splitLoop(int heaviestSymbol) {
        List<IntList> levels = groupByCount(findLoopSymbols(heaviestSymbol));
        return IntStream.range(selectLevel(levels), levels.size())
                .mapToObj(level -> new LoopSplitter(sequence, counts, levels, level).splitIterations())
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Returns the recurring symbols that mostly occur between the first and the last occurrence of {@code member}. */
    private IntStream findLoopSymbols(int member) {
        int from = 0;
        while (sequence.get(from) != member) {
            from++;
        }
        int[] countsInLoop = new int[counts.length];
        for (int position = from; countsInLoop[member] < counts[member]; position++) {
            countsInLoop[sequence.getInt(position)]++;
        }
        return IntStream.range(0, counts.length)
                .filter(symbol ->
                        counts[symbol] >= ProcessSteps.MIN_COUNT && 2 * countsInLoop[symbol] > counts[symbol]);
    }

    /** Returns the levels from the innermost, each in descending order of count. */
    private List<IntList> groupByCount(IntStream symbols) {
        List<IntList> levels = new ArrayList<>();
        symbols.boxed()
                .sorted(Comparator.comparingInt(symbol -> -counts[symbol]))
                .mapToInt(Integer::intValue)
                .forEach(symbol -> {
                    int levelCount = levels.isEmpty()
                            ? Integer.MAX_VALUE
                            : counts[levels.getLast().getInt(0)];
                    if (levelCount - counts[symbol] > Math.max(1, COUNT_TOLERANCE * levelCount)) {
                        levels.add(new IntArrayList());
                    }
                    levels.getLast().add(symbol);
                });
        return levels;
    }

    private int selectLevel(List<IntList> levels) {
        int selected = 0;
        double symbolCount = 0;
        double occurrenceCount = 0;
        for (int level = 0; level < levels.size(); level++) {
            IntList symbols = levels.get(level);
            long levelOccurrences =
                    symbols.intStream().mapToLong(symbol -> counts[symbol]).sum();
            symbolCount += symbols.size();
            occurrenceCount += (double) levelOccurrences;
            boolean enclosesStages =
                    counts[levels.get(selected).getInt(0)] <= MAX_STAGE_COUNT * counts[symbols.getInt(0)];
            double symbolFraction = symbols.size() / symbolCount;
            if (symbolFraction >= DOMINANT_SYMBOL_FRACTION
                    || (symbolFraction > (enclosesStages ? MIN_SYMBOL_FRACTION_AROUND_STAGES : MIN_SYMBOL_FRACTION)
                            && levelOccurrences >= MIN_OCCURRENCE_FRACTION * occurrenceCount)) {
                selected = level;
            }
        }
        return selected;
    }
}
