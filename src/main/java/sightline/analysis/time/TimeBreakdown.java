package sightline.analysis.time;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.util.TimeRange;

/**
 * Partitions the times of a process or a GPU by activity, in one sweep. An instant belongs to the first activity that
 * has it.
 */
public final class TimeBreakdown {
    private final IntervalCursor[] cursors;
    private final long[] durationsNs;

    public TimeBreakdown(IntervalSet times, IntervalSet... activities) {
        cursors = Stream.of(activities).map(IntervalCursor::new).toArray(IntervalCursor[]::new);
        durationsNs = new long[activities.length + 1];
        for (int index = 0; index < times.size(); index++) {
            attributeRange(0, times.getStartNs(index), times.getEndNs(index));
        }
    }

    /** Replaces the durations with those of the {@code times} inside {@code range}. Ascending ranges are the fastest. */
    public void partitionRange(TimeRange range, IntervalCursor times) {
        Arrays.fill(durationsNs, 0);
        times.splitRange(range.fromNs(), range.toNs(), (fromNs, toNs) -> attributeRange(0, fromNs, toNs), (_, _) -> {});
    }

    private void attributeRange(int activity, long fromNs, long toNs) {
        if (activity == cursors.length) {
            durationsNs[activity] += toNs - fromNs;
            return;
        }
        IntervalCursor cursor = cursors[activity];
        long timeNs = fromNs;
        while (timeNs < toNs) {
            long startNs = Math.clamp(cursor.moveTo(timeNs).getStartNs(), timeNs, toNs);
            if (startNs > timeNs) {
                attributeRange(activity + 1, timeNs, startNs);
            }
            timeNs = Math.min(toNs, cursor.getEndNs());
            durationsNs[activity] += timeNs - startNs;
        }
    }

    /** Returns the duration of each key of {@code activities}, in their order, and the remaining time as that of {@code remainder}. */
    public static <K> Map<K, Long> partitionTimes(
            IntervalSet times, List<Map.Entry<K, IntervalSet>> activities, K remainder) {
        TimeBreakdown breakdown = new TimeBreakdown(
                times, activities.stream().map(Map.Entry::getValue).toArray(IntervalSet[]::new));
        Map<K, Long> durationsNs = new LinkedHashMap<>();
        activities.forEach(activity -> durationsNs.put(activity.getKey(), breakdown.getDurationNs(durationsNs.size())));
        durationsNs.put(remainder, breakdown.getRemainingNs());
        return durationsNs;
    }

    /** {@code activity} is an index into the constructor's arguments, or their number for the remaining time. */
    public long getDurationNs(int activity) {
        return durationsNs[activity];
    }

    /** Returns the time that no activity has: host code for a process, and idle time for a GPU. */
    public long getRemainingNs() {
        return durationsNs[cursors.length];
    }
}
