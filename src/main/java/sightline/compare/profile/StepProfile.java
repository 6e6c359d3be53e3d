package sightline.compare.profile;

import java.util.OptionalDouble;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import sightline.util.Moments;

/**
 * The steps of a run, in a size that does not depend on their number.
 *
 * @param name of their NVTX ranges, or the empty string if they are inferred
 * @param count per process; 0 if there are none
 * @param slowestStep the number of the slowest one after the warm-up
 * @param blockSize a power of 2: how many consecutive steps are summed in each block
 * @param blockSumsNs of the steps after the warm-up, each averaged over the ranks
 */
public record StepProfile(
        String name,
        long count,
        boolean hasUnclosedSteps,
        int slowestStep,
        int blockSize,
        long[] blockSumsNs,
        int[] blockCounts) {
    static final int MAX_BLOCK_COUNT = 256;

    public boolean isEmpty() {
        return count == 0;
    }

    /** Returns true if both runs have steps, and those are NVTX ranges of one name. */
    public boolean hasSameRanges(StepProfile other) {
        return !isEmpty() && !other.isEmpty() && !name.isEmpty() && name.equals(other.name);
    }

    /** Returns a noun for one step, such as {@code 'timestep'}. */
    public String getTitle() {
        return name.isEmpty() ? "inferred step" : "'" + name + "'";
    }

    /**
     * Returns the variance of the mean difference between steps of equal index. Unlike that of the two means, it leaves out
     * work that recurs every few steps.
     */
    public OptionalDouble computePairedVariance(StepProfile other) {
        int size = Math.max(blockSize, other.blockSize);
        Moments differences = new Moments();
        for (int block = 0; block < MAX_BLOCK_COUNT; block++) {
            long stepCount = sumBlocks(block, size, index -> blockCounts[index]);
            if (stepCount > 0 && stepCount == other.sumBlocks(block, size, index -> other.blockCounts[index])) {
                long differenceNs = other.sumBlocks(block, size, index -> other.blockSumsNs[index])
                        - sumBlocks(block, size, index -> blockSumsNs[index]);
                differences.addValue((double) differenceNs / stepCount);
            }
        }
        return differences.getCount() > 1
                ? OptionalDouble.of(differences.getVariance() / differences.getCount())
                : OptionalDouble.empty();
    }

    /** Sums the own blocks that make up {@code block} of the larger {@code size}. */
    private long sumBlocks(int block, int size, IntToLongFunction valueByIndex) {
        long ratio = size / blockSize;
        return LongStream.range(block * ratio, Math.min(blockCounts.length, (block + 1) * ratio))
                .map(index -> valueByIndex.applyAsLong((int) index))
                .sum();
    }
}
