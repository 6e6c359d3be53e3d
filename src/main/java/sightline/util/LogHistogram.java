package sightline.util;

import java.util.Arrays;

/** A histogram of durations with logarithmic bins, since those of one name often span orders of magnitude. */
public final class LogHistogram {
    private final long low;
    private final long high;
    private final long[] counts;
    private final double logLow;
    private final double logSpan;

    /** Creates bins from {@code low} to {@code high}. Histograms with the same limits can be overlaid. */
    public LogHistogram(long low, long high, int bins) {
        this.low = low;
        this.high = high;
        counts = new long[bins];
        logLow = computeLog(low);
        logSpan = computeLog(high) - logLow;
    }

    /** Avoids {@link Math#log1p}, which is several times slower. */
    private static double computeLog(long durationNs) {
        return Math.log(1.0 + (double) durationNs);
    }

    public void addValue(long durationNs) {
        counts[getBinIndex(durationNs)]++;
    }

    public long getLow() {
        return low;
    }

    public long getHigh() {
        return high;
    }

    public int getBinCount() {
        return counts.length;
    }

    public long getCount(int bin) {
        return counts[bin];
    }

    public long getMaxCount() {
        return Arrays.stream(counts).max().orElse(0);
    }

    public int getBinIndex(long durationNs) {
        return Math.max(0, Math.min(counts.length - 1, (int) (getPositionOf(durationNs) * counts.length)));
    }

    /** Returns 0 for the lowest duration and 1 for the highest. */
    public double getPositionOf(long durationNs) {
        return logSpan == 0 ? 0.5 : (computeLog(durationNs) - logLow) / logSpan;
    }

    /** Returns the lower bound of {@code bin} in ns. */
    public double getBinStart(int bin) {
        return Math.expm1(logLow + logSpan * bin / counts.length);
    }
}
