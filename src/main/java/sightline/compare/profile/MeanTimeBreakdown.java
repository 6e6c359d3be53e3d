package sightline.compare.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.analysis.time.SpanDefinition;
import sightline.analysis.time.TimeBreakdown;
import sightline.analysis.time.TimeCategory;
import sightline.util.TimeRange;

/** The elapsed time of a run, and its mean breakdown by {@link TimeCategory} over the processes that have work. */
final class MeanTimeBreakdown {
    private final SpanDefinition spanDefinition;
    private final boolean withMpi;
    private final long[] sums = new long[TimeCategory.values().length];
    private final List<ProcessSpan> processSpans = new ArrayList<>();
    private int processCount;
    private long hiddenCommunicationNs;

    /** The span of one process, and its MPI intervals outside that span. */
    private record ProcessSpan(TimeRange processSpan, IntervalSet mpi) {}

    /** If {@code withMpi} is false, MPI time counts as host time, as in a run that did not record it. */
    MeanTimeBreakdown(SpanDefinition spanDefinition, boolean withMpi) {
        this.spanDefinition = spanDefinition;
        this.withMpi = withMpi;
    }

    /** Adds the breakdown of a process's span. */
    void addElapsed(ScopedProcess scoped, TimeRange processSpan) {
        IntervalSet all = IntervalSet.fromRange(processSpan);
        IntervalSet mpi = findMpiIntervals(scoped);
        processSpans.add(new ProcessSpan(processSpan, mpi.subtract(all)));
        addBreakdown(scoped, all, WarmUpDetector.findIdleWarmUp(scoped, processSpan), mpi);
    }

    /** Adds the breakdown of the selected NVTX ranges or steps. */
    void addRanges(ScopedProcess scoped) {
        addBreakdown(scoped, scoped.getTimesInScope(), IntervalSet.NONE, findMpiIntervals(scoped));
    }

    private IntervalSet findMpiIntervals(ScopedProcess scoped) {
        return withMpi ? ProcessActivity.MPI.findIntervals(scoped) : IntervalSet.NONE;
    }

    private void addBreakdown(ScopedProcess scoped, IntervalSet all, IntervalSet warmUp, IntervalSet mpi) {
        processCount++;
        List<Map.Entry<TimeCategory, IntervalSet>> activities = TimeCategory.findActivities(scoped, warmUp, mpi);
        TimeBreakdown.partitionTimes(all, activities, TimeCategory.HOST)
                .forEach((category, durationNs) -> sums[category.ordinal()] += durationNs);
        IntervalSet kernels =
                activities.get(TimeCategory.KERNELS.ordinal()).getValue().intersect(all);
        IntervalSet[] communication = activities.stream()
                .filter(activity -> activity.getKey().isCommunication())
                .map(Map.Entry::getValue)
                .toArray(IntervalSet[]::new);
        hiddenCommunicationNs += kernels.getLengthNs() - new TimeBreakdown(kernels, communication).getRemainingNs();
    }

    void merge(MeanTimeBreakdown other) {
        Arrays.setAll(sums, category -> sums[category] + other.sums[category]);
        processSpans.addAll(other.processSpans);
        processCount += other.processCount;
        hiddenCommunicationNs += other.hiddenCommunicationNs;
    }

    /** Returns the mean time in which a kernel runs during communication. */
    double getHiddenCommunicationNs() {
        return (double) hiddenCommunicationNs / processCount;
    }

    int getProcessCount() {
        return processCount;
    }

    /** Returns empty if no process has work, or if only ranges were added. */
    Optional<TimeRange> findElapsedSpan() {
        return processSpans.stream().map(ProcessSpan::processSpan).reduce(TimeRange::spanWith);
    }

    /** Returns the means per process. They add up to the elapsed time, or to the time inside the ranges. */
    Map<TimeCategory, Double> getCategoryTimes() {
        long[] all = sums.clone();
        findElapsedSpan()
                .ifPresent(run -> processSpans.forEach(span -> {
                    long startDelayNs = spanDefinition == SpanDefinition.GPU_WORK
                            ? span.processSpan().fromNs() - run.fromNs()
                            : 0;
                    long mpi = span.mpi().getOverlapNs(run.fromNs() + startDelayNs, run.toNs());
                    all[TimeCategory.WARM_UP.ordinal()] += startDelayNs;
                    all[TimeCategory.MPI.ordinal()] += mpi;
                    all[TimeCategory.HOST.ordinal()] +=
                            run.getLengthNs() - span.processSpan().getLengthNs() - startDelayNs - mpi;
                }));
        Map<TimeCategory, Double> categoryTimes = new EnumMap<>(TimeCategory.class);
        for (TimeCategory category : TimeCategory.values()) {
            categoryTimes.put(category, (double) all[category.ordinal()] / processCount);
        }
        return categoryTimes;
    }
}
