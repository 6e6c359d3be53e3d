package sightline.explain.facts;

import java.util.Optional;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.MpiWindow;
import sightline.analysis.time.TraceSpan;
import sightline.model.ProcessEvents;
import sightline.util.TimeRange;

/** The startup of the process that finishes it first, and the teardown of the one whose GPU work ends last. */
public final class RunPhases {
    private final Optional<TimeRange> gpuSpan;
    private Optional<Phase> startup = Optional.empty();
    private Optional<Phase> teardown = Optional.empty();

    RunPhases(Optional<TimeRange> gpuSpan) {
        this.gpuSpan = gpuSpan;
    }

    /** Startup ends with the first GPU work or, in a run without any, when {@code MPI_Init} returns. */
    void addProcess(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        Optional<TimeRange> work = gpuSpan.isPresent()
                ? events.getGpuWork().findTimeSpan()
                : events.getMpiCalls()
                        .findTimeSpan()
                        .map(_ -> MpiWindow.computeWindow(scoped).span());
        if (work.isEmpty() || scoped.getScope().selectsRanges()) {
            return;
        }
        long readyNs = work.get().fromNs();
        if (readyNs <= gpuSpan.map(TimeRange::fromNs).orElse(readyNs)
                && readyNs
                        < startup.map(known -> known.times().timeRange().toNs()).orElse(Long.MAX_VALUE)) {
            startup = Optional.of(Phase.describePhase(scoped.restrictTo(new TimeRange(0, readyNs))));
        }
        if (gpuSpan.filter(span -> work.get().toNs() >= span.toNs()).isPresent()) {
            teardown = Optional.of(Phase.describePhase(scoped.restrictTo(new TimeRange(
                    work.get().toNs(), TraceSpan.findSpan(scoped.getProcess()).toNs()))));
        }
    }

    public Optional<Phase> getStartup() {
        return startup;
    }

    public Optional<Phase> getTeardown() {
        return teardown;
    }
}
