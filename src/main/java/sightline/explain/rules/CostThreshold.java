package sightline.explain.rules;

/**
 * The fraction of a base duration that a cost must reach to be reported. A rule with a more specific cause has a lower
 * one. The base is the working time without its one-time gaps, since a short recording represents a long run.
 */
enum CostThreshold {
    MINOR(20),
    MAJOR(10),
    LARGE(5),
    DOMINANT(3);

    private static final long MIN_COST_NS = 1_000_000;

    private final int divisor;

    CostThreshold(int divisor) {
        this.divisor = divisor;
    }

    boolean isExceededBy(long costNs, long baseNs) {
        return costNs >= Math.max(MIN_COST_NS, baseNs / divisor);
    }
}
