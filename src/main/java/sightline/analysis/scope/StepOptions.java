package sightline.analysis.scope;

/**
 * How a scope defines and selects time steps.
 *
 * @param name the NVTX ranges that are the steps, or the empty string to detect them
 * @param isPerStep whether a comparison is by the mean step
 */
public record StepOptions(String name, boolean isPerStep, StepRange range) {
    public static final StepOptions DEFAULT = new StepOptions("", false, StepRange.ALL);

    public StepOptions withRange(StepRange newRange) {
        return new StepOptions(name, isPerStep, newRange);
    }
}
