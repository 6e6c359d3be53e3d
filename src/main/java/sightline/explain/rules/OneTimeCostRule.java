package sightline.explain.rules;

import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.openacc.SetupCalls;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.explain.facts.GpuIdleTime;
import sightline.explain.facts.HostCodeProfile;
import sightline.explain.facts.RunFacts;
import sightline.model.CudaCall;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.OpenAccSite;
import sightline.util.Units;

/** Detects long idle gaps of a GPU that do not recur. The other rules leave those out. */
final class OneTimeCostRule implements RunRule {
    /** Less than this is of no interest if it is paid once, however short the run is. */
    private static final long MIN_COST_NS = 10_000_000;

    private final RunFacts facts;
    private final GroupMap<Device, HostCodeProfile> profilesByDevice = new GroupMap<>(HostCodeProfile::new);
    private final Map<Device, SetupCall> setupCallsByDevice = new HashMap<>();
    private final Object2LongOpenHashMap<Device> profilerTimesNs = new Object2LongOpenHashMap<>();

    private record SetupCall(CudaCall call, long durationNs, Optional<OpenAccSite> directive) {}

    OneTimeCostRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        for (Device gpu :
                facts.getGpuActivity().findTracksByDevice(scoped.getProcess()).keySet()) {
            IntervalSet gaps = facts.getOneTimeGaps(gpu);
            gaps.findTimeSpan().map(scoped::restrictTo).ifPresent(view -> {
                profilesByDevice.getOrCreate(gpu).addProcess(view, IntervalSet.UNBOUNDED.subtract(gaps));
                profilerTimesNs.mergeLong(
                        gpu,
                        ProcessActivity.PROFILER
                                .findIntervals(view)
                                .intersect(gaps)
                                .getLengthNs(),
                        Math::max);
                addSetupCalls(view, gpu, gaps.intersect(view.getTimesInScope()));
            });
        }
    }

    private void addSetupCalls(ScopedProcess scoped, Device gpu, IntervalSet gaps) {
        EventTable<CudaCall> calls = scoped.getEvents().getCudaCalls();
        for (int row : SetupCalls.findRows(scoped.getProcess()).asIntList()) {
            setupCallsByDevice.merge(
                    gpu,
                    new SetupCall(
                            calls.getDescriptor(row),
                            gaps.getOverlapNs(calls.getStartNs(row), calls.getEndNs(row)),
                            EventOrigins.findEnclosingDirectives(new EventRef(scoped.getProcess(), calls, row))
                                    .reduce((_, outer) -> outer)
                                    .map(directive -> (OpenAccSite) directive.getDescriptor())
                                    .filter(OpenAccSite::hasSourceLocation)),
                    BinaryOperator.maxBy(Comparator.comparingLong(SetupCall::durationNs)));
        }
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        return facts.findMaxOneTimeIdleTime()
                .filter(idle -> idle.getTotalNs() >= MIN_COST_NS)
                .filter(idle -> CostThreshold.LARGE.isExceededBy(
                        idle.getTotalNs() - profilerTimesNs.getLong(idle.gpu()), idle.gpuSpanNs()))
                .map(this::createFinding);
    }

    private Finding createFinding(GpuIdleTime idle) {
        Optional<SetupCall> setup = Optional.ofNullable(setupCallsByDevice.get(idle.gpu()))
                .filter(call -> 2 * call.durationNs() > idle.getTopStats().getTotalNs());
        Optional<OpenAccSite> directive = setup.flatMap(SetupCall::directive);
        String location = directive
                .map(OpenAccSite::formatLocation)
                .orElse(idle.getTopName().startsWith("(") ? "" : idle.getTopName());
        int gapCount = facts.getOneTimeGaps(idle.gpu())
                .intersect(facts.getTimesInScope(idle.gpu()))
                .size();
        return new Finding(
                "one-time-cost",
                "The GPU is idle during "
                        + setup.map(_ -> "setup")
                                .orElse(
                                        idle.getTopCause() == IdleCause.MPI
                                                ? "a long MPI call"
                                                : "work that does not recur"),
                idle.getTotalNs(),
                idle.getTotalNs(),
                Finding.Recurrence.ONE_TIME,
                location,
                directive,
                idle.formatIdleShare() + " in " + (gapCount == 1 ? "one gap" : gapCount + " gaps") + ". "
                        + setup.map(OneTimeCostRule::describeSetupCall).orElseGet(() -> describeCause(idle)),
                setup.map(_ -> "Nothing needs to change: a longer run does not pay this again.")
                                .orElseGet(() -> formatAdvice(idle))
                        + " To measure without it, select the steps or a time range after it.",
                idle.getTopStats().getLongest().getTimeRange());
    }

    private static String describeSetupCall(SetupCall setup) {
        return "A single " + setup.call().name() + " takes " + Units.formatDuration(setup.durationNs())
                + setup.directive()
                        .map(site -> " inside the directive at " + site.formatLocation())
                        .orElse("")
                + (SetupCalls.pinsMemory(setup.call())
                        ? ": the runtime allocates its pinned staging buffer at the first transfer."
                        : ": the runtime loads code on its first use.");
    }

    private String describeCause(GpuIdleTime idle) {
        HostCodeProfile code = profilesByDevice.getOrCreate(idle.gpu());
        String share = "For " + Units.formatDuration(idle.getTopStats().getTotalNs()) + ", ";
        return share
                + switch (idle.getTopCause()) {
                    case MPI, OPENACC, CUDA -> "the host is in " + idle.getTopName() + ".";
                    case HOST ->
                        "the host runs its own code"
                                + (idle.getTopName().equals(GpuIdleAttribution.UNNAMED)
                                        ? "."
                                        : " in the NVTX range " + idle.getTopName() + ".")
                                + code.describeBlockingCall(idle.getTotalNs())
                                        .or(code::describeHottestFunction)
                                        .orElse("");
                    case QUEUED -> "work is submitted and does not start.";
                    case NO_CALL -> "the next work has no call behind it.";
                };
    }

    private static String formatAdvice(GpuIdleTime idle) {
        return switch (idle.getTopCause()) {
            case MPI ->
                "If that is the first message between two ranks, it sets up their connection, and a longer run does not pay it again.";
            case HOST ->
                "If this is setup, a longer run does not pay it again. If it is output or analysis that real runs repeat, port it, or overlap it with kernels.";
            case OPENACC, CUDA, QUEUED, NO_CALL ->
                "The first use of a library or a kernel loads its code, and a longer run does not pay that again.";
        };
    }
}
