package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.Phase;
import sightline.explain.facts.RunFacts;

/** Detects a startup or a teardown that the program's own code makes long. */
final class LongPhaseRule implements RunRule {
    private final RunFacts facts;
    private final boolean isStartup;

    private LongPhaseRule(RunFacts facts, boolean isStartup) {
        this.facts = facts;
        this.isStartup = isStartup;
    }

    static LongPhaseRule createForStartup(RunFacts facts) {
        return new LongPhaseRule(facts, true);
    }

    static LongPhaseRule createForTeardown(RunFacts facts) {
        return new LongPhaseRule(facts, false);
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        return (isStartup ? facts.getPhases().getStartup() : facts.getPhases().getTeardown())
                .filter(phase -> CostThreshold.LARGE.isExceededBy(
                        phase.ownNs(), facts.getTraceSpan().getLengthNs()))
                .map(this::createFinding);
    }

    private Finding createFinding(Phase phase) {
        String readyEvent = facts.getGpuActivity().getDevices().isEmpty() ? "MPI_Init returns" : "the first GPU work";
        return new Finding(
                        isStartup ? "start-up" : "wind-down",
                        isStartup
                                ? "Long startup in the program's own code"
                                : "Long teardown in the program's own code",
                        phase.ownNs(),
                        "",
                        FindingFormatter.formatPercent(
                                        phase.ownNs(), facts.getTraceSpan().getLengthNs())
                                + " of the trace is the program's own code "
                                + (isStartup ? "before " + readyEvent : "after the last GPU work")
                                + "." + phase.ownCode(),
                        "A long run pays this only once. If it matters in real runs too, port that code to the GPU, or run it on more cores.",
                        Optional.of(phase.times()))
                .withRecurrence(Finding.Recurrence.OUTSIDE_WORKING_TIME);
    }
}
