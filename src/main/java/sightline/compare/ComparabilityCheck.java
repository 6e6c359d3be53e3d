package sightline.compare;

import java.util.Optional;
import java.util.stream.Stream;
import sightline.analysis.time.SpanDefinition;
import sightline.analysis.time.TimeCategory;
import sightline.compare.profile.Completeness;
import sightline.compare.profile.Metric;
import sightline.compare.profile.RunProfile;
import sightline.util.Units;

/** Finds the reasons for which a difference between two runs says nothing about the program. */
final class ComparabilityCheck {
    private final NamedProfile before;
    private final NamedProfile after;

    ComparabilityCheck(NamedProfile first, NamedProfile second) {
        before = new NamedProfile(first.name() + " (before)", first.profile());
        after = new NamedProfile(second.name() + " (after)", second.profile());
    }

    /** Throws {@link NotComparableException} if there is nothing to compare. */
    void requireWork() {
        requireWork(before, after.profile());
        requireWork(after, before.profile());
        if (before.profile().basis().span() != after.profile().basis().span()) {
            throw new NotComparableException("the elapsed time of one is from "
                    + before.profile().basis().span().getDescription() + ", and that of the other from "
                    + after.profile().basis().span().getDescription());
        }
    }

    private static void requireWork(NamedProfile side, RunProfile other) {
        RunProfile profile = side.profile();
        String scopeSuffix = profile.basis().scope().stream().allMatch(option -> option.startsWith("--steps"))
                ? ""
                : " in this scope";
        if (profile.basis().isPerStep() && profile.steps().isEmpty()) {
            throw new NotComparableException(side.name() + " has no steps" + scopeSuffix);
        }
        if (profile.processCount() == 0) {
            throw new NotComparableException(side.name() + " has no "
                    + (profile.basis().span() == SpanDefinition.GPU_WORK ? "GPU " : "") + "work" + scopeSuffix);
        }
        if (!profile.hasKernels() && other.hasKernels()) {
            throw new NotComparableException(side.name() + " has no kernels" + scopeSuffix + ", and the other has");
        }
    }

    /**
     * Returns the cause, if the runs are not comparable.
     *
     * @param timeChange the elapsed time, or the mean step
     * @param hasSteps whether the runs can be compared per step
     */
    Optional<String> findCause(Change timeChange, boolean hasSteps) {
        return findEarlyEnd(before, after)
                .or(() -> findEarlyEnd(after, before))
                .or(this::findUnclosedSteps)
                .or(() -> hasSteps ? Optional.empty() : findUnequalTruncation())
                .or(() -> findForeignGpuUse(timeChange));
    }

    private static Optional<String> findEarlyEnd(NamedProfile side, NamedProfile other) {
        return side.profile().completeness().endsEarlierThan(other.profile().completeness())
                ? Optional.of(side.name()
                        + " ended early: it has MPI_Init and no MPI_Finalize, and the other run reaches MPI_Finalize")
                : Optional.empty();
    }

    private Optional<String> findUnclosedSteps() {
        return Stream.of(before, after)
                .filter(side -> side.profile().basis().isPerStep()
                        && side.profile().steps().hasUnclosedSteps())
                .findFirst()
                .map(side -> "the ranges " + side.profile().steps().getTitle() + " of " + side.name()
                        + " never end: an nvtxRangePop is missing, or the recording stopped inside them");
    }

    private Optional<String> findUnequalTruncation() {
        Completeness first = before.profile().completeness();
        Completeness second = after.profile().completeness();
        boolean sameTimeLimit = first.timeLimitNs() > 0
                && Math.abs(second.timeLimitNs() - first.timeLimitNs()) <= first.timeLimitNs() / 100;
        return (sameTimeLimit || (first.isTruncated() && second.isTruncated()))
                        && first.operationCount() != second.operationCount()
                ? Optional.of(
                        "both recordings stop before the program ends, after different amounts of work, and no NVTX range repeats that could be compared per step")
                : Optional.empty();
    }

    private Optional<String> findForeignGpuUse(Change timeChange) {
        // Queued time is idle time, so it can be the cause only if idle time is most of the change.
        double busyChangeNs = getBusyNs(after.profile()) - getBusyNs(before.profile());
        if (timeChange.status() == ChangeStatus.SAME
                || busyChangeNs / timeChange.getDifference() >= 0.5
                || !before.profile().hasKernels()) {
            return Optional.empty();
        }
        NamedProfile slower = timeChange.getDifference() > 0 ? after : before;
        NamedProfile faster = timeChange.getDifference() > 0 ? before : after;
        double queuedNs = slower.profile().getMetric(Metric.FOREIGN_QUEUE_TIME).total();
        return queuedNs - faster.profile().getMetric(Metric.FOREIGN_QUEUE_TIME).total()
                        > Math.abs(timeChange.getDifference()) / 2
                ? Optional.of("most of the change is " + Units.formatDuration(queuedNs) + " in which the work of "
                        + slower.name() + " was queued and did not start. Another program most likely used the GPU")
                : Optional.empty();
    }

    private static double getBusyNs(RunProfile profile) {
        return Stream.of(TimeCategory.KERNELS, TimeCategory.NCCL, TimeCategory.COPIES)
                .mapToDouble(category -> profile.getCategory(category).total())
                .sum();
    }
}
