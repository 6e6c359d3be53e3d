package sightline.explain.rules;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.path.PathActivity;
import sightline.explain.facts.RunFacts;
import sightline.model.Gpu;
import sightline.util.Units;

/** Detects ranks that share a GPU while others on their host are unused. */
final class SharedGpuRule implements RunRule {
    private final RunFacts facts;

    SharedGpuRule(RunFacts facts) {
        this.facts = facts;
    }

    /** A rank that is not in scope, or was not recorded, can have used the other GPUs. */
    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        if (!facts.getScope().ranks().isEmpty()
                || facts.getRun().getRanks().size() < facts.getRun().getMinJobSize()) {
            return Optional.empty();
        }
        return facts.getGpuActivity().getDevices().stream()
                .filter(gpu -> gpu.processCount() > 1 && countUnusedGpus(gpu.host()) > 0)
                .map(this::createFinding)
                .max(Comparator.comparingLong(Finding::costNs))
                .filter(finding -> CostThreshold.MAJOR.isExceededBy(finding.costNs(), facts.getMaxGpuSpanNs()));
    }

    private long countUnusedGpus(String host) {
        long presentCount = facts.getRun().recordings().stream()
                .map(recording -> recording.info().machine())
                .filter(machine -> machine.host().equals(host))
                .flatMap(machine -> machine.gpus().stream())
                .filter(gpu -> gpu.multiprocessors() > 0)
                .map(Gpu::identity)
                .distinct()
                .count();
        return presentCount
                - facts.getGpuActivity().getDevices().stream()
                        .filter(gpu -> gpu.host().equals(host))
                        .count();
    }

    private Finding createFinding(GpuActivity.Device gpu) {
        long unusedCount = countUnusedGpus(gpu.host());
        long busyNs = gpu.busy().intersect(facts.getTimesInScope(gpu)).getLengthNs();
        return new Finding(
                "shared-gpu",
                "Ranks share one GPU while others are unused",
                busyNs - busyNs / Math.min(gpu.processCount(), unusedCount + 1),
                gpu.title(),
                gpu.processCount() + " ranks share " + gpu.title() + ", while " + Units.formatCount(unusedCount, "GPU")
                        + " of that host " + (unusedCount == 1 ? "is" : "are") + " unused.",
                "Give each rank a GPU of its own: pass its rank within the node to "
                        + facts.getProgrammingModel()
                                .selectText(
                                        "acc_set_device_num",
                                        "omp_set_default_device",
                                        "acc_set_device_num",
                                        "cudaSetDevice")
                        + ", or set CUDA_VISIBLE_DEVICES for each rank.",
                Optional.empty());
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.QUEUED);
    }
}
