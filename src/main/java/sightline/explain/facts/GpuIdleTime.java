package sightline.explain.facts;

import java.util.List;
import java.util.Map;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;

/**
 * A part of the idle time of one GPU.
 *
 * @param gpuSpanNs the time in scope from the GPU's first work to its last, of which it is a share
 * @param byName in descending order of time; not empty
 */
public record GpuIdleTime(
        GpuActivity.Device gpu,
        long gpuSpanNs,
        List<Map.Entry<GpuIdleAttribution.Key, GpuIdleAttribution.IdleStats>> byName) {

    public long getTotalNs() {
        return byName.stream().mapToLong(entry -> entry.getValue().getTotalNs()).sum();
    }

    public IdleCause getTopCause() {
        return byName.getFirst().getKey().cause();
    }

    public String getTopName() {
        return byName.getFirst().getKey().name();
    }

    public GpuIdleAttribution.IdleStats getTopStats() {
        return byName.getFirst().getValue();
    }

    /** Returns the start of a message, such as {@code GPU 0 spends 40% of its working time idle}. */
    public String formatIdleShare() {
        return gpu.title() + " spends " + FindingFormatter.formatPercent(getTotalNs(), gpuSpanNs)
                + " of its working time idle";
    }
}
