package sightline.explain.rules;

/** The size and count limits of the rules. */
final class Thresholds {
    /** The number of repetitions that indicates a loop. */
    static final int MIN_LOOP_ITERATIONS = 4;

    /** The minimum size of a bandwidth-bound copy. */
    static final long LARGE_COPY_BYTES = 64 * 1024;

    /** Below this size, latency dominates the cost of a copy or a message. */
    static final long SMALL_COPY_BYTES = 4096;

    /** A shorter kernel has too little work for its launch configuration to matter. */
    static final long LONG_KERNEL_NS = 50_000;

    private Thresholds() {}
}
