package sightline.analysis.path;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.TimeRange;

/**
 * The part of the critical path that is in one process.
 *
 * @param unknown the times before the first event of the process, and after the last of the run
 */
public record ProcessPath(Map<TrackKey, IntervalSet> timesByThread, GpuSegments gpuSegments, IntervalSet unknown) {
    static final ProcessPath NONE = new Builder().build();

    /** GPU work on the path, from the latest. It is ready from {@code readyTimes} on, and runs from {@code starts} to {@code ends}. */
    record GpuSegments(LongColumn rows, LongColumn readyTimes, LongColumn starts, LongColumn ends) {}

    /** Returns the times on the path of each thread and stream. A stream also has the time in which its work is queued. */
    public Map<TrackKey, IntervalSet> findTimesByTrack(EventTable<GpuOp> work) {
        GroupMap<TrackKey, IntervalSet.Builder> streams = new GroupMap<>(IntervalSet.Builder::new);
        for (int index = gpuSegments.rows.size() - 1; index >= 0; index--) {
            streams.getOrCreate(work.getTrack(gpuSegments.rows.getInt(index)).key())
                    .addInterval(gpuSegments.readyTimes.get(index), gpuSegments.ends.get(index));
        }
        Map<TrackKey, IntervalSet> times = new HashMap<>(timesByThread);
        streams.asMap().forEach((stream, builder) -> times.put(stream, builder.build()));
        return times;
    }

    /** Returns the times during which the path is in this process. */
    public IntervalSet findTimes() {
        IntervalSet.Builder times = new IntervalSet.Builder();
        for (int index = gpuSegments.rows.size() - 1; index >= 0; index--) {
            times.addInterval(gpuSegments.readyTimes.get(index), gpuSegments.ends.get(index));
        }
        timesByThread.values().forEach(times::addAll);
        return times.addAll(unknown).build();
    }

    /** Returns when the path last leaves this process. */
    long findEndNs() {
        return timesByThread.values().stream()
                .flatMap(times -> times.findTimeSpan().stream())
                .mapToLong(TimeRange::toNs)
                .reduce(gpuSegments.ends.isEmpty() ? Long.MIN_VALUE : gpuSegments.ends.get(0), Math::max);
    }

    /** Collects intervals from the latest to the earliest. */
    static final class ReverseIntervals {
        private final LongColumnBuilder bounds = new LongColumnBuilder();

        void addInterval(long fromNs, long toNs) {
            if (fromNs < toNs) {
                bounds.add(toNs);
                bounds.add(fromNs);
            }
        }

        private IntervalSet build() {
            LongColumn all = bounds.build();
            IntervalSet.Builder times = new IntervalSet.Builder();
            for (int index = all.size() - 1; index > 0; index -= 2) {
                times.addInterval(all.get(index), all.get(index - 1));
            }
            return times.build();
        }
    }

    /** Takes the segments from the latest to the earliest. */
    static final class Builder {
        private final GroupMap<TrackKey, ReverseIntervals> threads = new GroupMap<>(ReverseIntervals::new);
        private final ReverseIntervals unknown = new ReverseIntervals();
        private final LongColumnBuilder rows = new LongColumnBuilder();
        private final LongColumnBuilder readyTimes = new LongColumnBuilder();
        private final LongColumnBuilder starts = new LongColumnBuilder();
        private final LongColumnBuilder ends = new LongColumnBuilder();

        ReverseIntervals getThreadTimes(TrackKey thread) {
            return threads.getOrCreate(thread);
        }

        ReverseIntervals getUnknownTimes() {
            return unknown;
        }

        void addGpuSegment(int row, long readyNs, long startNs, long endNs) {
            if (readyNs < endNs) {
                rows.add(row);
                readyTimes.add(readyNs);
                starts.add(startNs);
                ends.add(endNs);
            }
        }

        ProcessPath build() {
            Map<TrackKey, IntervalSet> timesByThread = new LinkedHashMap<>();
            threads.asMap().forEach((thread, times) -> timesByThread.put(thread, times.build()));
            return new ProcessPath(
                    timesByThread,
                    new GpuSegments(rows.build(), readyTimes.build(), starts.build(), ends.build()),
                    unknown.build());
        }
    }
}
