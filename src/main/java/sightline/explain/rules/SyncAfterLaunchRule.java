package sightline.explain.rules;

import java.util.Optional;
import sightline.analysis.correlation.LaunchedWork;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.Track;
import sightline.util.Units;

/** Detects a host that synchronizes after each kernel, so that the GPU is idle until the next launch. */
final class SyncAfterLaunchRule implements ProcessRule {

    private static final int MIN_OCCURRENCES = 20;

    /** Work that starts later than this after its launch is delayed by something else. */
    private static final long MAX_LAUNCH_LATENCY_NS = 10_000;

    /** A host that takes longer until the next launch most likely processes the result that it waited for. */
    private static final long MAX_RELAUNCH_GAP_NS = 200_000;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<GpuOp> work = context.getGpuWork();
        EventTable<CudaCall> calls = context.getCalls();
        LaunchedWork launched = context.getLaunchedWork();
        boolean[] waits = calls.matchDescriptors(CudaCall::isSynchronization);
        FindingBuilder builder = new FindingBuilder(context);
        long explicitWaitCount = 0;
        for (int position = 0; position + 1 < launched.size(); position++) {
            int previousWork = launched.getWorkRow(position);
            int next = launched.getWorkRow(position + 1);
            int call = launched.getCallRow(position);
            int nextCall = launched.getCallRow(position + 1);
            if (isDownload(work.getDescriptor(previousWork))
                    || isDownload(work.getDescriptor(next))
                    || context.isAttributed(call)
                    || context.isAttributed(nextCall)) {
                continue;
            }
            int wait = call + 1;
            while (wait < nextCall && !waits[calls.getDescriptorId(wait)]) {
                wait++;
            }
            if (wait < nextCall && calls.getTrack(call).to() > nextCall && !isSyncRequired(context, wait, nextCall)) {
                // Removing the synchronization saves at most its own duration.
                long fromNs = work.getEndNs(previousWork);
                long untilNs = Math.min(work.getStartNs(next), calls.getEndNs(nextCall) + MAX_LAUNCH_LATENCY_NS);
                builder.addOccurrence(
                        work.getDescriptor(previousWork).isMemoryOp()
                                ? context.getCallSite(call)
                                : context.getKernelSite(previousWork),
                        fromNs,
                        Math.max(fromNs, Math.min(untilNs, fromNs + calls.getDurationNs(wait))));
                builder.markAttributed(call);
                explicitWaitCount += context.isInComputeConstruct(call)
                                && context.getDirectiveRow(wait) != context.getDirectiveRow(call)
                        ? 1
                        : 0;
            }
        }
        if (builder.getOccurrenceCount() < MIN_OCCURRENCES || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                "wait-after-launch",
                "Synchronization after every launch",
                "the host waits " + Units.formatCount(builder.getOccurrenceCount(), "time")
                        + " for the GPU only to give it the next work, which leaves it idle in between"
                        + builder.formatSites() + ".",
                context.getProgrammingModel()
                        .selectText(
                                2 * explicitWaitCount > builder.getOccurrenceCount()
                                        ? "These constructs are async already: remove the waits between them, since one queue runs in order anyway."
                                        : "Add async to these constructs, and wait only where the host needs a result.",
                                "Add nowait with depend clauses to these constructs, and wait only where the host needs a result.",
                                "The host waits for every do concurrent loop: fuse adjacent ones, or put them inside acc kernels async.",
                                "Drop the synchronization between kernels: those on one stream run in order anyway.")));
    }

    private static boolean isDownload(GpuOp op) {
        return op instanceof GpuOp.Copy copy && copy.kind().isDownload();
    }

    /** Returns true if an MPI call or host code follows the synchronization, and so can need the data. */
    private static boolean isSyncRequired(ProcessRuleContext context, int wait, int nextCall) {
        EventTable<MpiCall> mpi = context.getScopedProcess().getEvents().getMpiCalls();
        EventTable<CudaCall> calls = context.getCalls();
        Track track = mpi.findTrack(calls.getTrack(wait).key());
        return calls.getStartNs(nextCall) - calls.getEndNs(wait) >= MAX_RELAUNCH_GAP_NS
                || (track != null
                        && mpi.findFirstStartingAtOrAfter(track, calls.getEndNs(wait))
                                < mpi.findFirstStartingAtOrAfter(track, calls.getStartNs(nextCall)));
    }
}
