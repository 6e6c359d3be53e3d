package sightline.explain.rules;

import java.util.Optional;
import java.util.regex.Pattern;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.util.Units;

/** Detects many kernels that are shorter than their launch call or construct. */
final class LaunchOverheadRule implements ProcessRule {
    static final String RULE_ID = "short-kernels";

    private static final int MIN_OCCURRENCES = 100;
    private static final Pattern GRAPH = Pattern.compile(".*Graph.*");

    /** A longer launch is loading code or waiting for a full queue, and is no launch overhead. */
    private static final long MAX_LAUNCH_DURATION_NS = 200_000;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<GpuOp> work = context.getGpuWork();
        EventTable<CudaCall> calls = context.getCalls();
        boolean[] isGraph = context.matchCallNames(GRAPH);
        boolean[] isOwnKernel =
                work.matchDescriptors(op -> op instanceof GpuOp.Kernel && !KernelOrigin.isRuntimeKernel(op.name()));
        FindingBuilder builder = new FindingBuilder(context);
        long kernelTimeNs = 0;
        long launchTimeNs = 0;
        int previous = EventTable.NONE;
        for (int position = 0; position < context.getLaunchedWork().size(); position++) {
            int row = context.getLaunchedWork().getWorkRow(position);
            int call = context.getLaunchedWork().getCallRow(position);
            if (!isOwnKernel[work.getDescriptorId(row)] || isGraph[calls.getDescriptorId(call)]) {
                continue;
            }
            boolean sameConstruct = context.getDirectiveRow(call) != EventTable.NONE
                    && context.getDirectiveRow(call) == context.getDirectiveRow(previous);
            long fromNs = sameConstruct ? calls.getStartNs(call) : findLaunchStart(context, call);
            long launch = calls.getEndNs(call) - fromNs;
            previous = call;
            if (work.getDurationNs(row) < launch && launch <= MAX_LAUNCH_DURATION_NS && !context.isAttributed(call)) {
                builder.addOccurrence(context.getKernelSite(row), fromNs, calls.getEndNs(call));
                kernelTimeNs += work.getDurationNs(row);
                launchTimeNs += launch;
            }
        }
        if (builder.getOccurrenceCount() < MIN_OCCURRENCES || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                RULE_ID,
                "Launch overhead exceeds kernel time",
                Units.formatCount(builder.getOccurrenceCount(), "kernel") + " run for "
                        + Units.formatDuration(kernelTimeNs / builder.getOccurrenceCount())
                        + " on average, and take "
                        + Units.formatDuration(launchTimeNs / builder.getOccurrenceCount())
                        + " to launch"
                        + builder.formatSites() + ".",
                builder.getProgrammingModel()
                        .selectText(
                                "Fuse adjacent loops into one construct, or move the directive out to the loop around them.",
                                "Fuse adjacent loops into one construct, or move the directive out to the loop around them.",
                                "Fuse adjacent do concurrent loops, or move the loop around them into the do concurrent.",
                                "Fuse adjacent kernels, or capture a whole step as a CUDA graph and launch that.")));
    }

    /** The launch of a construct includes its data clauses, which can be a separate event directly before it. */
    private static long findLaunchStart(ProcessRuleContext context, int call) {
        EventTable<OpenAccSite> directives =
                context.getScopedProcess().getEvents().getOpenAcc();
        int construct = context.getDirectiveRow(call);
        if (construct == EventTable.NONE) {
            return context.getCalls().getStartNs(call);
        }
        int before = construct == directives.getTrack(construct).from()
                ? construct
                : directives.getNesting().findOutermost(construct - 1);
        boolean clauses = directives.getDescriptor(before).kind() == OpenAccKind.ENTER_DATA
                && context.getDirectiveSite(before)
                        .name()
                        .equals(context.getDirectiveSite(construct).name());
        return directives.getStartNs(clauses ? before : construct);
    }
}
