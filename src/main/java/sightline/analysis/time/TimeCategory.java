package sightline.analysis.time;

import java.util.List;
import java.util.Map;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventCategory;
import sightline.util.Parallel;

/** The categories of a time breakdown. An instant belongs to the first that applies, so they add up. */
public enum TimeCategory {
    KERNELS("Kernels"),
    NCCL("NCCL"),
    COPIES("Copies"),
    /** The GPU is idle, and some kernels have not run for the first time yet. */
    WARM_UP("Warm-up"),
    MPI("MPI"),
    /** The host is in a blocking CUDA call, and no GPU work of this process is running. */
    WAITING("Waiting"),
    /** Launches, allocations and all other CUDA calls. */
    CUDA_CALLS("CUDA calls"),
    HOST("Host");

    private final String title;

    TimeCategory(String title) {
        this.title = title;
    }

    public boolean isCommunication() {
        return this == NCCL || this == COPIES || this == MPI;
    }

    /** Returns the events whose color it has in charts. */
    public EventCategory getEventCategory() {
        return switch (this) {
            case KERNELS -> EventCategory.KERNEL;
            case COPIES -> EventCategory.UPLOAD;
            case MPI -> EventCategory.MPI;
            case NCCL -> EventCategory.DOWNLOAD;
            case WAITING -> EventCategory.WAIT;
            case CUDA_CALLS -> EventCategory.LAUNCH;
            case HOST -> EventCategory.RUNTIME;
            case WARM_UP -> EventCategory.SYSTEM;
        };
    }

    public String getTitle() {
        return title;
    }

    /**
     * Returns the times of each category but {@link #HOST}, in order, for a {@link TimeBreakdown}.
     *
     * @param mpi empty to count MPI time as host time
     */
    public static List<Map.Entry<TimeCategory, IntervalSet>> findActivities(
            ScopedProcess scoped, IntervalSet warmUp, IntervalSet mpi) {
        // The longest tasks come first.
        List<IntervalSet> times = Parallel.mapTasks(
                List.of(
                        ProcessActivity.OTHER_CUDA_CALLS,
                        ProcessActivity.BLOCKING_CUDA_CALLS,
                        ProcessActivity.COPIES,
                        ProcessActivity.KERNELS),
                activity -> activity.findIntervals(scoped));
        return List.of(
                Map.entry(KERNELS, times.get(3)),
                Map.entry(NCCL, ProcessActivity.NCCL.findIntervals(scoped)),
                Map.entry(COPIES, times.get(2)),
                Map.entry(WARM_UP, warmUp),
                Map.entry(MPI, mpi),
                Map.entry(WAITING, times.get(1)),
                Map.entry(CUDA_CALLS, times.get(0)));
    }
}
