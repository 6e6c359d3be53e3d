package sightline.explain.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sightline.explain.facts.RankTimes;
import sightline.explain.facts.RunFacts;
import sightline.util.Units;

/** Detects a rank with more useful time than the others, which then wait for it. */
final class LoadImbalanceRule implements RunRule {
    static final String RULE_ID = "load-imbalance";

    private final RankTimes ranks;

    LoadImbalanceRule(RunFacts facts) {
        ranks = facts.getRankTimes();
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        if (!CostThreshold.MAJOR.isExceededBy(ranks.getImbalanceNs(), ranks.getMaxWindowNs())) {
            return Optional.empty();
        }
        RankTimes.Rank busiest = Collections.max(ranks.getRanks(), Comparator.comparingLong(RankTimes.Rank::usefulNs));
        RankTimes.Rank leastBusy =
                Collections.min(ranks.getRanks(), Comparator.comparingLong(RankTimes.Rank::usefulNs));
        if (!CostThreshold.MAJOR.isExceededBy(leastBusy.windowNs() - leastBusy.usefulNs(), ranks.getMaxWindowNs())) {
            // The rank with the least useful time has a shorter recording, and does not wait.
            return Optional.empty();
        }
        Optional<RankTimes.Delay> causedWaits =
                Optional.ofNullable(ranks.getDelaysByRank().get(busiest.number()));
        double mean = ranks.getUsefulTimeStats().getAverage();
        return Optional.of(new Finding(
                RULE_ID,
                busiest.title() + " has more work than the others",
                ranks.getImbalanceNs(),
                causedWaits.map(delay -> delay.getTopSite().getLocation()).orElse(""),
                busiest.title() + " spends " + Units.formatDuration(busiest.usefulNs())
                        + " outside MPI and the average rank "
                        + Units.formatDuration(mean) + ": a load balance of "
                        + Units.formatFixed(mean / (double) busiest.usefulNs(), 2) + "."
                        + causedWaits
                                .map(delay -> " The others wait " + Units.formatDuration(delay.getTotalNs())
                                        + " for it between them, above all in "
                                        + delay.getTopSite().formatText() + ".")
                                .orElse(""),
                "Split the work more evenly between the ranks. sightline stats --by-rank shows which directive or"
                        + " kernel is uneven.",
                causedWaits
                        .map(RankTimes.Delay::getLongest)
                        .orElse(leastBusy.longestCall().window())
                        .getTimeRange()));
    }
}
