package sightline.explain.rules;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import sightline.analysis.interval.IntervalSet;
import sightline.model.EventTable;
import sightline.model.Gpu;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.ProgrammingModel;
import sightline.model.Track;
import sightline.util.TimeRange;
import sightline.util.Units;

/** Detects long kernels with too few threads or blocks to fill the GPU. */
final class SmallGridRule implements ProcessRule {

    /** A grid is small if it has at most one block per this many multiprocessors. */
    private static final int SMS_PER_BLOCK_THRESHOLD = 8;

    /** A grid is also small with this many threads per multiprocessor: two warps, where four can run at once. */
    private static final long THREADS_PER_SM_THRESHOLD = 64;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<GpuOp> work = context.getGpuWork();
        boolean[] isKernel = work.matchDescriptors(GpuOp::isComputation);
        IntArrayList smallGridRows = new IntArrayList();
        IntervalSet.Builder others = new IntervalSet.Builder();
        Map<Gpu, List<Track>> streams = work.getTracks().stream()
                .collect(Collectors.groupingBy(context.getScopedProcess().getProcess()::getGpu));
        streams.forEach((gpu, tracks) -> {
            double[] utilizations = work.getDescriptors().stream()
                    .mapToDouble(op -> computeUtilization(op, gpu.multiprocessors()))
                    .toArray();
            IntArrayList deviceRows = new IntArrayList();
            tracks.forEach(track -> context.getScopedProcess()
                    .forEachMatch(work, track, isKernel, (row, descriptorId, startNs, endNs, _) -> {
                        if (utilizations[descriptorId] <= 1 && isLongWithoutFaults(context, startNs, endNs)) {
                            deviceRows.add(row);
                        } else {
                            others.addInterval(startNs, endNs);
                        }
                    }));
            addSaturatedIntervals(work, deviceRows, utilizations, others);
            smallGridRows.addAll(deviceRows);
        });
        if (smallGridRows.isEmpty()) {
            return Optional.empty();
        }
        TimeRange window = context.getScopedProcess().getWindow();
        FindingBuilder builder = new FindingBuilder(
                context,
                IntervalSet.fromRange(window)
                        .subtract(others.addAll(context.getMigrations().getTimes())
                                .build()));
        smallGridRows.forEach(
                row -> builder.addOccurrence(context.getKernelSite(row), work.getStartNs(row), work.getEndNs(row)));
        return builder.exceedsThreshold()
                ? Optional.of(createFinding(context, builder, smallGridRows))
                : Optional.empty();
    }

    /** A kernel that mostly waits for managed memory is not slow because of its grid. */
    private static boolean isLongWithoutFaults(ProcessRuleContext context, long startNs, long endNs) {
        long durationNs = endNs - startNs;
        return durationNs >= Thresholds.LONG_KERNEL_NS
                && durationNs - 2 * context.getMigrations().getTimes().getOverlapNs(startNs, endNs)
                        >= Thresholds.LONG_KERNEL_NS;
    }

    /**
     * Returns at most 1 for a small grid. Reduction kernels and NCCL kernels are exempt, since theirs are small by
     * design.
     */
    private static double computeUtilization(GpuOp op, int multiprocessors) {
        if (op instanceof GpuOp.Kernel kernel
                && kernel.launchConfig() != null
                && kernel.launchConfig().getThreadCount() > 0
                && !kernel.name().contains("__red")
                && !kernel.name().startsWith("nccl")) {
            return Math.min(
                    (double) kernel.launchConfig().grid().getVolume()
                            / Math.max(1, multiprocessors / SMS_PER_BLOCK_THRESHOLD),
                    (double) kernel.launchConfig().getThreadCount()
                            / (double) (THREADS_PER_SM_THRESHOLD * multiprocessors));
        }
        return Double.POSITIVE_INFINITY;
    }

    /** Adds the intervals in which small grids on several streams fill the GPU together. */
    private static void addSaturatedIntervals(
            EventTable<GpuOp> work, IntArrayList rows, double[] utilizations, IntervalSet.Builder saturated) {
        IntArrayList byEnd = rows.clone();
        rows.sort((a, b) -> Long.compare(work.getStartNs(a), work.getStartNs(b)));
        byEnd.sort((a, b) -> Long.compare(work.getEndNs(a), work.getEndNs(b)));
        double totalUtilization = 0;
        long sinceNs = 0;
        for (int started = 0, ended = 0; ended < rows.size(); ) {
            boolean starts =
                    started < rows.size() && work.getStartNs(rows.getInt(started)) < work.getEndNs(byEnd.getInt(ended));
            long timeNs = starts ? work.getStartNs(rows.getInt(started)) : work.getEndNs(byEnd.getInt(ended));
            if (started - ended > 1 && totalUtilization > 1) {
                saturated.addInterval(sinceNs, timeNs);
            }
            sinceNs = timeNs;
            totalUtilization += starts
                    ? utilizations[work.getDescriptorId(rows.getInt(started++))]
                    : -utilizations[work.getDescriptorId(byEnd.getInt(ended++))];
        }
    }

    private static Finding createFinding(
            ProcessRuleContext context, FindingBuilder builder, IntArrayList smallGridRows) {
        List<String> descriptions = new ArrayList<>();
        boolean serial = false;
        for (FindingBuilder.SiteCost share : builder.getTopSites()) {
            int longest = smallGridRows
                    .intStream()
                    .filter(row -> context.getKernelSite(row)
                            .name()
                            .equals(share.getSite().name()))
                    .reduce((first, other) -> context.getGpuWork().getDurationNs(other)
                                    > context.getGpuWork().getDurationNs(first)
                            ? other
                            : first)
                    .orElseThrow();
            LaunchConfig launchConfig =
                    Objects.requireNonNull(((GpuOp.Kernel) context.getGpuWork().getDescriptor(longest)).launchConfig());
            int multiprocessors = context.getScopedProcess()
                    .getProcess()
                    .getGpu(context.getGpuWork().getTrack(longest))
                    .multiprocessors();
            serial |= descriptions.isEmpty() && launchConfig.getThreadCount() == 1;
            descriptions.add(share.getSite().name() + " spends " + Units.formatDuration(share.getDurationNs())
                    + " in kernels of "
                    + (launchConfig.getThreadCount() == 1
                            ? "one thread"
                            : Units.formatCount(launchConfig.grid().getVolume(), "block") + " of "
                                    + Units.formatCount(launchConfig.block().getVolume(), "thread"))
                    + (descriptions.isEmpty() && multiprocessors > 0
                            ? ", on a GPU with " + multiprocessors + " multiprocessors"
                            : ""));
        }
        return builder.buildFinding(
                "narrow-kernels",
                serial ? "Serial kernel: a loop runs on one GPU thread" : "Small grid: low SM utilization",
                String.join("; ", descriptions) + ".",
                serial
                        ? getSerialLoopAdvice(builder.getProgrammingModel())
                        : getSmallGridAdvice(builder.getProgrammingModel()));
    }

    private static String getSerialLoopAdvice(ProgrammingModel model) {
        return model.selectText(
                "The compiler did not parallelize this loop, and -Minfo=accel says why. If its iterations are"
                        + " independent, say so with parallel loop or loop independent, and name any reduction.",
                "A bare target region runs on one thread: use target teams loop on the loop inside it.",
                "The compiler did not parallelize this loop, and -Minfo=stdpar says why. Declare its scalars local, and name any reduce.",
                "Spread the loop over threads and blocks, with one thread for each element.");
    }

    private static String getSmallGridAdvice(ProgrammingModel model) {
        return model.selectText(
                "Give the construct more iterations to spread over gangs: collapse the loop nest, or move the directive"
                        + " out to a longer loop.",
                "Give the construct more iterations to spread over teams: use target teams loop, and collapse the nest.",
                "Give the loop more iterations: merge the nest into one do concurrent with all its indexes.",
                "Launch several blocks for each multiprocessor: size the grid from the data or, if each problem is small,"
                        + " solve many in one launch or one batched library call.");
    }
}
