package sightline.analysis.time;

import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.mpi.WaitState;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.util.TimeRange;

/**
 * The time of a process from the end of {@code MPI_Init} to the start of {@code MPI_Finalize}. Its first or last event
 * replaces a call that was not recorded.
 *
 * @param inScope the part of {@code span} that is in scope
 * @param inMpi the part of {@code inScope} during which any thread is in an MPI call
 */
public record MpiWindow(TimeRange span, IntervalSet inScope, IntervalSet inMpi, boolean hasInitAndFinalize) {
    public static final Set<EventKind> REQUIREMENTS =
            EventKind.withGpuWork(EventKind.MPI, EventKind.CUDA_CALLS, EventKind.OPENACC);

    public static MpiWindow computeWindow(ScopedProcess scoped) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        TimeRange eventSpan = scoped.getEvents()
                .findTimeSpan(EventKind.MPI, EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.KERNELS)
                .orElse(new TimeRange(0, 0));
        OptionalLong initEndNs =
                calls.findRows(MpiCall::isInit).mapToLong(calls::getEndNs).max();
        OptionalLong finalizeStartNs =
                calls.findRows(MpiCall::isFinalize).mapToLong(calls::getStartNs).min();
        TimeRange span = eventSpan.intersect(
                new TimeRange(initEndNs.orElse(eventSpan.fromNs()), finalizeStartNs.orElse(eventSpan.toNs())));
        IntervalSet inScope = scoped.getTimesInScope().intersect(IntervalSet.fromRange(span));
        return new MpiWindow(
                span,
                inScope,
                ProcessActivity.MPI.findIntervals(scoped).intersect(inScope),
                initEndNs.isPresent() && finalizeStartNs.isPresent());
    }

    /** Returns true for a rank that has no GPU work and is mostly in MPI. Among ranks with GPU work, it is a server and shares no load. */
    public boolean isServer(ScopedProcess scoped) {
        return scoped.getEvents().getGpuWork().isEmpty() && 2 * inMpi.getLengthNs() > inScope.getLengthNs();
    }

    /** Returns the part of the MPI time that is spent waiting for another rank, and passes each wait to {@code visitor}. */
    public long measureWaitNs(MpiJob job, ScopedProcess scoped, Consumer<WaitState> visitor) {
        IntervalSet.Builder waits = new IntervalSet.Builder();
        WaitState.forEachWait(job, scoped, wait -> {
            waits.addInterval(wait.getStartNs(), wait.endNs());
            visitor.accept(wait);
        });
        return waits.build().intersect(inMpi).getLengthNs();
    }
}
