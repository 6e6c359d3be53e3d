package sightline.analysis.scope;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sightline.model.ProcessTimeRange;
import sightline.model.TracedProcess;

/** Tracks the interval with the maximum {@code costNs}. */
public final class MaxIntervalTracker {
    private long maxCostNs;
    private @Nullable ProcessTimeRange timeRange;

    /** Records the interval if {@code costNs}, the attributed part of {@code [fromNs, toNs)}, is the maximum. */
    public void offerInterval(TracedProcess process, long fromNs, long toNs, long costNs) {
        if (costNs > maxCostNs) {
            maxCostNs = costNs;
            timeRange = ProcessTimeRange.createForProcess(process, fromNs, toNs);
        }
    }

    public void merge(MaxIntervalTracker other) {
        if (other.maxCostNs > maxCostNs) {
            maxCostNs = other.maxCostNs;
            timeRange = other.timeRange;
        }
    }

    public long getCostNs() {
        return maxCostNs;
    }

    public Optional<ProcessTimeRange> getTimeRange() {
        return Optional.ofNullable(timeRange);
    }
}
