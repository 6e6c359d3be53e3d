package sightline.analysis.time;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.util.TimeRange;

/** The named spans that the elapsed time of a comparison can be measured over. */
public enum SpanDefinition {
    GPU_WORK("first to last GPU work"),
    MPI("MPI_Init to MPI_Finalize"),
    ALL_EVENTS("first to last event");

    private static final List<EventKind> HOST_KINDS = List.of(
            EventKind.NVTX,
            EventKind.OPENACC,
            EventKind.OPENMP,
            EventKind.CUDA_CALLS,
            EventKind.MPI,
            EventKind.OS_CALLS,
            EventKind.CPU_SAMPLES);

    private final String description;

    SpanDefinition(String description) {
        this.description = description;
    }

    public String getDescription() {
        return description;
    }

    public Set<EventKind> getRequirements() {
        return this == ALL_EVENTS
                ? EventKind.withGpuWork(HOST_KINDS.toArray(EventKind[]::new))
                : EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.MPI, EventKind.NVTX);
    }

    /** Returns the span of one process, or empty if it has no such events in scope. */
    public Optional<TimeRange> findSpan(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        return switch (this) {
            case GPU_WORK -> findSpan(scoped, events.getGpuWork());
            case MPI ->
                Optional.of(MpiWindow.computeWindow(scoped).span().intersect(scoped.getWindow()))
                        .filter(span -> !events.getMpiCalls().isEmpty() && span.getLengthNs() > 0);
            case ALL_EVENTS ->
                HOST_KINDS.stream()
                        .flatMap(kind -> findSpan(scoped, events.getTable(kind)).stream())
                        .reduce(TimeRange::spanWith);
        };
    }

    private static Optional<TimeRange> findSpan(ScopedProcess scoped, EventTable<?> table) {
        if (scoped.getWindow().isUnbounded() && !scoped.hasRanges()) {
            return table.findTimeSpan();
        }
        long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};
        scoped.forEachEvent(table, (row, _) -> {
            bounds[0] = Math.min(bounds[0], table.getStartNs(row));
            bounds[1] = Math.max(bounds[1], table.getEndNs(row));
        });
        return bounds[0] > bounds[1]
                ? Optional.empty()
                : Optional.of(new TimeRange(bounds[0], bounds[1]).intersect(scoped.getWindow()));
    }
}
