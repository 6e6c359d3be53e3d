package sightline.explain.rules;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.ProgrammingModel;
import sightline.util.Units;

/** Detects arrays that are repeatedly copied between host and GPU, with kernels in between. */
final class CopiesAroundLaunchesRule implements ProcessRule {
    /** Smaller copies are scalars, reduction results and descriptors. */
    private static final long MIN_ARRAY_BYTES = 16 * 1024;

    /** The copies of one directive's data clauses, or of all calls outside directives. */
    private static final class Traffic {
        private final IntArrayList positions = new IntArrayList();
        private final int[] rounds = new int[2];
        private final long[] kernelsAtLastCopy = {-1, -1};
        private long bytes;
        private long copyTimeNs;
        private long kernelTimeNs;
        private int longestKernel = EventTable.NONE;

        /** Consecutive copies with no kernel between them, such as the members of a structure, are one round. */
        void addCopy(int direction, long kernelsSoFar) {
            rounds[direction] += kernelsAtLastCopy[direction] == kernelsSoFar ? 0 : 1;
            kernelsAtLastCopy[direction] = kernelsSoFar;
        }

        int getRoundCount() {
            return Math.max(rounds[0], rounds[1]);
        }
    }

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        GroupMap<String, Traffic> byLine = new GroupMap<>(Traffic::new);
        Traffic outside = new Traffic();
        long kernels = collectTraffic(context, byLine, outside);
        byLine.asMap().values().removeIf(traffic -> traffic.getRoundCount() < Thresholds.MIN_LOOP_ITERATIONS);
        return evaluateDataClauses(context, byLine.asMap()).or(() -> evaluateExplicitCopies(context, outside, kernels));
    }

    private static long collectTraffic(ProcessRuleContext context, GroupMap<String, Traffic> byLine, Traffic outside) {
        EventTable<GpuOp> work = context.getGpuWork();
        EventTable<OpenAccSite> directives =
                context.getScopedProcess().getEvents().getOpenAcc();
        IntFunction<@Nullable Traffic> trafficByRow = byLine.indexByDescriptor(
                directives, site -> site.kind() == OpenAccKind.UPDATE ? null : site.formatLocation());
        long kernels = 0;
        for (int position = 0; position < context.getLaunchedWork().size(); position++) {
            int row = context.getLaunchedWork().getWorkRow(position);
            int directive = context.getDirectiveRow(context.getLaunchedWork().getCallRow(position));
            Traffic traffic = directive == EventTable.NONE ? outside : trafficByRow.apply(directive);
            if (traffic != null && !work.getDescriptor(row).isMemoryOp()) {
                kernels++;
                traffic.kernelTimeNs += work.getDurationNs(row);
                if (traffic.longestKernel == EventTable.NONE
                        || work.getDurationNs(row) > work.getDurationNs(traffic.longestKernel)) {
                    traffic.longestKernel = row;
                }
            } else if (traffic != null
                    && work.getDescriptor(row) instanceof GpuOp.Copy copy
                    && (copy.kind().isUpload() || copy.kind().isDownload())
                    && work.getBytes(row) >= MIN_ARRAY_BYTES) {
                traffic.addCopy(copy.kind().isUpload() ? 0 : 1, kernels);
                traffic.positions.add(position);
                traffic.bytes += work.getBytes(row);
                traffic.copyTimeNs += work.getDurationNs(row);
            }
        }
        return kernels;
    }

    private static Optional<Finding> evaluateDataClauses(ProcessRuleContext context, Map<String, Traffic> lines) {
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        FindingBuilder builder = new FindingBuilder(context);
        EventTable<OpenAccSite> directives =
                context.getScopedProcess().getEvents().getOpenAcc();
        boolean[] onLine = directives.matchDescriptors(site -> lines.containsKey(site.formatLocation()));
        context.getScopedProcess().forEachEvent(directives, (row, _) -> {
            OpenAccKind kind = directives.getDescriptor(row).kind();
            if (onLine[directives.getDescriptorId(row)]
                    && (kind == OpenAccKind.ENTER_DATA || kind == OpenAccKind.EXIT_DATA)) {
                builder.addOccurrence(
                        context.getDirectiveSite(row), directives.getStartNs(row), directives.getEndNs(row));
            }
        });
        lines.values().forEach(traffic -> addCopies(context, traffic, builder));
        if (!builder.exceedsThreshold()) {
            return Optional.empty();
        }
        IntStream.range(0, context.getCalls().size())
                .filter(call -> context.getDirectiveRow(call) != EventTable.NONE
                        && onLine[directives.getDescriptorId(context.getDirectiveRow(call))])
                .forEach(builder::markAttributed);
        List<String> descriptions = builder.getTopSites().stream()
                .map(share -> share.getSite().name())
                .filter(lines::containsKey)
                .map(line -> (line.isEmpty() ? "a directive" : line) + " moves "
                        + formatTraffic(Objects.requireNonNull(lines.get(line))))
                .toList();
        int omittedCount = lines.size() - descriptions.size();
        String omittedSuffix =
                omittedCount > 0 ? "; the same happens at " + Units.formatCount(omittedCount, "more line") : "";
        return Optional.of(createFinding(
                builder, String.join("; ", descriptions) + omittedSuffix + ".", ProgrammingModel.OPENACC));
    }

    /**
     * Requires round trips that take longer than the kernels, and that outnumber the MPI calls, which may need them.
     */
    private static Optional<Finding> evaluateExplicitCopies(ProcessRuleContext context, Traffic traffic, long kernels) {
        int roundTrips = Math.min(traffic.rounds[0], traffic.rounds[1]);
        if (roundTrips < Math.max(Thresholds.MIN_LOOP_ITERATIONS, kernels / 8)
                || traffic.copyTimeNs < traffic.kernelTimeNs
                || context.getScopedProcess().getEvents().getMpiCalls().size() >= roundTrips) {
            return Optional.empty();
        }
        FindingBuilder builder = new FindingBuilder(context);
        addCopies(context, traffic, builder);
        String evidence = "the copies to the GPU and back move " + formatTraffic(traffic) + builder.formatSites() + ".";
        return builder.exceedsThreshold()
                ? Optional.of(createFinding(builder, evidence, context.getProgrammingModel()))
                : Optional.empty();
    }

    private static void addCopies(ProcessRuleContext context, Traffic traffic, FindingBuilder builder) {
        traffic.positions.forEach(position -> {
            int call = context.getLaunchedWork().getCallRow(position);
            FindingSite site = context.getCallSite(call);
            boolean byKernel = site.name().isEmpty() && traffic.longestKernel != EventTable.NONE;
            builder.addCopy(
                    byKernel ? context.getKernelSite(traffic.longestKernel) : site,
                    context.getLaunchedWork().getWorkRow(position),
                    call);
        });
    }

    private static String formatTraffic(Traffic traffic) {
        return Units.formatBytes(traffic.bytes) + " in " + Units.formatCount(traffic.getRoundCount(), "round")
                + (traffic.kernelTimeNs > 0
                        ? " for " + Units.formatDuration(traffic.kernelTimeNs) + " of kernels"
                        : "");
    }

    private static Finding createFinding(FindingBuilder builder, String evidence, ProgrammingModel model) {
        return builder.buildFinding(
                "copies-around-launches",
                "Data is copied in and out around every launch",
                evidence,
                model.selectText(
                        "Put one data region (acc data, or enter data and exit data) around the time loop, mark the arrays"
                                + " present in the loops, and fetch only what the host needs with acc update.",
                        "Put one target data region around the time loop, and fetch only what the host needs with"
                                + " target update.",
                        "Arrays that are not allocatable are copied for each do concurrent loop: make them allocatable, so that they are in managed memory and stay on the GPU.",
                        "Copy the arrays to the GPU once before the time loop, and copy back only what the host needs."));
    }
}
