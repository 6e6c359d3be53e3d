package sightline.model;

/**
 * The compute capability of a GPU, and what one of its streaming multiprocessors (SM) can hold at once. Unknown numbers
 * are 0.
 */
public record Multiprocessor(
        int computeMajor, int computeMinor, int maxWarps, int maxBlocks, int registerCount, int sharedBytes) {
    public static final Multiprocessor UNKNOWN = new Multiprocessor(0, 0, 0, 0, 0, 0);
    public static final int WARP_SIZE = 32;

    public int getMaxThreads() {
        return maxWarps * WARP_SIZE;
    }

    /** Returns text such as {@code 8.6}, or the empty string. */
    public String formatComputeCapability() {
        return computeMajor == 0 ? "" : computeMajor + "." + computeMinor;
    }
}
