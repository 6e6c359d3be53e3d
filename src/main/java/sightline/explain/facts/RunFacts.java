package sightline.explain.facts;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.gpu.OneTimeGaps;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.GpuMetrics;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.path.PathActivity;
import sightline.analysis.path.PathCosts;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.RunSteps;
import sightline.analysis.steps.StepSummary;
import sightline.analysis.time.MpiWindow;
import sightline.analysis.time.TraceSpan;
import sightline.model.MpiCall;
import sightline.model.ProcessEvents;
import sightline.model.ProcessTimeRange;
import sightline.model.ProgrammingModel;
import sightline.model.Run;
import sightline.util.TimeRange;

/** The run-level inputs of the breakdown and the rules. They are complete once the pass was executed. */
public final class RunFacts {
    private final Scope scope;
    private final GpuActivity gpus;
    private final Map<Device, IntervalSet> oneTimeGaps;
    private final GpuIdleAttribution recurringIdle;
    private final GpuIdleAttribution oneTimeIdle;
    private final GpuMetrics metrics;
    private final RunPhases phases;
    private final MpiJob job;
    private final RankTimes ranks;
    private final Optional<TimeRange> timeLoop;
    private final StepSummary steps;
    private final Map<Device, IntervalSet.Builder> timesInScope = new HashMap<>();
    private final Set<ProgrammingModel> models = EnumSet.noneOf(ProgrammingModel.class);
    private final Run run;
    private final CriticalPath path;
    private final PathCosts pathCosts;
    private boolean usesNonBlockingMpi;
    private TimeRange eventSpan = new TimeRange(0, 0);

    /** {@code pass} must have all dependencies. */
    public RunFacts(AnalysisPass pass) {
        scope = pass.getContext().getScope();
        gpus = pass.getContext().getGpuActivity();

        job = pass.getContext().getMpiJob();
        TimeRange steadyStateRange = gpus.findSteadyStateRange().orElse(TimeRange.UNBOUNDED);
        RunSteps runSteps = pass.getContext().getSteps();
        timeLoop = runSteps.findTimeLoop();
        oneTimeGaps = gpus.getDevices().stream()
                .collect(Collectors.toMap(gpu -> gpu, gpu -> OneTimeGaps.findGaps(gpu.busy(), timeLoop)));
        recurringIdle = addIdleAttribution(pass, false);
        oneTimeIdle = addIdleAttribution(pass, true);
        metrics = pass.getContext().getGpuMetrics();
        phases = new RunPhases(gpus.findSpan());
        pass.addConsumer(Phase.REQUIREMENTS, phases::addProcess);
        ranks = pass.addCollector(
                MpiWindow.REQUIREMENTS,
                () -> new RankTimes(job, steadyStateRange, !gpus.getDevices().isEmpty()),
                (part, scoped) -> part.addProcess(scoped.withCountersFolded()),
                RankTimes::merge);
        steps = pass.addCollector(
                CallTreeWalker.REQUIREMENTS,
                () -> new StepSummary(runSteps),
                StepSummary::addProcess,
                StepSummary::merge);
        run = pass.getContext().getRun();
        path = pass.getContext().getCriticalPath();
        IntervalSet workingTimes = IntervalSet.fromRange(gpus.findSpan().orElse(TimeRange.UNBOUNDED));
        pathCosts = pass.addCollector(
                CallTreeWalker.REQUIREMENTS,
                PathCosts::new,
                (part, scoped) -> part.addPath(scoped.withCountersFolded(), path, workingTimes),
                PathCosts::merge);
        pass.addConsumer(TraceSpan.REQUIREMENTS, this::addProcess);
    }

    /** Counters are folded, since otherwise no range name would have a significant total. */
    private GpuIdleAttribution addIdleAttribution(AnalysisPass pass, boolean isOneTime) {
        TimeRange window = isOneTime
                ? oneTimeGaps.values().stream()
                        .flatMap(gaps -> gaps.findTimeSpan().stream())
                        .reduce(TimeRange::spanWith)
                        .orElse(new TimeRange(0, 0))
                : TimeRange.UNBOUNDED;
        return pass.addCollector(
                GpuIdleAttribution.REQUIREMENTS,
                () -> new GpuIdleAttribution(gpus, gpu -> {
                    IntervalCursor gaps = new IntervalCursor(getOneTimeGaps(gpu));
                    return startNs -> gaps.contains(startNs) == isOneTime;
                }),
                (part, scoped) -> part.addProcess(scoped.restrictTo(window).withCountersFolded()),
                GpuIdleAttribution::merge);
    }

    private void addProcess(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        eventSpan = eventSpan.spanWith(TraceSpan.findSpan(scoped.getProcess()));
        usesNonBlockingMpi |= events.getMpiCalls().getDescriptors().stream().anyMatch(MpiCall::isNonBlockingMessage);
        for (Device gpu : gpus.findTracksByDevice(scoped.getProcess()).keySet()) {
            timesInScope.computeIfAbsent(gpu, _ -> new IntervalSet.Builder()).addAll(scoped.getTimesInScope());
        }
        models.add(scoped.getProcess().getProgrammingModel());
    }

    public Scope getScope() {
        return scope;
    }

    public GpuActivity getGpuActivity() {
        return gpus;
    }

    public List<GpuIdleAttribution> getIdleAttributions() {
        return List.of(recurringIdle, oneTimeIdle);
    }

    public IntervalSet getOneTimeGaps(Device gpu) {
        return oneTimeGaps.getOrDefault(gpu, IntervalSet.NONE);
    }

    /** Returns the span of the steps after the first. */
    public Optional<TimeRange> getTimeLoop() {
        return timeLoop;
    }

    public GpuMetrics getGpuMetrics() {
        return metrics;
    }

    public RunPhases getPhases() {
        return phases;
    }

    /** Returns the files of the ranks in scope. */
    public Run getRun() {
        return run;
    }

    public CriticalPath getCriticalPath() {
        return path;
    }

    /** Returns the time that activities of {@code kinds} are on the critical path, within the GPU span if there is one. */
    public long getPathTimeNs(Set<PathActivity.Kind> kinds) {
        return pathCosts.sumTimeNs(activity -> kinds.contains(activity.kind()));
    }

    public boolean usesNonBlockingMpi() {
        return usesNonBlockingMpi;
    }

    /** Returns the longest time in scope from the first work of a GPU to its last, without its one-time gaps. */
    public long getMaxGpuSpanNs() {
        return gpus.getDevices().stream()
                .mapToLong(this::getRecurringSpanNs)
                .max()
                .orElse(0);
    }

    public StepSummary getStepSummary() {
        return steps;
    }

    /** Returns true if {@code times} are among the steps after the first, and so are neither setup nor teardown. */
    public boolean isInsideTimeLoop(ProcessTimeRange times) {
        long middleNs = times.timeRange().fromNs() + times.timeRange().getLengthNs() / 2;
        return timeLoop.filter(loop -> middleNs >= loop.fromNs() && middleNs < loop.toNs())
                .isPresent();
    }

    public MpiJob getMpiJob() {
        return job;
    }

    public RankTimes getRankTimes() {
        return ranks;
    }

    /** Returns the model in which run-level advice is given. */
    public ProgrammingModel getProgrammingModel() {
        return models.stream().findFirst().orElse(ProgrammingModel.CUDA);
    }

    /** Returns the range from the start of the recording to its last event, within the scope's time range. */
    public TimeRange getTraceSpan() {
        return eventSpan.intersect(scope.timeRange());
    }

    /** Returns the part of the trace span that is in scope for any process that uses {@code gpu}. */
    public IntervalSet getTimesInScope(Device gpu) {
        return timesInScope
                .getOrDefault(gpu, new IntervalSet.Builder())
                .build()
                .intersect(IntervalSet.fromRange(getTraceSpan()));
    }

    /** Returns the recurring idle time of {@code cause} on the GPU that has the most of it. */
    public Optional<GpuIdleTime> findMaxIdleTime(IdleCause cause) {
        return findMaxIdleTime(recurringIdle, cause::equals, this::getRecurringSpanNs);
    }

    public Optional<GpuIdleTime> findMaxOneTimeIdleTime() {
        return findMaxIdleTime(oneTimeIdle, _ -> true, this::getGpuSpanNs);
    }

    private static Optional<GpuIdleTime> findMaxIdleTime(
            GpuIdleAttribution idle, Predicate<IdleCause> filter, ToLongFunction<Device> spanFunction) {
        return idle.getStatsByKey().asMap().entrySet().stream()
                .filter(entry ->
                        filter.test(entry.getKey().cause()) && entry.getValue().getTotalNs() > 0)
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().getTotalNs()))
                .collect(Collectors.groupingBy(entry -> entry.getKey().gpu(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(item -> new GpuIdleTime(item.getKey(), spanFunction.applyAsLong(item.getKey()), item.getValue()))
                .max(Comparator.comparingLong(GpuIdleTime::getTotalNs));
    }

    private long getGpuSpanNs(Device gpu) {
        return getTimesInScope(gpu).getOverlapNs(gpu.getSpan());
    }

    private long getRecurringSpanNs(Device gpu) {
        return getGpuSpanNs(gpu)
                - getOneTimeGaps(gpu).intersect(getTimesInScope(gpu)).getLengthNs();
    }
}
