package sightline.explain.rules;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.GpuMetrics;
import sightline.analysis.kernel.Occupancy;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.ProgrammingModel;
import sightline.util.Units;

/** Detects kernels that dominate a busy GPU with too few resident warps to hide the latency of memory. */
final class LowOccupancyRule implements ProcessRule {
    /** Larger blocks cost nothing, so small ones are reported at a higher occupancy than a lack of resources is. */
    private static final double MAX_OCCUPANCY_OF_SMALL_BLOCKS = 0.7;

    /** How often the threads of small blocks must be able to fill the whole GPU. */
    private static final double MIN_FULL_WAVES = 4;

    private static final double MAX_OCCUPANCY = 0.4;

    /** At this throughput of memory or of instructions, more warps have nothing to hide. */
    private static final double SATURATION_PERCENT = 60;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        SelectedKernels kernels = new SelectedKernels(
                context,
                launch -> launch.occupancy().filter(LowOccupancyRule::isLow).isPresent());
        if (CostThreshold.DOMINANT.isExceededBy(
                        context.getRecurringIdleTimes().getLengthNs(), context.getRecurringTimeNs())
                || !CostThreshold.DOMINANT.isExceededBy(kernels.getTimeNs(), context.getRecurringTimeNs())
                || isSaturated(context, kernels.getTopRow())) {
            return Optional.empty();
        }
        FindingBuilder builder = kernels.collectOccurrences();
        Occupancy occupancy = kernels.getTopLaunch().occupancy().orElseThrow();
        LaunchConfig config = Objects.requireNonNull(kernels.getTopLaunch().config());
        String evidence = kernels.describeTopKernel(
                "at a theoretical occupancy of " + occupancy.formatSummary() + ": a block has "
                        + Units.formatCount(config.block().getVolume(), "thread") + " with " + config.registers()
                        + " registers each"
                        + (occupancy.limiters().contains(Occupancy.Limiter.SHARED_MEMORY)
                                ? ", and " + Units.formatBytes(config.getSharedBytes()) + " of shared memory"
                                : ""));
        return builder.exceedsThreshold()
                ? Optional.of(builder.buildFinding(
                                "low-occupancy",
                                "Low occupancy",
                                evidence,
                                formatAdvice(occupancy, builder.getProgrammingModel())
                                        + " It helps only if the kernel is bound by latency, which Nsight Compute (ncu) shows.")
                        .scaleCost(1 - occupancy.fraction()))
                : Optional.empty();
    }

    /** A grid gains from more resident warps only if it has the threads to fill them. */
    private static boolean isLow(Occupancy occupancy) {
        return hasSmallBlocks(occupancy)
                ? occupancy.fraction() <= MAX_OCCUPANCY_OF_SMALL_BLOCKS
                        && occupancy.waves() * occupancy.fraction() >= MIN_FULL_WAVES
                : occupancy.fraction() <= MAX_OCCUPANCY && occupancy.waves() > 1;
    }

    private static boolean hasSmallBlocks(Occupancy occupancy) {
        return occupancy.limiters().equals(List.of(Occupancy.Limiter.BLOCKS));
    }

    private static boolean isSaturated(ProcessRuleContext context, int row) {
        EventTable<GpuOp> work = context.getGpuWork();
        IntervalSet times = IntervalSet.fromRange(work.getStartNs(row), work.getEndNs(row));
        List<GpuMetrics.Series> series = context.getRunFacts()
                .getGpuMetrics()
                .getSeries(context.getScopedProcess()
                        .getProcess()
                        .getGpu(work.getTrack(row))
                        .identity());
        return Stream.of("DRAM ", "SM Issue ")
                .anyMatch(prefix -> series.stream()
                                .filter(metric -> metric.name().startsWith(prefix)
                                        && metric.name().endsWith("%]"))
                                .mapToDouble(
                                        metric -> metric.summarizeValues(times).getAverage())
                                .sum()
                        >= SATURATION_PERCENT);
    }

    private static String formatAdvice(Occupancy occupancy, ProgrammingModel model) {
        if (hasSmallBlocks(occupancy)) {
            return model.selectText(
                    "Use larger gangs: vector_length(128), with a loop or a collapsed nest of at least that many iterations on the vector level.",
                    "Use larger teams: thread_limit(128) or more.",
                    "Merge the nest into one do concurrent with all its indexes, so that the compiler can use larger blocks.",
                    "Launch blocks of at least 128 threads.");
        }
        if (occupancy.limiters().contains(Occupancy.Limiter.SHARED_MEMORY)) {
            return "Use less shared memory for each block, or more threads for the same amount"
                    + (occupancy.limiters().contains(Occupancy.Limiter.REGISTERS) ? ", and fewer registers too." : ".");
        }
        return model == ProgrammingModel.CUDA
                ? "Split the kernel, or cap its registers with __launch_bounds__, and check that it does not spill then."
                : "Split the loop into two, or cap its registers with -gpu=maxregcount:N, and check that it does not spill then.";
    }
}
