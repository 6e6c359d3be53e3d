package sightline.analysis.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.kernel.GpuMetrics;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.scope.StepRange;
import sightline.analysis.steps.ProcessSteps;
import sightline.analysis.steps.RunSteps;
import sightline.analysis.steps.StepFinder;
import sightline.analysis.time.TraceSpan;
import sightline.diagnostic.Diagnostic;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.ProcessId;
import sightline.model.Run;
import sightline.util.BadInputException;
import sightline.util.Parallel;
import sightline.util.Progress;
import sightline.util.TimeRange;
import sightline.util.Units;

/** A run and the facts derived from all of its events. Each is computed once, and reused for every scope. Thread-safe. */
public final class AnalysisCache {
    private final Run run;

    private final Object mpiLock = new Object();
    private final Object gpuLock = new Object();
    private final Map<StepKey, RunSteps> stepsByKey = new HashMap<>();
    /** Has only the latest scope, since a path is as large as the events on it. */
    private final Map<Scope, CriticalPath> pathsByScope = new HashMap<>();

    private volatile @Nullable MpiJob mpiJob;
    private @Nullable Run alignedRun;
    private @Nullable GpuActivity gpuActivity;

    private record StepKey(String name, Set<Integer> ranks) {}

    public AnalysisCache(Run run) {
        this.run = run;
    }

    /** Returns the run. Its clocks may not be aligned: see {@link #alignClocks}. */
    public Run getRun() {
        return run;
    }

    public MpiJob matchMpiCalls(Progress progress) {
        synchronized (mpiLock) {
            MpiJob job = mpiJob;
            if (job == null) {
                job = new MpiJob(run, progress);
                mpiJob = job;
            }
            return job;
        }
    }

    /** Returns the run with the clock corrections from its MPI calls. Reads no events unless MPI ran on several hosts. */
    public Run alignClocks(Progress progress) {
        synchronized (mpiLock) {
            if (alignedRun == null) {
                alignedRun = MpiJob.spansHosts(run) ? matchMpiCalls(progress).alignClocks(run) : run;
            }
            return alignedRun;
        }
    }

    /** Returns the method and the uncertainty of {@link #alignClocks}. */
    List<Diagnostic> getClockDiagnostics() {
        MpiJob job = mpiJob;
        return job == null ? List.of() : job.getClockDiagnostics();
    }

    /** Computes the activity of the GPUs from the work of {@code ranks}. The empty set selects all, and is cached. */
    public GpuActivity computeGpuActivity(Set<Integer> ranks, Progress progress) {
        if (!ranks.isEmpty()) {
            return scanGpuWork(ranks, progress);
        }
        synchronized (gpuLock) {
            if (gpuActivity == null) {
                gpuActivity = scanGpuWork(ranks, progress);
            }
            return gpuActivity;
        }
    }

    private GpuActivity scanGpuWork(Set<Integer> ranks, Progress progress) {
        GpuActivity.Builder builder = new GpuActivity.Builder();
        Scope scope = Scope.ALL.withRanks(ranks);
        new BatchLoader(alignClocks(progress), scope, EventKind.GPU_WORK, ColumnGroup.DETAILS, progress)
                .forEachBatch(batch -> batch.forEach(builder::addProcess));
        return builder.build();
    }

    /** Loads the metrics of all files, whatever ranks are in scope. */
    GpuMetrics loadGpuMetrics(Progress progress) {
        GpuMetrics metrics = new GpuMetrics();
        if (run.hasData(EventKind.GPU_METRICS)) {
            new BatchLoader(
                            alignClocks(progress),
                            Scope.ALL,
                            Set.of(EventKind.GPU_METRICS),
                            ColumnGroup.DETAILS,
                            progress)
                    .forEachBatch(batch -> batch.forEach(metrics::addProcess));
        }
        return metrics;
    }

    /** Finds the steps of the ranks in scope. It throws {@link BadInputException} if no range has the requested name. */
    public RunSteps findSteps(Scope scope, Progress progress) {
        synchronized (stepsByKey) {
            RunSteps steps = stepsByKey.computeIfAbsent(
                    new StepKey(scope.steps().name(), scope.ranks()),
                    key -> RunSteps.findSteps(key.name(), name -> scanSteps(key.ranks(), name, progress)));
            if (steps.isEmpty() && !scope.steps().name().isEmpty()) {
                throw createMissingRangeError(scope.steps().name());
            }
            return steps;
        }
    }

    private Map<ProcessId, ProcessSteps> scanSteps(Set<Integer> ranks, String name, Progress progress) {
        Map<ProcessId, ProcessSteps> steps = new LinkedHashMap<>();
        Set<EventKind> kinds = name.isEmpty() ? StepFinder.REQUIREMENTS : Set.of(EventKind.NVTX);
        new BatchLoader(alignClocks(progress), Scope.ALL.withRanks(ranks), kinds, ColumnGroup.DETAILS, progress)
                .forEachBatch(batch -> Parallel.mapTasks(
                                batch,
                                process -> Map.entry(
                                        ProcessId.fromProcess(process), StepFinder.findSteps(process, name, progress)))
                        .forEach(entry -> steps.put(entry.getKey(), entry.getValue())));
        return steps;
    }

    /** {@code scope} must be resolved. */
    public CriticalPath traceCriticalPath(Scope scope, Progress progress) {
        synchronized (pathsByScope) {
            pathsByScope.keySet().retainAll(Set.of(scope));
            return pathsByScope.computeIfAbsent(
                    scope, _ -> traceCriticalPath(scope, UnaryOperator.identity(), progress));
        }
    }

    /** Traces the path within the times of a {@code view} of each process. It is not cached. */
    public CriticalPath traceCriticalPath(Scope scope, UnaryOperator<ScopedProcess> view, Progress progress) {
        List<ScopedProcess> processes = new ArrayList<>();
        MpiJob job = matchMpiCalls(progress);
        new BatchLoader(alignClocks(progress), scope, CriticalPath.REQUIREMENTS, ColumnGroup.DETAILS, progress)
                .forEachBatch(batch -> processes.addAll(
                        Parallel.mapTasks(batch, process -> view.apply(new ScopedProcess(process, scope, progress)))));
        return CriticalPath.tracePath(processes, job);
    }

    /** Returns the {@link TraceSpan} of the CPU samples of the ranks in scope. */
    TimeRange findSampleSpan(Scope scope, Progress progress) {
        List<TimeRange> spans = new ArrayList<>();
        new BatchLoader(alignClocks(progress), scope, Set.of(EventKind.CPU_SAMPLES), ColumnGroup.DETAILS, progress)
                .forEachBatch(batch -> batch.forEach(
                        process -> spans.add(TraceSpan.findSpan(process, Set.of(EventKind.CPU_SAMPLES)))));
        return spans.stream().reduce(new TimeRange(0, 0), TimeRange::spanWith);
    }

    BadInputException createMissingRangeError(String name) {
        return new BadInputException(run.getName() + " has no NVTX range named '" + name
                + "': the report nvtx_sum lists the names that it has.");
    }

    /** Returns {@code scope} with the times of its steps, and with the GPU span as its time range in place of {@code skipStartup}. */
    public Scope resolveScope(Scope scope, Progress progress) {
        return resolveStepRange(resolveStartup(scope, progress), progress);
    }

    private Scope resolveStepRange(Scope scope, Progress progress) {
        if (scope.steps().range().isAll()) {
            return scope;
        }
        RunSteps steps = findSteps(scope, progress);
        StepRange range = steps.resolveRange(scope.steps().range());
        if (range.spans().isEmpty()) {
            throw new BadInputException(run.getName() + " has "
                    + (steps.isEmpty() ? "no steps" : Units.formatCount(steps.getStepCount(), "step"))
                    + ", so there is no step " + range.first() + ".");
        }
        return scope.withStepRange(range);
    }

    private Scope resolveStartup(Scope scope, Progress progress) {
        if (!scope.skipStartup()) {
            return scope;
        }
        TimeRange gpuSpan = computeGpuActivity(scope.ranks(), progress)
                .findSpan()
                .orElseThrow(() -> new BadInputException(
                        run.getName() + " has no GPU work, so there is no startup before it to skip."));
        return scope.withSkipStartup(false).withTime(scope.timeRange().intersect(gpuSpan));
    }

    /** Returns a cache for the aligned run whose recordings keep the events of {@code kinds}, so that their tables have one identity. */
    AnalysisCache retainEvents(Set<EventKind> kinds, Progress progress) {
        Run aligned = alignClocks(progress);
        // A subset is a step toward all kinds, so the progress is that of all.
        BatchLoader.beginStage(aligned, EventKind.ALL, progress);
        AnalysisCache loaded = new AnalysisCache(aligned.withRecordings(Parallel.mapTasks(
                aligned.recordings(), recording -> recording.withSource(recording.loadEvents(kinds, progress)))));
        loaded.alignedRun = loaded.run;
        loaded.mpiJob = mpiJob;
        return loaded;
    }
}
