package sightline.compare;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import sightline.compare.profile.Measurement;

/** The interval that has the true change of a mean in 95% of all experiments, from the variation between repeats. */
public record ConfidenceInterval(double low, double high) {
    static final int LEVEL_PERCENT = 95;

    /** By degrees of freedom in tenths, since each row of a table needs one. */
    private static final Map<Long, Double> QUANTILES = new ConcurrentHashMap<>();

    /**
     * Returns the wider of Student's and Welch's interval, or empty if neither side has repeats. Student's is too narrow if
     * the sides vary unequally, and Welch's if one side has only two runs.
     */
    static Optional<ConfidenceInterval> computeInterval(Measurement before, Measurement after) {
        if (before.runCount() == 1 && after.runCount() == 1) {
            return Optional.empty();
        }
        double margin = Math.max(computeStudentMargin(before, after), computeWelchMargin(before, after));
        double change = after.total() - before.total();
        return Optional.of(new ConfidenceInterval(change - margin, change + margin));
    }

    private static double computeStudentMargin(Measurement before, Measurement after) {
        int degreesOfFreedom = before.runCount() + after.runCount() - 2;
        double sumOfSquares = Stream.of(before, after)
                .mapToDouble(side -> side.variance() * side.runCount() * (side.runCount() - 1))
                .sum();
        return getQuantile(degreesOfFreedom)
                * Math.sqrt(sumOfSquares / degreesOfFreedom * (1.0 / before.runCount() + 1.0 / after.runCount()));
    }

    private static double computeWelchMargin(Measurement before, Measurement after) {
        double variance = before.variance() + after.variance();
        if (before.runCount() == 1 || after.runCount() == 1 || variance == 0) {
            return 0;
        }
        double degreesOfFreedom = variance
                * variance
                / Stream.of(before, after)
                        .mapToDouble(side -> side.variance() * side.variance() / (side.runCount() - 1))
                        .sum();
        return getQuantile(degreesOfFreedom) * Math.sqrt(variance);
    }

    private static double getQuantile(double degreesOfFreedom) {
        return QUANTILES.computeIfAbsent(
                Math.max(10, Math.round(10 * degreesOfFreedom)),
                tenths -> TDistribution.of(tenths / 10.0).inverseCumulativeProbability(0.5 + LEVEL_PERCENT / 200.0));
    }

    boolean containsZero() {
        return low <= 0 && high >= 0;
    }
}
