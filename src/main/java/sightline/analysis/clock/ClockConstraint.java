package sightline.analysis.clock;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.stream.LongStream;
import sightline.util.TimeRange;

/** Collects the evidence from MPI calls on the shift of a second clock relative to a first. */
final class ClockConstraint {
    /** With fewer samples, their scatter is no estimate of the uncertainty. */
    private static final int MIN_SAMPLES_FOR_SCATTER = 5;

    private static final double SCATTER_QUANTILE = 0.9;

    private final LongArrayList estimates = new LongArrayList();
    private long lowerBoundNs = -TimeRange.MAX_TIME_NS;
    private long upperBoundNs = TimeRange.MAX_TIME_NS;

    /** {@code uncertaintyNs} is {@link TimeRange#MAX_TIME_NS} if it is unbounded. */
    record Estimate(long shiftNs, long uncertaintyNs) {}

    /** Adds the end of one collective, as read on both clocks. */
    void addSimultaneousEvent(long firstClockNs, long secondClockNs) {
        estimates.add(firstClockNs - secondClockNs);
    }

    /** Adds an event on the first clock that caused one on the second. */
    void addLowerBound(long firstClockNs, long secondClockNs) {
        lowerBoundNs = Math.max(lowerBoundNs, firstClockNs - secondClockNs);
    }

    void addUpperBound(long firstClockNs, long secondClockNs) {
        upperBoundNs = Math.min(upperBoundNs, firstClockNs - secondClockNs);
    }

    long getLowerBoundNs() {
        return lowerBoundNs;
    }

    long getUpperBoundNs() {
        return upperBoundNs;
    }

    Estimate estimateShift() {
        boolean bounded = lowerBoundNs > -TimeRange.MAX_TIME_NS && upperBoundNs < TimeRange.MAX_TIME_NS;
        if (estimates.isEmpty()) {
            return bounded
                    ? new Estimate(
                            lowerBoundNs + (upperBoundNs - lowerBoundNs) / 2, Math.abs(upperBoundNs - lowerBoundNs) / 2)
                    : new Estimate(Math.max(lowerBoundNs, Math.min(upperBoundNs, 0)), TimeRange.MAX_TIME_NS);
        }
        long median = computeQuantile(estimates.longStream(), 0.5);
        long toBounds = Math.max(Math.abs(upperBoundNs - median), Math.abs(median - lowerBoundNs));
        long scatter = computeQuantile(
                estimates.longStream().map(estimateNs -> Math.abs(estimateNs - median)), SCATTER_QUANTILE);
        return new Estimate(
                median, estimates.size() < MIN_SAMPLES_FOR_SCATTER ? toBounds : Math.min(toBounds, scatter));
    }

    private long computeQuantile(LongStream values, double fraction) {
        return values.sorted().toArray()[(int) (fraction * (estimates.size() - 1))];
    }
}
