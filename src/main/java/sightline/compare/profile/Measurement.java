package sightline.compare.profile;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import sightline.util.Moments;

/**
 * A metric of one run, or its mean over repeats. Metrics that a table does not have are 0.
 *
 * @param variance the square of the standard error of {@code total}: from the variation within a single run, and
 *     otherwise from that between the runs
 * @param secondaryMetrics further metrics that are additive, as {@code total} is; NaN if unknown
 */
public record Measurement(double total, double callCount, double variance, int runCount, double[] secondaryMetrics) {
    private static final double[] NO_SECONDARY_METRICS = {};

    public static Measurement createMeasurement(double total) {
        return createMeasurement(total, 0, 0);
    }

    public static Measurement createMeasurement(double total, double callCount, double variance) {
        return new Measurement(total, callCount, variance, 1, NO_SECONDARY_METRICS);
    }

    public Measurement withSecondaryMetrics(double... metrics) {
        return new Measurement(total, callCount, variance, runCount, metrics);
    }

    /** Pools the events of both, which are of one run, so that the distance between their means adds to the variance. */
    Measurement mergeWith(Measurement other) {
        double[] sums = new double[secondaryMetrics.length];
        Arrays.setAll(sums, index -> secondaryMetrics[index] + other.secondaryMetrics[index]);
        Moments pooled = toEventMoments();
        pooled.merge(other.toEventMoments());
        return new Measurement(
                total + other.total, callCount + other.callCount, pooled.getCount() * pooled.getVariance(), 1, sums);
    }

    private Moments toEventMoments() {
        return callCount == 0
                ? Moments.createAround(0)
                : Moments.createFromSummary(Math.round(callCount), total / callCount, variance / callCount);
    }

    /** Returns the mean over the runs of both. */
    public Measurement poolRuns(Measurement other) {
        int count = runCount + other.runCount;
        DoubleBinaryOperator mean = (own, others) -> own + (others - own) * other.runCount / count;
        double[] means = new double[secondaryMetrics.length];
        Arrays.setAll(means, index -> mean.applyAsDouble(secondaryMetrics[index], other.secondaryMetrics[index]));
        Moments pooled = Moments.createFromSummary(runCount, total, variance * runCount);
        pooled.merge(Moments.createFromSummary(other.runCount, other.total, other.variance * other.runCount));
        return new Measurement(
                mean.applyAsDouble(total, other.total),
                mean.applyAsDouble(callCount, other.callCount),
                pooled.getVariance() / count,
                count,
                means);
    }

    /** Returns the measurement of {@code count} runs that lack this row. */
    Measurement createZero(int count) {
        return new Measurement(0, 0, 0, count, new double[secondaryMetrics.length]);
    }

    public Measurement divideByCount(double units) {
        return new Measurement(
                total / units,
                callCount / units,
                variance / (units * units),
                runCount,
                Arrays.stream(secondaryMetrics).map(metric -> metric / units).toArray());
    }
}
