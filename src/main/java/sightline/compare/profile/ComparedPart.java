package sightline.compare.profile;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.ScopedSteps;
import sightline.analysis.time.SpanDefinition;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.table.Table;
import sightline.util.Lazy;
import sightline.util.Progress;

/** Selects what is compared of each process: its steps after the warm-up, or its span without the idle part of the warm-up. */
final class ComparedPart {
    private final AnalysisCache cache;
    private final Scope scope;
    private final SpanDefinition span;
    private final Progress progress;
    private final AnalysisContext context;
    private final Lazy<CriticalPath> path;

    ComparedPart(AnalysisCache cache, Scope scope, SpanDefinition span, Progress progress) {
        this.cache = cache;
        this.scope = scope;
        this.span = span;
        this.progress = progress;
        context = AnalysisPass.preparePass(
                        cache, scope, Set.of(usesTimeSteps() ? Dependency.STEPS : Dependency.ALIGNED_CLOCKS), progress)
                .getContext();
        path = new Lazy<>(() -> isPerStep()
                ? cache.traceCriticalPath(context.getScope(), this::selectView, progress)
                : cache.traceCriticalPath(context.getScope(), progress));
    }

    /** Returns true if the runs are compared by their mean step, or by their mean range under an NVTX scope. */
    boolean isPerStep() {
        return scope.steps().isPerStep() || !scope.nvtxName().isEmpty();
    }

    private boolean usesTimeSteps() {
        return scope.steps().isPerStep() || scope.nvtxName().isEmpty();
    }

    /** Returns the name of the NVTX ranges that the steps are, or the empty string if they are inferred. */
    String getStepName() {
        return usesTimeSteps() ? context.getSteps().findName().orElse("") : scope.nvtxName();
    }

    CriticalPath getCriticalPath() {
        return path.get();
    }

    /** If steps are compared, the reports get the path of those in place of that of the scope. */
    AnalysisPass preparePass(List<Report> reports) {
        Set<Dependency> dependencies =
                new HashSet<>(ReportRunner.collectDependencies(reports, Dependency.ALIGNED_CLOCKS));
        boolean needsPathOfSteps = isPerStep() && dependencies.remove(Dependency.CRITICAL_PATH);
        AnalysisPass pass = AnalysisPass.preparePass(cache, scope, dependencies, progress);
        if (needsPathOfSteps) {
            pass.getContext().setCriticalPath(path.get());
        }
        return pass;
    }

    Supplier<Table> registerReport(AnalysisPass pass, Report report) {
        return ReportRunner.registerReport(pass, isPerStep() ? report.withView(this::selectView) : report);
    }

    ScopedProcess selectView(ScopedProcess scoped) {
        return isPerStep() ? findSteps(scoped).view() : scoped;
    }

    SteadySteps findSteps(ScopedProcess scoped) {
        return isPerStep() ? SteadySteps.findSteps(scoped, context) : new SteadySteps(findAllSteps(scoped), scoped);
    }

    /** Passes the view of a process that has work, and the times in which its host code counts. */
    void withWorkingTimes(ScopedProcess scoped, BiConsumer<ScopedProcess, IntervalSet> consumer) {
        if (isPerStep()) {
            findSteadyView(scoped).ifPresent(view -> consumer.accept(view, view.getTimesInScope()));
        } else {
            span.findSpan(scoped)
                    .ifPresent(times -> consumer.accept(
                            scoped,
                            IntervalSet.fromRange(times).subtract(WarmUpDetector.findIdleWarmUp(scoped, times))));
        }
    }

    void addBreakdown(MeanTimeBreakdown breakdown, ScopedProcess scoped) {
        if (isPerStep()) {
            findSteadyView(scoped).ifPresent(breakdown::addRanges);
        } else {
            span.findSpan(scoped).ifPresent(times -> breakdown.addElapsed(scoped, times));
        }
    }

    /** Returns empty for a process without steps. */
    private Optional<ScopedProcess> findSteadyView(ScopedProcess scoped) {
        return Optional.of(findSteps(scoped))
                .filter(steady -> !steady.steps().isEmpty())
                .map(SteadySteps::view);
    }

    private ScopedSteps findAllSteps(ScopedProcess scoped) {
        return ScopedSteps.selectSteps(context.getSteps().getSteps(scoped.getProcess()), scoped);
    }
}
