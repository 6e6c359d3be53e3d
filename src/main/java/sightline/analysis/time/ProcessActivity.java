package sightline.analysis.time;

import java.util.Comparator;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.GpuOp;
import sightline.model.ProcessEvents;
import sightline.model.Track;

/** What a process can be doing at an instant. Activities overlap; a {@link TimeBreakdown} makes them exclusive. */
public enum ProcessActivity {
    /** A kernel or a whole graph runs, other than those of NCCL. */
    KERNELS,
    NCCL,
    /** A copy or a memset runs that belongs to no MPI call. */
    COPIES,
    PROFILER,
    MPI,
    /** Any thread is in a directive or a CUDA call. */
    GPU_RUNTIME,
    /** The thread with the most CUDA calls is in a blocking one. A helper thread that always waits delays nothing. */
    BLOCKING_CUDA_CALLS,
    /** That thread is in any other CUDA call. */
    OTHER_CUDA_CALLS;

    /** Returns the times in scope during which the process has this activity. */
    public IntervalSet findIntervals(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        return switch (this) {
            case KERNELS -> scoped.findBusyIntervals(events.getGpuWork(), GpuOp::isComputation);
            case NCCL -> scoped.findBusyIntervals(events.getGpuWork(), GpuOp::isNccl);
            case COPIES -> {
                IntervalSet copies = scoped.findBusyIntervals(events.getGpuWork(), GpuOp::isMemoryOp);
                MpiTransfers transfers = MpiTransfers.findOrBuild(scoped.getProcess());
                yield transfers.isEmpty() ? copies : copies.subtract(transfers.findIntervals(scoped.getProcess()));
            }
            case PROFILER -> scoped.findBusyIntervals(events.getTable(EventKind.OVERHEAD), _ -> true);
            case MPI -> scoped.findBusyIntervals(events.getMpiCalls(), _ -> true);
            case GPU_RUNTIME ->
                scoped.findBusyIntervals(events.getOpenAcc(), _ -> true)
                        .union(scoped.findBusyIntervals(events.getCudaCalls(), _ -> true));
            case BLOCKING_CUDA_CALLS, OTHER_CUDA_CALLS ->
                scoped.findBusyIntervals(
                        events.getCudaCalls(),
                        events.getCudaCalls().getTracks().stream().max(Comparator.comparingInt(Track::size)).stream()
                                .toList(),
                        call -> call.isBlocking() == (this == BLOCKING_CUDA_CALLS));
        };
    }
}
