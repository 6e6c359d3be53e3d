package sightline.analysis.path;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.TraceSpan;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.EventKind;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;
import sightline.util.Units;

/**
 * The chain of dependent activities that sets the elapsed time. At each instant of {@code times}, it is on one thread or stream.
 *
 * @param unrecordedNs the time in which it may have gone elsewhere, along a dependency that the trace lacks
 */
public record CriticalPath(IntervalSet times, Map<ProcessId, ProcessPath> byProcess, long unrecordedNs) {
    public static final Set<EventKind> REQUIREMENTS = Stream.concat(
                    TraceSpan.TRACED_KINDS.stream(), Stream.of(EventKind.CUDA_SYNC, EventKind.CUDA_EVENT_RECORDS))
            .collect(Collectors.toUnmodifiableSet());

    /** Traces the path within each interval of the union of the times in scope, up to the last event that is no sample. */
    public static CriticalPath tracePath(List<ScopedProcess> processes, MpiJob job) {
        return processes.isEmpty()
                ? new CriticalPath(IntervalSet.NONE, Map.of(), 0)
                : new PathTracer(processes, job).tracePath();
    }

    /** Returns the path with the rest of {@code span} as unknown time of the process in which it ends. */
    public CriticalPath extendTo(TimeRange span) {
        IntervalSet rest = IntervalSet.fromRange(span).subtract(times);
        if (rest.isEmpty() || byProcess.isEmpty()) {
            return this;
        }
        Map<ProcessId, ProcessPath> extended = new LinkedHashMap<>(byProcess);
        Map.Entry<ProcessId, ProcessPath> last = Collections.max(
                byProcess.entrySet(),
                Comparator.comparingLong(entry -> entry.getValue().findEndNs()));
        ProcessPath path = last.getValue();
        extended.put(
                last.getKey(),
                new ProcessPath(
                        path.timesByThread(), path.gpuSegments(), path.unknown().union(rest)));
        return new CriticalPath(times.union(rest), extended, unrecordedNs + rest.getLengthNs());
    }

    public ProcessPath getProcessPath(TracedProcess process) {
        return byProcess.getOrDefault(ProcessId.fromProcess(process), ProcessPath.NONE);
    }

    public List<Diagnostic> getDiagnostics() {
        return unrecordedNs == 0
                ? List.of()
                : List.of(DiagnosticCode.PATH_UNRECORDED.create(
                        Duration.ofNanos(unrecordedNs),
                        Units.formatFixed(100.0 * unrecordedNs / times.getLengthNs(), 1)));
    }
}
