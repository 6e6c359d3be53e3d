package sightline.analysis.calltree;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallLabel.Kind;
import sightline.analysis.correlation.ThreadEventMerger;
import sightline.analysis.correlation.ThreadEventMerger.Source;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventDescriptor;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;

/** Finds the node of an event below the node of what encloses it. It caches the nodes by descriptor. */
final class CallPaths<V> {
    /** An NVTX name with more numbered variants than this is a counter, and is folded regardless of the scope. */
    private static final int MAX_NUMBERED_VARIANTS = 8;

    private final ThreadEventMerger merger;
    private final TracedProcess process;
    private final List<@Nullable CallLabel> rangeLabels;
    private final Map<CallTree<V>, Int2ObjectOpenHashMap<CallTree<V>>> nodesByParent = new HashMap<>();

    CallPaths(ScopedProcess scoped, ThreadEventMerger merger) {
        this.merger = merger;
        ProcessEvents events = scoped.getEvents();
        process = scoped.getProcess();
        rangeLabels = createRangeLabels(
                events.getNvtxRanges().getDescriptors(), scoped.getScope().foldCounters());
    }

    /** A mark, and a range that ends on another thread, have no label. */
    private static List<@Nullable CallLabel> createRangeLabels(List<NvtxRange> ranges, boolean foldsAll) {
        GroupMap<String, IntList> idsByFoldedName = new GroupMap<>(IntArrayList::new);
        for (int id = 0; id < ranges.size(); id++) {
            NvtxRange range = ranges.get(id);
            if (range.enclosesCalls()) {
                idsByFoldedName.getOrCreate(range.foldCounters().getShortName()).add(id);
            }
        }
        @Nullable CallLabel[] labels = new CallLabel[ranges.size()];
        idsByFoldedName.asMap().forEach((foldedName, ids) -> {
            CallLabel folded = createRangeLabel(ranges.get(ids.getInt(0)).foldCounters());
            ids.forEach(id -> labels[id] =
                    foldsAll || ids.size() > MAX_NUMBERED_VARIANTS ? folded : createRangeLabel(ranges.get(id)));
        });
        return Arrays.asList(labels);
    }

    private static CallLabel createRangeLabel(NvtxRange range) {
        return range.isMpiCall()
                ? new CallLabel(Kind.MPI_CALL, range.text())
                : new CallLabel(Kind.RANGE, range.getShortName());
    }

    /** Returns null for an NVTX event that is no part of the tree. */
    @Nullable
    CallTree<V> findNode(CallTree<V> parent, Source source, int descriptorId) {
        if (source == Source.RANGE) {
            CallLabel label = rangeLabels.get(descriptorId);
            return label == null ? null : findRangeNode(parent, label);
        }
        Int2ObjectOpenHashMap<CallTree<V>> nodes =
                nodesByParent.computeIfAbsent(parent, _ -> new Int2ObjectOpenHashMap<>(2));
        int key = descriptorId << 2 | source.ordinal();
        CallTree<V> node = nodes.get(key);
        if (node == null) {
            node = createNode(parent, merger.getTable(source).getDescriptors().get(descriptorId));
            nodes.put(key, node);
        }
        return node;
    }

    /** A range inside one of its own name is that node again. Ranges that are never popped would nest without limit. */
    private CallTree<V> findRangeNode(CallTree<V> parent, CallLabel label) {
        for (CallTree<V> ancestor = parent; ancestor != null; ancestor = ancestor.getParent()) {
            if (ancestor.getLabel().name().equals(label.name())
                    && ancestor.getLabel().kind() == label.kind()) {
                return ancestor;
            }
        }
        return parent.getDepth() < CallTree.MAX_DEPTH ? parent.getOrCreateChild(label) : parent;
    }

    private CallTree<V> createNode(CallTree<V> parent, EventDescriptor descriptor) {
        return switch (descriptor) {
            case OpenAccSite site ->
                createDirectiveNode(
                        parent,
                        site.function(),
                        new CallLabel(
                                Kind.DIRECTIVE,
                                CallLabel.getDirectiveName(site),
                                "",
                                site.findSourceLocation().orElse(null)));
            case GpuOp op when op.isMemoryOp() -> parent.getOrCreateChild(new CallLabel(Kind.COPY, op.name()));
            case GpuOp op ->
                process.findKernelOrigin(op)
                        .filter(_ -> process.getEvents().getOpenAcc().isEmpty())
                        .map(origin -> createDirectiveNode(
                                parent, origin.function(), new CallLabel(Kind.DIRECTIVE, origin.formatLocation())))
                        .orElse(parent)
                        .getOrCreateChild(new CallLabel(Kind.KERNEL, op.name()));
            default -> parent.getOrCreateChild(new CallLabel(Kind.MPI_CALL, descriptor.name()));
        };
    }

    private CallTree<V> createDirectiveNode(CallTree<V> parent, String function, CallLabel directive) {
        return (function.isEmpty() ? parent : parent.getOrCreateChild(new CallLabel(Kind.ROUTINE, function)))
                .getOrCreateChild(directive);
    }
}
