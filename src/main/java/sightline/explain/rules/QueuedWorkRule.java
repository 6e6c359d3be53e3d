package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.path.PathActivity;
import sightline.explain.facts.GpuIdleTime;
import sightline.explain.facts.RunFacts;
import sightline.util.Units;

/** Detects submitted work that waits far longer than the launch latency, because another process uses the GPU. */
final class QueuedWorkRule implements RunRule {

    private final RunFacts facts;

    QueuedWorkRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        return facts.findMaxIdleTime(IdleCause.QUEUED)
                .filter(QueuedWorkRule::isSustained)
                .map(QueuedWorkRule::createFinding);
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.QUEUED);
    }

    /** Excludes the longest delay, which is often that of the first work of a process. */
    private static boolean isSustained(GpuIdleTime idle) {
        long others = idle.getTotalNs() - idle.getTopStats().getLongest().getCostNs();
        return idle.getTopStats().isSustainedDelay() && CostThreshold.DOMINANT.isExceededBy(others, idle.gpuSpanNs());
    }

    private static Finding createFinding(GpuIdleTime idle) {
        int processes = idle.gpu().processCount();
        return new Finding(
                "queued-work",
                processes > 1
                        ? "GPU time-slicing between processes"
                        : "High queue latency: submitted work waits for the GPU",
                idle.getTotalNs(),
                "",
                idle.formatIdleShare() + " although work is submitted. That work waits "
                        + Units.formatDuration(
                                idle.getTotalNs() / idle.getTopStats().getGapCount())
                        + " on average to start, where a few µs are normal."
                        + (processes > 1 ? " The GPU switches between " + processes + " processes." : ""),
                processes > 1
                        ? "Give each rank a GPU of its own, or run them under MPS (nvidia-cuda-mps-control -d), which"
                                + " lets them use it at the same time."
                        : "Another program most likely used this GPU at the same time. Check with nvidia-smi,"
                                + " and record again on a GPU of your own.",
                idle.getTopStats().getLongest().getTimeRange());
    }
}
