package sightline.analysis.time;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.model.EventKind;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/** The trace duration: from the start of the recording to its last event. */
public final class TraceSpan {
    /** The kinds that count, other than CPU samples. */
    public static final Set<EventKind> TRACED_KINDS =
            EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.MPI, EventKind.NVTX);

    public static final Set<EventKind> REQUIREMENTS = Stream.concat(
                    TRACED_KINDS.stream(), Stream.of(EventKind.CPU_SAMPLES))
            .collect(Collectors.toUnmodifiableSet());

    private TraceSpan() {}

    /** Returns the span up to the last event of one process. That of a run spans those of its processes. */
    public static TimeRange findSpan(TracedProcess process) {
        return findSpan(process, REQUIREMENTS);
    }

    /** Returns the span up to the last event of some of those kinds. */
    public static TimeRange findSpan(TracedProcess process, Set<EventKind> kinds) {
        TimeRange start = new TimeRange(0, 0);
        return process.getEvents()
                .findTimeSpan(kinds.toArray(EventKind[]::new))
                .map(start::spanWith)
                .orElse(start);
    }
}
