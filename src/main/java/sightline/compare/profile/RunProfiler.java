package sightline.compare.profile;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.LaunchTotals;
import sightline.analysis.openacc.DirectiveCost;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.path.PathActivity;
import sightline.analysis.path.PathCosts;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.TimeCategory;
import sightline.compare.match.SiteCatalog;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.model.Run;
import sightline.report.openacc.DirectiveReport;
import sightline.table.Table;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Computes the {@link RunProfile} of one run in one pass. */
final class RunProfiler {
    private final Run run;
    private final Scope scope;
    private final ProfilePlan plan;
    private final ComparedPart part;
    private final AnalysisPass pass;
    private final CostAccumulator costs;
    private final MeanTimeBreakdown breakdown;
    private final PathCosts pathCosts;
    private final LaunchTotals launches;
    private final GpuActivity activity;
    private final GpuIdleAttribution idle;
    private final IdleGaps gaps;
    private final SiteCatalog catalog = new SiteCatalog();
    private final StepTimes steps = new StepTimes();
    private Completeness completeness = Completeness.NONE;
    private long gpuTimeAfterStepsNs;

    RunProfiler(AnalysisCache cache, Scope scope, ProfilePlan plan, Progress progress) {
        run = cache.getRun();
        this.scope = scope;
        this.plan = plan;
        part = new ComparedPart(cache, scope, plan.span(), progress);
        CriticalPath path = part.getCriticalPath();
        activity = cache.computeGpuActivity(Set.of(), progress);
        gaps = new IdleGaps(activity);
        pass = part.preparePass(plan.reports());
        Set<EventKind> kinds = plan.span().getRequirements();
        costs = pass.addCollector(
                kinds,
                () -> new CostAccumulator(plan.apis()),
                (sums, scoped) -> part.withWorkingTimes(scoped, sums::addProcess),
                CostAccumulator::merge);
        breakdown = pass.addCollector(
                kinds,
                () -> new MeanTimeBreakdown(plan.span(), plan.apis().contains(Api.MPI)),
                part::addBreakdown,
                MeanTimeBreakdown::merge);
        pathCosts = pass.addCollector(
                kinds,
                PathCosts::new,
                (sums, scoped) -> addPathCosts(sums, path, selectSharedEvents(scoped)),
                PathCosts::merge);
        launches = pass.addCollector(
                LaunchTotals.REQUIREMENTS, LaunchTotals::new, LaunchTotals::addProcess, LaunchTotals::merge);
        idle = pass.addCollector(
                GpuIdleAttribution.REQUIREMENTS,
                () -> new GpuIdleAttribution(activity, gpu -> _ -> gpu.processCount() == 1),
                (sums, scoped) -> sums.addProcess(part.selectView(scoped)),
                GpuIdleAttribution::merge);
        pass.addConsumer(kinds, this::addProcess);
    }

    private void addProcess(ScopedProcess scoped) {
        SteadySteps steady = part.findSteps(scoped);
        steps.addProcess(steady.steps());
        if (part.isPerStep()) {
            gpuTimeAfterStepsNs += steady.view()
                    .findBusyIntervals(scoped.getEvents().getGpuWork(), _ -> true)
                    .subtract(steady.view().getTimesInScope())
                    .getLengthNs();
        } else if (!scoped.hasRanges()) {
            gaps.addProcess(scoped);
        }
        completeness = completeness.addProcess(scoped.getEvents());
        catalog.addProcess(scoped.getProcess());
    }

    private ScopedProcess selectSharedEvents(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        Set<EventKind> omittedKinds = ProfilePlan.OPTIONAL_APIS.stream()
                .filter(api -> !plan.apis().contains(api))
                .flatMap(api -> api.getEventKinds().stream())
                .filter(kind -> !events.getTable(kind).isEmpty())
                .collect(Collectors.toSet());
        return omittedKinds.isEmpty()
                ? scoped
                : scoped.withEvents(new ProcessEvents(
                        kind -> omittedKinds.contains(kind) ? EventTable.createEmpty() : events.getTable(kind),
                        events.getMpiArguments()));
    }

    private void addPathCosts(PathCosts sums, CriticalPath path, ScopedProcess scoped) {
        if (part.isPerStep()) {
            sums.addPath(scoped, path, IntervalSet.UNBOUNDED);
        } else {
            part.withWorkingTimes(scoped, (view, times) -> sums.addPath(view, path, times));
        }
    }

    RunProfile computeProfile() {
        List<Supplier<Table>> suppliers = plan.reports().stream()
                .map(report -> part.registerReport(pass, report))
                .toList();
        pass.execute();
        List<Table> tables = Parallel.mapTasks(suppliers, Supplier::get);
        double divisor = part.isPerStep() ? steps.countSteadyStepsPerProcess() : 1;
        Map<Metric, Measurement> metrics = new TreeMap<>();
        Map<TimeCategory, Measurement> categories = new TreeMap<>();
        Map<CostKind, MeasuredRows> costRows = new TreeMap<>();
        StepProfile stepProfile = steps.buildProfile(part.getStepName(), metrics);
        if (breakdown.getProcessCount() > 0) {
            breakdown
                    .getCategoryTimes()
                    .forEach((category, timeNs) ->
                            categories.put(category, Measurement.createMeasurement(timeNs / divisor)));
            CostKind.PER_PROCESS.stream()
                    .filter(kind -> kind != CostKind.MPI_CALL || plan.apis().contains(Api.MPI))
                    .forEach(kind ->
                            costRows.put(kind, costs.getMeasurements(kind, divisor * breakdown.getProcessCount())));
            costRows.put(CostKind.CRITICAL_PATH, measurePath(divisor));
            costRows.put(CostKind.IDLE_GAP, gaps.buildRows());
            computeTotals()
                    .forEach((metric, total) -> metrics.put(metric, Measurement.createMeasurement(total / divisor)));
        }
        Anonymizer anonymizer = new Anonymizer(List.of(run));
        return new RunProfile(
                1,
                RunSetup.describeRun(run.withRanks(scope.ranks())),
                new Basis(
                        scope.formatOptions(),
                        part.isPerStep(),
                        !scope.timeRange().isUnbounded(),
                        plan.span(),
                        plan.apis()),
                breakdown
                        .findElapsedSpan()
                        .map(span -> completeness.withEndOfWork(
                                span.toNs(), run.findRecordingDurationNs().orElse(0)))
                        .orElse(completeness),
                breakdown.getProcessCount(),
                metrics,
                categories,
                stepProfile,
                costRows,
                measureLines(tables, divisor),
                launches.findMainLaunches(),
                catalog.createSnapshot(),
                Parallel.mapTasks(
                                IntStream.range(0, tables.size()).boxed().toList(),
                                index -> Map.entry(
                                        plan.reports().get(index).name(),
                                        ReportRows.readReport(
                                                plan.reports().get(index), tables.get(index), divisor, anonymizer)))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                divisor,
                pass.getCoverageDiagnostics(
                        plan.span().getRequirements(), scope.ranks().isEmpty()));
    }

    /** Returns the metrics that are known, before they are divided by the number of steps. */
    private Map<Metric, Double> computeTotals() {
        Map<Metric, Double> totals = new EnumMap<>(Metric.class);
        breakdown.findElapsedSpan().ifPresent(span -> {
            totals.put(Metric.ELAPSED, (double) span.getLengthNs());
            totals.put(Metric.STARTUP, (double) span.fromNs());
        });
        totals.put(
                Metric.STEADY_STATE,
                breakdown.getCategoryTimes().entrySet().stream()
                        .filter(category -> category.getKey() != TimeCategory.WARM_UP)
                        .mapToDouble(Map.Entry::getValue)
                        .sum());
        totals.put(Metric.HIDDEN_COMMUNICATION, breakdown.getHiddenCommunicationNs());
        totals.put(Metric.GPU_TIME_AFTER_STEP, (double) gpuTimeAfterStepsNs / breakdown.getProcessCount());
        totals.put(Metric.FOREIGN_QUEUE_TIME, measureForeignQueueTimeNs());
        if (isComplete(EventKind.KERNELS)) {
            totals.put(Metric.KERNEL_TIME, (double) costs.getComputationNs());
        }
        if (isComplete(EventKind.COPIES)) {
            totals.put(Metric.COPY_BYTES, (double) costs.getCopiedBytes());
        }
        if (run.hasData(Api.MPI)) {
            totals.put(
                    Metric.MPI_TIME, costs.getMeasurements(CostKind.MPI_CALL, 1).sumTotals());
        }
        return totals;
    }

    private boolean isComplete(EventKind gpuWork) {
        return run.hasGpuWork() && run.getSchemaGaps().stream().noneMatch(gap -> gap.kind() == gpuWork);
    }

    private double measureForeignQueueTimeNs() {
        long queuedNs = idle.getStatsByKey().asMap().entrySet().stream()
                .filter(entry -> entry.getKey().cause() == IdleCause.QUEUED
                        && entry.getValue().isSustainedDelay())
                .mapToLong(entry -> entry.getValue().getTotalNs())
                .sum();
        return run.getRanks().size() < run.getMinJobSize()
                ? 0
                : (double) queuedNs / Math.max(1, activity.getDevices().size());
    }

    /** A directive and its queued work have the name of its line. */
    private MeasuredRows measurePath(double divisor) {
        Map<MeasurementKey, Measurement> measurements = new LinkedHashMap<>();
        pathCosts
                .streamCosts()
                .filter(entry -> entry.getKey().kind() != PathActivity.Kind.UNKNOWN)
                .forEach(entry -> {
                    PathActivity step = entry.getKey();
                    boolean isNamedByLine =
                            step.kind() == PathActivity.Kind.DIRECTIVE || step.kind() == PathActivity.Kind.QUEUED;
                    measurements.merge(
                            new MeasurementKey(
                                    isNamedByLine && step.directive() != null
                                            ? step.directive().toString()
                                            : step.name(),
                                    List.of(step.kind().getTitle())),
                            Measurement.createMeasurement(
                                            (double) entry.getValue().getTotalNs(),
                                            0,
                                            entry.getValue().getVariance())
                                    .divideByCount(divisor),
                            (first, second) -> Measurement.createMeasurement(
                                    first.total() + second.total(), 0, first.variance() + second.variance()));
                });
        return MeasuredRows.fromMap(measurements);
    }

    private static MeasuredRows measureLines(List<Table> tables, double divisor) {
        Map<MeasurementKey, Measurement> measurements = new LinkedHashMap<>();
        tables.stream()
                .filter(table -> table.name().equals(DirectiveReport.BY_LINE.name()))
                .flatMap(table -> table.rows().stream())
                .forEach(row -> measurements.put(
                        new MeasurementKey(row.getText(0), List.of()),
                        Measurement.createMeasurement(
                                row.findKey(DirectiveCost.class).orElseThrow().getCostNs() / divisor)));
        return MeasuredRows.fromMap(measurements);
    }
}
