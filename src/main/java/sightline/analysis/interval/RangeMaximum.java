package sightline.analysis.interval;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Answers range maximum queries in logarithmic time, with half a byte per value. */
public final class RangeMaximum {
    private static final int BLOCK_SIZE = 16;

    private final IntToLongFunction values;
    private final @Nullable RangeMaximum blockMaxima;

    public RangeMaximum(int size, IntToLongFunction values) {
        this.values = values;
        long[] maxima = new long[size / BLOCK_SIZE];
        Arrays.setAll(maxima, block -> scanRange(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE));
        blockMaxima = maxima.length == 0 ? null : new RangeMaximum(maxima.length, block -> maxima[block]);
    }

    /** Returns the maximum of the values at {@code [from, to)}, or {@code Long.MIN_VALUE} for an empty range. */
    public long getMaximum(int from, int to) {
        int firstBlock = (from + BLOCK_SIZE - 1) / BLOCK_SIZE;
        int endBlock = to / BLOCK_SIZE;
        if (blockMaxima == null || firstBlock >= endBlock) {
            return scanRange(from, to);
        }
        return Math.max(
                blockMaxima.getMaximum(firstBlock, endBlock),
                Math.max(scanRange(from, firstBlock * BLOCK_SIZE), scanRange(endBlock * BLOCK_SIZE, to)));
    }

    private long scanRange(int from, int to) {
        long max = Long.MIN_VALUE;
        for (int index = from; index < to; index++) {
            max = Math.max(max, values.applyAsLong(index));
        }
        return max;
    }
}
