package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.path.PathActivity;
import sightline.explain.facts.GpuIdleTime;
import sightline.explain.facts.RunFacts;

/** Detects GPU idle time during MPI calls that no more specific rule accounts for. */
final class GpuIdleInMpiRule implements RunRule {
    private final RunFacts facts;

    GpuIdleInMpiRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        long attributedNs = Stream.of(
                        LoadImbalanceRule.RULE_ID,
                        LateRanksRule.RULE_ID,
                        CopiesInsideMpiRule.RULE_ID,
                        SmallMessagesRule.RULE_ID)
                .mapToLong(rule -> RunRule.getCostNs(previousFindings, rule))
                .sum();
        return facts.findMaxIdleTime(IdleCause.MPI)
                .filter(idle -> 2 * attributedNs <= idle.getTotalNs()
                        && CostThreshold.MAJOR.isExceededBy(idle.getTotalNs(), idle.gpuSpanNs()))
                .map(this::createFinding);
    }

    private Finding createFinding(GpuIdleTime idle) {

        return new Finding(
                "gpu-waits-for-mpi",
                "The GPU is idle during MPI calls",
                idle.getTotalNs(),
                idle.getTopName(),
                idle.formatIdleShare() + " because the host is in MPI, above all in " + idle.getTopName() + ".",
                (facts.usesNonBlockingMpi() ? "Launch" : "Use non-blocking calls, and launch")
                        + " the work that does not need the messages"
                        + facts.getProgrammingModel().formatAsyncClause()
                        + " before you wait for them.",
                idle.getTopStats().getLongest().getTimeRange());
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.MPI_CALL);
    }
}
