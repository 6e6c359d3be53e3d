package sightline.explain.rules;

import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.RunFacts;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.util.Units;

/** Detects NCCL collectives that mostly wait for a late process. */
final class NcclWaitRule implements RunRule {
    private final RunFacts facts;
    private final MaxIntervalTracker longest = new MaxIntervalTracker();
    private final Object2LongOpenHashMap<String> waitsByLateProcess = new Object2LongOpenHashMap<>();
    private long maxWaitNs;
    private long totalWaitNs;

    NcclWaitRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        IntToLongFunction durationByRow = scoped.createDurationFunction(work);
        long previousTotalNs = totalWaitNs;
        facts.getGpuActivity().getNcclMatching().forEachWait(scoped.getProcess(), wait -> {
            long startNs = work.getStartNs(wait.row());
            long waitNs = durationByRow.applyAsLong(wait.row()) < 0 ? 0 : scoped.clipToWindow(startNs, wait.endNs());
            waitsByLateProcess.addTo(wait.latest().title(), waitNs);
            longest.offerInterval(scoped.getProcess(), startNs, wait.endNs(), waitNs);
            totalWaitNs += waitNs;
        });
        maxWaitNs = Math.max(maxWaitNs, totalWaitNs - previousTotalNs);
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        if (!CostThreshold.MAJOR.isExceededBy(maxWaitNs, facts.getMaxGpuSpanNs())) {
            return Optional.empty();
        }
        String late =
                Collections.max(waitsByLateProcess.keySet(), Comparator.comparingLong(waitsByLateProcess::getLong));
        return Optional.of(new Finding(
                "nccl-late-rank",
                late + " is late for NCCL collectives",
                maxWaitNs,
                "",
                "The NCCL kernels of another rank wait up to " + Units.formatDuration(maxWaitNs)
                        + " in all for the last one to join. " + late + " causes "
                        + FindingFormatter.formatPercent(waitsByLateProcess.getLong(late), totalWaitNs)
                        + " of all such waiting. The longest wait lasts " + Units.formatDuration(longest.getCostNs())
                        + ".",
                "The time is not NCCL's: balance the work before the collective. The report critical_path_sum shows what the late rank does meanwhile.",
                longest.getTimeRange()));
    }
}
