package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import sightline.analysis.steps.ProcessSteps;
import sightline.analysis.steps.StepClass;
import sightline.analysis.steps.StepGroup;
import sightline.analysis.steps.StepSummary;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.RunFacts;
import sightline.report.steps.StepSummaryReport;
import sightline.util.Units;

/** Detects steps that are much slower than the usual one, at no fixed period. */
final class IrregularStepsRule implements RunRule {
    private final RunFacts facts;

    IrregularStepsRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        StepSummary steps = facts.getStepSummary();
        return Optional.ofNullable(steps.getGroupsByClass().get(new StepClass(StepClass.Kind.OUTLIER, 0)))
                .filter(outliers -> outliers.getStepsPerProcess() >= ProcessSteps.MIN_COUNT)
                .filter(outliers -> CostThreshold.MAJOR.isExceededBy(
                        outliers.getExcessPerProcessNs(), steps.getTimeNs() / steps.getProcessCount()))
                .flatMap(outliers -> outliers.findGrowth().map(growth -> createFinding(outliers, growth)));
    }

    private Finding createFinding(StepGroup outliers, StepGroup.Growth growth) {
        StepSummary steps = facts.getStepSummary();
        return new Finding(
                "irregular-steps",
                "A few steps are much slower than the rest",
                outliers.getExcessPerProcessNs(),
                growth.path().isEmpty() ? "" : growth.path().getLast(),
                Units.formatCount(outliers.getStepsPerProcess()) + " of "
                        + Units.formatCount(steps.getStepsPerProcess(), "step") + " take "
                        + Units.formatDuration(outliers.getMeanNs()) + " on average, at no fixed period, and hold "
                        + FindingFormatter.formatPercent(outliers.getTimeNs(), steps.getTimeNs())
                        + " of the time of all steps. "
                        + Units.formatDuration(growth.perStepNs()) + " of the excess of each is in "
                        + StepSummaryReport.formatGrowthPath(growth) + ".",
                "Look at the worst one on the timeline. If it does the same work as a usual step, the cause is outside the"
                        + " program: another job on the node or the GPU, the file system, or the profiler flushing its buffers.",
                Optional.of(outliers.getLongestStep()));
    }
}
