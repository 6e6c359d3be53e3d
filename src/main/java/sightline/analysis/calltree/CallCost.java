package sightline.analysis.calltree;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.ProcessTimeRange;
import sightline.model.TracedProcess;

/** The cost of a node of the call tree. All but the calls and the self time include its descendants. */
public final class CallCost {
    /** By {@link OpenAccKind} for a directive, which has several events in each execution. Other nodes use the first element. */
    private long[] callCounts = new long[1];

    private long selfNs;
    private long totalNs;
    private long kernelNs;
    private long copyNs;
    private long copiedBytes;
    private long longestNs = -1;
    private @Nullable ProcessTimeRange longest;

    /** Returns the call tree of one process. */
    public static CallTree<CallCost> buildTree(ScopedProcess scoped) {
        CallTree<CallCost> root = new CallTree<>(CallCost::new);
        CallTreeWalker.walkProcess(scoped, root, new Recorder(scoped));
        root.accumulateUpward(CallCost::addInclusiveCosts);
        return root;
    }

    private static final class Recorder implements CallTreeWalker.Visitor<CallCost> {
        private final TracedProcess process;
        private final EventTable<GpuOp> work;
        private final EventTable<OpenAccSite> directives;
        private final boolean[] isMemoryOp;
        private final boolean[] isCopy;
        private final int[] directiveKinds;

        Recorder(ScopedProcess scoped) {
            process = scoped.getProcess();
            work = scoped.getEvents().getGpuWork();
            directives = scoped.getEvents().getOpenAcc();
            isMemoryOp = work.matchDescriptors(GpuOp::isMemoryOp);
            isCopy = work.matchDescriptors(GpuOp.Copy.class::isInstance);
            directiveKinds = directives.getDescriptors().stream()
                    .mapToInt(site -> site.kind().ordinal())
                    .toArray();
        }

        @Override
        public void visitHostEvent(CallTree<CallCost> node, EventTable<?> table, int row, long durationNs) {
            CallCost cost = node.getValue();
            cost.addCalls(table == directives ? directiveKinds[table.getDescriptorId(row)] : 0, 1);
            if (durationNs > cost.longestNs) {
                cost.longestNs = durationNs;
                cost.longest = ProcessTimeRange.createForProcess(process, table.getStartNs(row), table.getEndNs(row));
            }
        }

        @Override
        public void visitSelfTime(CallTree<CallCost> node, long fromNs, long toNs) {
            node.getValue().selfNs += toNs - fromNs;
            node.getValue().totalNs += toNs - fromNs;
        }

        @Override
        public void visitGpuWork(CallTree<CallCost> node, int row, long launchNs, long durationNs) {
            visitHostEvent(node, work, row, durationNs);
            CallCost cost = node.getValue();
            int id = work.getDescriptorId(row);
            cost.kernelNs += isMemoryOp[id] ? 0 : durationNs;
            cost.copyNs += isMemoryOp[id] ? durationNs : 0;
            cost.copiedBytes += isCopy[id] ? work.getBytes(row) : 0;
        }
    }

    private void addCalls(int kind, long count) {
        callCounts = LongArrays.ensureCapacity(callCounts, kind + 1);
        callCounts[kind] += count;
    }

    private void addInclusiveCosts(CallCost other) {
        totalNs += other.totalNs;
        kernelNs += other.kernelNs;
        copyNs += other.copyNs;
        copiedBytes += other.copiedBytes;
    }

    /** Adds the cost of the same node in another process. */
    public void merge(CallCost other) {
        addInclusiveCosts(other);
        selfNs += other.selfNs;
        IntStream.range(0, other.callCounts.length).forEach(kind -> addCalls(kind, other.callCounts[kind]));
        longest = other.longestNs > longestNs ? other.longest : longest;
        longestNs = Math.max(longestNs, other.longestNs);
    }

    /** Returns 0 for a node that has no events of its own, such as a routine. */
    public long getCallCount() {
        int construct = OpenAccKind.COMPUTE_CONSTRUCT.ordinal();
        return construct < callCounts.length && callCounts[construct] > 0
                ? callCounts[construct]
                : Arrays.stream(callCounts).max().orElseThrow();
    }

    public long getSelfNs() {
        return selfNs;
    }

    public long getTotalNs() {
        return totalNs;
    }

    public long getKernelNs() {
        return kernelNs;
    }

    /** Includes memsets. */
    public long getCopyNs() {
        return copyNs;
    }

    public long getCopiedBytes() {
        return copiedBytes;
    }

    /** Returns the larger of the host time and the GPU time: an asynchronous launch has little of the first. */
    public long getCostNs() {
        return Math.max(totalNs, kernelNs + copyNs);
    }

    public Optional<ProcessTimeRange> findLongestCall() {
        return Optional.ofNullable(longest);
    }
}
