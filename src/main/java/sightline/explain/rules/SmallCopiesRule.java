package sightline.explain.rules;

import java.util.Optional;
import sightline.util.Units;

/** Detects many copies that are so small that latency dominates their cost. */
final class SmallCopiesRule implements ProcessRule {

    private static final int MIN_OCCURRENCES = 50;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        HostCopyStats copies = new HostCopyStats(context, 0, Thresholds.SMALL_COPY_BYTES);
        FindingBuilder builder = copies.getFindingBuilder();
        if (builder.getOccurrenceCount() < MIN_OCCURRENCES || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                "tiny-copies",
                "Many small copies delay the kernels",
                Units.formatCount(builder.getOccurrenceCount()) + " copies move "
                        + Units.formatBytes(copies.getBytes() / builder.getOccurrenceCount()) + " each on average"
                        + builder.formatSites() + ".",
                builder.getProgrammingModel()
                        .selectText(
                                "Keep scalars such as a residual in the data region, and update them on the host only every few"
                                        + " steps; gather small arrays into one.",
                                "Keep scalars such as a residual in the target data region, and update them on the host only"
                                        + " every few steps; gather small arrays into one.",
                                "Compute results such as a residual only every few steps, and make small fixed-size arrays allocatable, so that they are not copied for each do concurrent loop.",
                                "Pass small inputs as kernel arguments, read results back only every few steps, and gather"
                                        + " the rest into one buffer.")));
    }
}
