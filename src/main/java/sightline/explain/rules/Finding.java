package sightline.explain.rules;

import java.util.Comparator;
import java.util.Optional;
import sightline.model.OpenAccSite;
import sightline.model.ProcessTimeRange;
import sightline.util.Units;

/**
 * A performance problem with its evidence and advice. The texts can contain names from the trace.
 *
 * @param ruleId such as {@code copies-around-launches}
 * @param costNs the maximum saving, on the process or GPU where it is largest
 * @param pathNs the part of that which is on the critical path, on any rank
 * @param location the source line with the highest cost, or else a function, kernel or range; can be empty
 * @param directive that location, if it is an OpenACC directive
 * @param worstCase the occurrence with the highest cost
 */
public record Finding(
        String ruleId,
        String title,
        long costNs,
        long pathNs,
        Recurrence recurrence,
        String location,
        Optional<OpenAccSite> directive,
        String evidence,
        String advice,
        Optional<ProcessTimeRange> worstCase) {
    /** A short recording stands for a long run, in which only the recurring costs grow. */
    public enum Recurrence {
        RECURRING(1),
        ONE_TIME(0.1),
        OUTSIDE_WORKING_TIME(0);

        /** The factor on the time by which findings are ranked. */
        private final double weight;

        Recurrence(double weight) {
            this.weight = weight;
        }
    }

    static final Comparator<Finding> RANKING = Comparator.comparing((Finding finding) -> finding.recurrence.weight == 0)
            .thenComparingDouble(finding -> -finding.recurrence.weight * finding.pathNs)
            .thenComparingLong(finding -> -finding.costNs);

    /** Creates a recurring finding without a directive whose whole cost delays the critical path. */
    Finding(
            String ruleId,
            String title,
            long costNs,
            String location,
            String evidence,
            String advice,
            Optional<ProcessTimeRange> worstCase) {
        this(
                ruleId,
                title,
                costNs,
                costNs,
                Recurrence.RECURRING,
                location,
                Optional.empty(),
                evidence,
                advice,
                worstCase);
    }

    Finding withPathTime(long timeNs) {
        return new Finding(
                ruleId,
                title,
                costNs,
                Math.min(costNs, timeNs),
                recurrence,
                location,
                directive,
                evidence,
                advice,
                worstCase);
    }

    Finding withEvidence(String text) {
        return new Finding(ruleId, title, costNs, pathNs, recurrence, location, directive, text, advice, worstCase);
    }

    Finding withRecurrence(Recurrence newRecurrence) {
        return new Finding(
                ruleId, title, costNs, pathNs, newRecurrence, location, directive, evidence, advice, worstCase);
    }

    /** Returns the finding for a remedy that can save only {@code fraction} of the time. */
    Finding scaleCost(double fraction) {
        return new Finding(
                ruleId,
                title,
                Math.round(costNs * fraction),
                Math.round(pathNs * fraction),
                recurrence,
                location,
                directive,
                evidence,
                advice,
                worstCase);
    }

    /** Returns the title with the maximum saving. */
    public String formatHeading() {
        return title + ": up to " + Units.formatDuration(costNs) + (isOneTime() ? ", once" : "")
                + (isPartlyOffPath() ? ", with " + Units.formatDuration(pathNs) + " on the critical path" : "");
    }

    public boolean isOneTime() {
        return recurrence != Recurrence.RECURRING;
    }

    /** Returns true if over a tenth of the cost is not on the critical path. */
    public boolean isPartlyOffPath() {
        return 10 * pathNs < 9 * costNs;
    }
}
