package sightline.explain.rules;

import java.util.Optional;
import sightline.explain.facts.FindingFormatter;
import sightline.util.Units;

/** Detects large copies that no kernel overlaps, in particular from pageable memory. */
final class SlowCopiesRule implements ProcessRule {
    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        HostCopyStats copies = new HostCopyStats(context, Thresholds.LARGE_COPY_BYTES, Long.MAX_VALUE);
        FindingBuilder builder = copies.getFindingBuilder();
        if (builder.getOccurrenceCount() < Thresholds.MIN_LOOP_ITERATIONS || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        String evidence = Units.formatCount(builder.getOccurrenceCount()) + " copies move "
                + Units.formatBytes(copies.getBytes()) + " at "
                + FindingFormatter.formatRate(copies.getBytes(), copies.getDurationNs()) + builder.formatSites() + ".";
        if (copies.isMostlyPageable()) {
            return Optional.of(builder.buildFinding(
                    "pageable-copies",
                    "Large copies use pageable memory",
                    evidence,
                    builder.getProgrammingModel()
                            .selectText(
                                    "Pin the host arrays (-gpu=mem:separate:pinnedalloc, or -gpu=pinned before NVHPC 24.5), so that"
                                            + " copies run at full speed and can overlap kernels with async.",
                                    "Pin the host arrays (-gpu=mem:separate:pinnedalloc, or -gpu=pinned before NVHPC 24.5).",
                                    "Make the arrays allocatable, so that they are in managed memory and are not copied for each do concurrent loop.",
                                    "Allocate the host buffers with cudaMallocHost, so that cudaMemcpyAsync runs at full speed"
                                            + " and can overlap kernels.")));
        }
        return Optional.of(
                builder.buildFinding(
                        "exposed-copies",
                        "Large copies do not overlap with kernels",
                        evidence,
                        builder.getProgrammingModel()
                                .selectText(
                                        "Move only the slices that the other side needs, on an async queue of their own beside the kernels.",
                                        "Move only the slices that the other side needs, with target update nowait beside the kernels.",
                                        "Make the arrays allocatable, so that they are in managed memory and are not copied for each do concurrent loop.",
                                        "Move only what the other side needs, in pieces on a stream of their own beside the kernels.")));
    }
}
