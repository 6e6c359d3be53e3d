package sightline.analysis.pass;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.kernel.GpuMetrics;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.scope.Scope;
import sightline.analysis.steps.RunSteps;
import sightline.model.Run;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** What is known before a pass starts: the run, the scope, and the dependencies that were declared. */
public final class AnalysisContext {
    private final Run wholeRun;
    private final Run run;
    private final Scope scope;
    private final Progress progress;
    private final @Nullable MpiJob mpiJob;
    private final @Nullable GpuActivity gpuActivity;
    private final @Nullable GpuMetrics gpuMetrics;
    private final @Nullable RunSteps steps;
    private final @Nullable TimeRange sampleSpan;
    private @Nullable CriticalPath criticalPath;
    private boolean hasPathOfView;

    AnalysisContext(AnalysisCache cache, Scope requestedScope, Set<Dependency> dependencies, Progress progress) {
        this.progress = progress;
        boolean needsAlignment = !dependencies.isEmpty()
                || !requestedScope.timeRange().isUnbounded()
                || requestedScope.skipStartup()
                || !requestedScope.steps().range().isAll();
        wholeRun = needsAlignment ? cache.alignClocks(progress) : cache.getRun();
        run = wholeRun.withRanks(requestedScope.ranks());
        scope = cache.resolveScope(requestedScope, progress);
        gpuActivity = dependencies.contains(Dependency.GPU_ACTIVITY)
                ? cache.computeGpuActivity(scope.ranks(), progress)
                : null;
        gpuMetrics = dependencies.contains(Dependency.GPU_METRICS) ? cache.loadGpuMetrics(progress) : null;
        mpiJob = dependencies.contains(Dependency.MPI_MATCHING) ? cache.matchMpiCalls(progress) : null;
        steps = dependencies.contains(Dependency.STEPS) ? cache.findSteps(scope, progress) : null;
        sampleSpan = dependencies.contains(Dependency.SAMPLE_SPAN) ? cache.findSampleSpan(scope, progress) : null;
        criticalPath =
                dependencies.contains(Dependency.CRITICAL_PATH) ? cache.traceCriticalPath(scope, progress) : null;
    }

    /** Returns the run with all its ranks. */
    public Run getWholeRun() {
        return wholeRun;
    }

    /** Returns the files of the ranks in scope. */
    public Run getRun() {
        return run;
    }

    /** Returns the resolved scope. */
    public Scope getScope() {
        return scope;
    }

    public List<Integer> getRanksInScope() {
        return scope.ranks().isEmpty() ? wholeRun.getRanks() : List.copyOf(scope.ranks());
    }

    public boolean includesAllRanks() {
        return getRanksInScope().size() == wholeRun.getRanks().size();
    }

    public MpiJob getMpiJob() {
        return Objects.requireNonNull(mpiJob, "MPI_MATCHING was not declared as a dependency");
    }

    public GpuActivity getGpuActivity() {
        return Objects.requireNonNull(gpuActivity, "GPU_ACTIVITY was not declared as a dependency");
    }

    public GpuMetrics getGpuMetrics() {
        return Objects.requireNonNull(gpuMetrics, "GPU_METRICS was not declared as a dependency");
    }

    public RunSteps getSteps() {
        return Objects.requireNonNull(steps, "STEPS was not declared as a dependency");
    }

    public CriticalPath getCriticalPath() {
        return Objects.requireNonNull(criticalPath, "CRITICAL_PATH was not declared as a dependency");
    }

    public TimeRange getSampleSpan() {
        return Objects.requireNonNull(sampleSpan, "SAMPLE_SPAN was not declared as a dependency");
    }

    /** Provides a path that was traced on a view of the scope, in place of the dependency. */
    public void setCriticalPath(CriticalPath path) {
        criticalPath = path;
        hasPathOfView = true;
    }

    public boolean hasPathOfView() {
        return hasPathOfView;
    }

    public Progress getProgress() {
        return progress;
    }
}
