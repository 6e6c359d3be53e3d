package sightline.analysis.steps;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.analysis.time.TimeBreakdown;
import sightline.analysis.time.TimeCategory;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.Parallel;

/**
 * The time of each step of a process by {@link TimeCategory}. The parts of a step add up to its duration.
 *
 * @param chunks for each chunk of consecutive steps, a column for each category
 */
public record StepBreakdown(ScopedSteps steps, List<List<LongColumn>> chunks) {
    private static final int STEPS_PER_CHUNK = 1 << 15;

    public static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.MPI);

    /** A step has no warm-up of its own. */
    public static final List<TimeCategory> CATEGORIES = Stream.of(TimeCategory.values())
            .filter(category -> category != TimeCategory.WARM_UP)
            .toList();

    /** The time of a category whose API was not recorded is unknown, and part of the host time. */
    public static Set<TimeCategory> findRecordedCategories(Run run) {
        return CATEGORIES.stream()
                .filter(category ->
                        category == TimeCategory.HOST || run.hasData(category == TimeCategory.MPI ? Api.MPI : Api.CUDA))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(TimeCategory.class)));
    }

    public static StepBreakdown computeBreakdown(RunSteps runSteps, ScopedProcess scoped) {
        ScopedSteps steps = ScopedSteps.selectSteps(runSteps.getSteps(scoped.getProcess()), scoped);
        if (steps.isEmpty()) {
            return new StepBreakdown(steps, List.of());
        }
        // A step's parts must not depend on whether the step that launched some of its kernels is in scope.
        ScopedProcess view = scoped.getScope().nvtxName().isEmpty()
                ? scoped.withoutRanges()
                        .restrictTo(scoped.getTimesInScope().findTimeSpan().orElseThrow())
                : scoped;
        IntervalSet[] activities =
                TimeCategory.findActivities(view, IntervalSet.NONE, ProcessActivity.MPI.findIntervals(view)).stream()
                        .map(Map.Entry::getValue)
                        .toArray(IntervalSet[]::new);
        int chunkCount = Math.ceilDiv(steps.size(), STEPS_PER_CHUNK);
        List<List<LongColumn>> chunks = Parallel.mapTasks(
                IntStream.range(0, chunkCount).boxed().toList(),
                chunk -> partitionSteps(steps, chunk * STEPS_PER_CHUNK, scoped, activities));
        return new StepBreakdown(steps, chunks);
    }

    /** Returns a column for each category, with the chunk of steps that starts at {@code from}. */
    private static List<LongColumn> partitionSteps(
            ScopedSteps steps, int from, ScopedProcess scoped, IntervalSet[] activities) {
        TimeBreakdown breakdown = new TimeBreakdown(IntervalSet.NONE, activities);
        IntervalCursor times = new IntervalCursor(scoped.getTimesInScope());
        LongColumnBuilder[] parts = Stream.generate(LongColumnBuilder::new)
                .limit(activities.length + 1)
                .toArray(LongColumnBuilder[]::new);
        for (int position = from; position < Math.min(steps.size(), from + STEPS_PER_CHUNK); position++) {
            breakdown.partitionRange(steps.getTimeRange(position), times);
            for (int category = 0; category < parts.length; category++) {
                parts[category].add(breakdown.getDurationNs(category));
            }
        }
        return Stream.of(parts).map(LongColumnBuilder::build).toList();
    }

    public long getPartNs(TimeCategory category, int position) {
        return chunks.get(position / STEPS_PER_CHUNK).get(category.ordinal()).get(position % STEPS_PER_CHUNK);
    }

    public boolean hasTime(TimeCategory category) {
        return chunks.stream()
                .anyMatch(chunk -> chunk.get(category.ordinal()).streamValues().anyMatch(partNs -> partNs > 0));
    }
}
