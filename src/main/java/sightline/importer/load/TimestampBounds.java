package sightline.importer.load;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import sightline.model.EventColumn;

/**
 * The time span of a recording, which tells valid timestamps from invalid ones and from those in another time base.
 *
 * @param zeroNs the timestamp of the session's start
 * @param firstEventNs the earliest timestamp that is expected
 * @param statedEndNs the timestamp of the session's end, if the file has a reliable one
 * @param lastEventEndNs replaces a missing {@code statedEndNs}; it scans the file, so it is called only if needed
 * @param uptimeNs what nsys 2026.1 adds to the timestamps of events that are open when the recording stops, or 0
 * @param uptimeIsSystemClock false for older recordings, which have a small {@code uptimeNs} and never add it
 */
public record TimestampBounds(
        long zeroNs,
        long firstEventNs,
        OptionalLong statedEndNs,
        LongSupplier lastEventEndNs,
        long uptimeNs,
        boolean uptimeIsSystemClock) {
    /** Longer than any job, and short enough that sums of durations do not overflow. */
    private static final long MAX_DURATION_NS = Duration.ofDays(90).toNanos();

    /** The profiler still records calls that return while it shuts down. */
    private static final long MIN_MARGIN_NS = Duration.ofSeconds(2).toNanos();

    long getEndNs() {
        return statedEndNs.orElseGet(lastEventEndNs);
    }

    /** Returns the latest timestamp inside the recording, without scanning the file. */
    public long getMaxInsideNs() {
        return statedEndNs.orElse(zeroNs + MAX_DURATION_NS);
    }

    long getMinValidNs() {
        return zeroNs - getMarginNs();
    }

    long getMaxValidNs() {
        return getMaxInsideNs() + getMarginNs();
    }

    private long getMarginNs() {
        return Math.max(MIN_MARGIN_NS, (getMaxInsideNs() - zeroNs) / 10);
    }

    boolean isValid(long timestampNs) {
        return timestampNs != EventColumn.ABSENT && timestampNs >= getMinValidNs() && timestampNs <= getMaxValidNs();
    }

    /** Returns true if the timestamp is beyond the recording, and inside it once the uptime is subtracted. */
    boolean includesUptime(long timestampNs) {
        return timestampNs > (uptimeIsSystemClock ? getMaxInsideNs() : getMaxValidNs())
                && canSubtractUptime(timestampNs);
    }

    /**
     * Returns true if the timestamp can include the uptime, even though it is inside the recording. That happens when
     * the recording is longer than the machine's uptime at its start.
     */
    boolean mayIncludeUptime(long timestampNs) {
        return includesUptime(timestampNs) || (uptimeIsSystemClock && canSubtractUptime(timestampNs));
    }

    private boolean canSubtractUptime(long timestampNs) {
        return uptimeNs > 0 && timestampNs > zeroNs && isValid(timestampNs - uptimeNs);
    }
}
