package sightline.explain.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.RankTimes;
import sightline.explain.facts.RunFacts;
import sightline.util.Units;

/** Detects wait time that load imbalance does not account for, as when different ranks are late in turn. */
final class LateRanksRule implements RunRule {
    static final String RULE_ID = "late-ranks";

    private final RunFacts facts;
    private final RankTimes ranks;

    LateRanksRule(RunFacts facts) {
        this.facts = facts;
        ranks = facts.getRankTimes();
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        long waitedNs = ranks.computeAverage(RankTimes.Rank::waitTimeNs);
        boolean imbalance = RunRule.getCostNs(previousFindings, LoadImbalanceRule.RULE_ID) > 0;
        long costNs = waitedNs - (imbalance ? ranks.getImbalanceNs() : 0);
        // The longest wait is excluded, since it is often that of the first step.
        if (!CostThreshold.MAJOR.isExceededBy(
                costNs - ranks.computeAverage(RankTimes.Rank::longestWaitNs), ranks.getMaxWindowNs())) {
            return Optional.empty();
        }
        Map.Entry<Integer, RankTimes.Delay> latest = Collections.max(
                ranks.getDelaysByRank().entrySet(),
                Comparator.comparingLong(late -> late.getValue().getTotalNs()));
        RankTimes.Delay delay = latest.getValue();
        return Optional.of(new Finding(
                RULE_ID,
                "MPI wait states: ranks wait for one another",
                costNs,
                delay.getTopSite().getLocation(),
                "The average rank waits " + Units.formatDuration(waitedNs) + " for others, "
                        + FindingFormatter.formatPercent(waitedNs, ranks.getMaxWindowNs())
                        + " of its time"
                        + (imbalance
                                ? "; uneven work explains only " + Units.formatDuration(ranks.getImbalanceNs())
                                : "")
                        + ". They wait longest for rank " + latest.getKey() + ", above all in "
                        + delay.getTopSite().formatText() + ".",
                "Let the ranks run ahead of one another: "
                        + (facts.usesNonBlockingMpi()
                                ? "compute before you wait for the messages"
                                : "post receives and sends early, compute before you wait for them")
                        + ", and drop barriers that the result does not need. The report mpi_wait_sum shows who waits for whom.",
                delay.getLongest().getTimeRange()));
    }
}
