package sightline.util;

import java.util.Collection;
import java.util.List;

/** The count and variance of a stream of values. It sums deviations from an origin near the mean, for precision. */
public final class Moments {
    private long count;
    private double origin = Double.NaN;
    private double sum;
    private double sumOfSquares;

    /** Creates an empty instance for values whose mean is known. Otherwise the first value is the origin. */
    public static Moments createAround(double mean) {
        return createFromSummary(0, mean, 0);
    }

    public static Moments createFromSummary(long count, double mean, double variance) {
        Moments moments = new Moments();
        moments.count = count;
        moments.origin = mean;
        moments.sumOfSquares = variance * Math.max(0, count - 1);
        return moments;
    }

    public void addValue(double value) {
        addValues(value, 1);
    }

    public void addValues(double value, long valueCount) {
        if (Double.isNaN(origin)) {
            origin = value;
        }
        double deviation = value - origin;
        count += valueCount;
        sum += valueCount * deviation;
        sumOfSquares += valueCount * deviation * deviation;
    }

    /** Adds the values of {@code other}. */
    public void merge(Moments other) {
        if (other.count == 0) {
            return;
        }
        if (Double.isNaN(origin)) {
            origin = other.origin;
        }
        double distance = other.origin - origin;
        count += other.count;
        sum += other.sum + other.count * distance;
        sumOfSquares += other.sumOfSquares + 2 * distance * other.sum + other.count * distance * distance;
    }

    public long getCount() {
        return count;
    }

    /** Returns the sample variance, which is 0 for fewer than two values. */
    public double getVariance() {
        return computePooledVariance(List.of(this));
    }

    /** Returns the sample variance of the values about the mean of their own group. No group may be empty. */
    public static double computePooledVariance(Collection<Moments> groups) {
        long degreesOfFreedom = 0;
        double squaredDeviations = 0;
        for (Moments group : groups) {
            degreesOfFreedom += group.count - 1;
            squaredDeviations += group.sumOfSquares - group.sum * group.sum / group.count;
        }
        return degreesOfFreedom <= 0 ? 0 : Math.max(0, squaredDeviations) / degreesOfFreedom;
    }
}
