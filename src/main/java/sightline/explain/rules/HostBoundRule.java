package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.path.PathActivity;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.StepClass;
import sightline.analysis.steps.StepSummary;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.GpuIdleTime;
import sightline.explain.facts.HostCodeProfile;
import sightline.explain.facts.RunFacts;
import sightline.model.ProgrammingModel;
import sightline.util.Units;

/** Detects a GPU that is idle while the host runs application code. */
final class HostBoundRule implements RunRule {
    /** A lower mean gap is the time between two launches, and no host loop. */
    private static final long MAX_MEAN_LAUNCH_GAP_NS = 100_000;

    private final RunFacts facts;
    private final GroupMap<Device, HostCodeProfile> profilesByDevice = new GroupMap<>(HostCodeProfile::new);

    HostBoundRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        for (Device gpu :
                facts.getGpuActivity().findTracksByDevice(scoped.getProcess()).keySet()) {
            profilesByDevice
                    .getOrCreate(gpu)
                    .addProcess(scoped.restrictTo(gpu.getSpan()), gpu.busy(), facts.getOneTimeGaps(gpu));
        }
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        long profiler = RunRule.getCostNs(
                previousFindings.stream()
                        .filter(finding -> !finding.isOneTime())
                        .toList(),
                ProfilerOverheadRule.RULE_ID);
        long launchesNs = RunRule.getCostNs(previousFindings, LaunchOverheadRule.RULE_ID)
                + RunRule.getCostNs(previousFindings, RowByRowCopyRule.RULE_ID);
        return facts.findMaxIdleTime(IdleCause.HOST)
                .filter(idle -> CostThreshold.MAJOR.isExceededBy(idle.getTotalNs() - profiler, idle.gpuSpanNs()))
                .filter(idle -> !profilesByDevice.getOrCreate(idle.gpu()).isMostlyGpuRuntime())
                .filter(idle -> !isBetweenLaunches(idle) || 2 * launchesNs < idle.getTotalNs())
                .map(this::createFinding);
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.HOST_CODE);
    }

    private static boolean isBetweenLaunches(GpuIdleTime idle) {
        return idle.getTopStats().getTotalNs()
                < MAX_MEAN_LAUNCH_GAP_NS * idle.getTopStats().getGapCount();
    }

    private Finding createFinding(GpuIdleTime idle) {
        HostCodeProfile code = profilesByDevice.getOrCreate(idle.gpu());
        boolean named = !idle.getTopName().equals(GpuIdleAttribution.UNNAMED);
        String location = named
                ? FindingSite.fromName(idle.getTopName(), facts.getProgrammingModel())
                        .name()
                : "";
        Optional<String> blockingCall = code.describeBlockingCall(idle.getTotalNs());
        Optional<String> detail = blockingCall.or(code::describeHottestFunction);
        return new Finding(
                "starved-gpu",
                "Host-bound: the GPU waits for host code",
                idle.getTotalNs(),
                location,
                idle.formatIdleShare() + " because the host is running its own code. " + formatLocation(idle, location)
                        + findPeriodicSteps(idle).orElse("") + detail.orElse(""),
                formatAdvice(idle, blockingCall.isPresent())
                        + (named || detail.isPresent() ? "" : " An NVTX range around it would show which code it is."),
                idle.getTopStats().getLongest().getTimeRange());
    }

    private boolean isInsideTimeLoop(GpuIdleTime idle) {
        return idle.getTopStats()
                .getLongest()
                .getTimeRange()
                .filter(facts::isInsideTimeLoop)
                .isPresent();
    }

    /** Describes the slow periodic steps, if they hold most of the idle time. */
    private Optional<String> findPeriodicSteps(GpuIdleTime idle) {
        StepSummary steps = facts.getStepSummary();
        return steps.getGroupsByClass().entrySet().stream()
                .filter(entry -> entry.getKey().kind() == StepClass.Kind.PERIODIC && isInsideTimeLoop(idle))
                .filter(entry -> 2 * entry.getValue().getExcessPerProcessNs()
                        > idle.getTopStats().getTotalNs())
                .findFirst()
                .map(entry -> " It recurs every " + entry.getKey().period() + " steps, in "
                        + entry.getValue().getStepsPerProcess() + " of " + Units.formatCount(steps.getStepsPerProcess())
                        + ".");
    }

    private static String formatLocation(GpuIdleTime idle, String range) {
        String longest = Units.formatDuration(idle.getTopStats().getLongest().getCostNs());
        if (range.isEmpty() && idle.byName().size() == 1) {
            return "The longest gap lasts " + longest + ".";
        }
        return "The largest part, " + Units.formatDuration(idle.getTopStats().getTotalNs()) + ", is "
                + (range.isEmpty() ? "outside any NVTX range" : "in the NVTX range " + range)
                + ", where the longest gap lasts " + longest + ".";
    }

    private String formatAdvice(GpuIdleTime idle, boolean blockingCall) {
        String overlap = "launch kernels" + facts.getProgrammingModel().formatAsyncClause()
                + " before it, so that they run meanwhile.";
        String recommendation = blockingCall
                ? "move that call to another thread, or " + overlap
                : "port this code to the GPU too, or " + overlap;

        if (!blockingCall && isBetweenLaunches(idle)) {
            return "The host cannot launch fast enough: give each launch more work"
                    + (facts.getProgrammingModel() == ProgrammingModel.CUDA
                            ? ", or replay a whole step as a CUDA graph."
                            : " by fusing loops.");
        }
        return FindingFormatter.capitalizeText(recommendation);
    }
}
