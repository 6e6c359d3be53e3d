package sightline.explain.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.path.PathActivity;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.RankTimes;
import sightline.explain.facts.RunFacts;
import sightline.util.Units;

/** Detects MPI time that is not a known wait, in a run without GPU work. */
final class LongMpiCallsRule implements RunRule {
    private final RunFacts facts;

    LongMpiCallsRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        RankTimes ranks = facts.getRankTimes();
        // This time includes the part of the load imbalance whose waits could not be measured.
        long imbalance = Math.max(
                0,
                RunRule.getCostNs(previousFindings, LoadImbalanceRule.RULE_ID)
                        - ranks.computeAverage(RankTimes.Rank::waitTimeNs));
        long costNs = ranks.computeAverage(RankTimes.Rank::getOtherMpiNs) - imbalance;
        if (!facts.getGpuActivity().getDevices().isEmpty()
                || !CostThreshold.DOMINANT.isExceededBy(
                        costNs - RunRule.getCostNs(previousFindings, UnmatchedMpiCallRule.RULE_ID),
                        ranks.getMaxWindowNs())) {
            return Optional.empty();
        }
        RankTimes.Call longest = Collections.max(
                        ranks.getRanks(), Comparator.comparingLong(RankTimes.Rank::getOtherMpiNs))
                .longestCall();
        return Optional.of(new Finding(
                "long-mpi-calls",
                "High MPI communication time",
                costNs,
                longest.function(),
                "The average rank spends " + FindingFormatter.formatPercent(costNs, ranks.getMaxWindowNs())
                        + " of its time in MPI, not counting the waits for other ranks that the trace shows. On the"
                        + " rank with most of it, the longest call is " + longest.function() + ", with "
                        + Units.formatDuration(longest.window().getCostNs()) + ".",
                "Send fewer and smaller messages, and compute while they travel. The reports mpi_event_sum and"
                        + " mpi_comm_sum show which calls and pairs of ranks they are.",
                longest.window().getTimeRange()));
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.MPI_CALL);
    }
}
