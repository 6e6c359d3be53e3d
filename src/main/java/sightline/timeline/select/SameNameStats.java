package sightline.timeline.select;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import sightline.analysis.scope.EventDurations;
import sightline.analysis.scope.Scope;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.NvtxRange;
import sightline.model.TracedProcess;
import sightline.util.Distribution;
import sightline.util.LogHistogram;
import sightline.util.Progress;
import sightline.util.Units;

/**
 * All events of a run that have the name of a given one.
 *
 * @param shorterCount the number of same-name events that are shorter than the selected event
 * @param otherCount how many of them are not the event itself, which can be outside the scope
 */
public record SameNameStats(
        LogHistogram histogram, long count, long totalNs, double median, long shorterCount, long otherCount) {
    private static final int BIN_COUNT = 40;

    /**
     * Makes two passes over the events in scope. Returns empty for fewer than two events, or if none has a duration.
     */
    public static Optional<SameNameStats> computeStats(
            EventRef event, List<TracedProcess> processes, Scope scope, Progress progress) {
        EventDurations durations = new EventDurations(processes, scope, createNameFilter(event.getDescriptor()));
        Distribution samples = new Distribution();
        durations.forEachDuration(progress, samples::addValue);
        if (samples.getCount() < 2 || samples.getTotal() == 0) {
            return Optional.empty();
        }
        Distribution.Summary summary = samples.computeSummary();
        LogHistogram histogram = new LogHistogram(summary.min(), summary.max(), BIN_COUNT);
        long eventDurationNs = event.getTimeRange().getLengthNs();
        long[] countsBySign = new long[3];
        durations.forEachDuration(progress, duration -> {
            histogram.addValue(duration);
            countsBySign[1 + Long.signum(duration - eventDurationNs)]++;
        });
        return Optional.of(new SameNameStats(
                histogram,
                samples.getCount(),
                samples.getTotal(),
                summary.median(),
                countsBySign[0],
                samples.getCount() - Math.min(1, countsBySign[1])));
    }

    /** Such as {@code Median 2 µs, total 9 ms. This one is longer than 93% of the others.}  */
    public String formatSummary() {
        return "Median " + Units.formatDuration(median) + ", total " + Units.formatDuration((double) totalNs)
                + ". This one is longer than "
                + (shorterCount == otherCount
                        ? "all"
                        : shorterCount == 0 ? "none" : Math.max(1, 100 * shorterCount / otherCount) + "%")
                + " of the others.";
    }

    /** Matches the descriptors with the kind and name of {@code reference}, ignoring counters in NVTX names. */
    public static Predicate<EventDescriptor> createNameFilter(EventDescriptor reference) {
        if (reference instanceof NvtxRange range) {
            NvtxRange folded = range.foldCounters();
            // The prefix test avoids folding each of a million names, which is slow.
            String start = range.text().split("[,\\d]", 2)[0];
            return descriptor -> descriptor instanceof NvtxRange other
                    && other.text().startsWith(start)
                    && other.foldCounters().name().equals(folded.name());
        }
        String name = reference.name();
        return descriptor -> descriptor.getEventKind() == reference.getEventKind()
                && descriptor.name().equals(name);
    }
}
