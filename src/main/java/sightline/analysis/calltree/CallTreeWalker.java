package sightline.analysis.calltree;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.ObjectArrayList;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.correlation.ThreadEventMerger;
import sightline.analysis.correlation.ThreadEventMerger.Source;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.TraceSpan;
import sightline.model.CorrelationIndex;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TrackKey;
import sightline.util.TimeRange;

/**
 * Places the events of a process in a call tree: NVTX ranges, then routine and directive or MPI call, then GPU work.
 * Each instant of a thread belongs to the open event that started last.
 */
public final class CallTreeWalker<V> {
    public static final Set<EventKind> REQUIREMENTS = TraceSpan.TRACED_KINDS;

    private static final CallLabel NO_LAUNCH = new CallLabel(CallLabel.Kind.PLACEHOLDER, "(no launch call)");

    /** Receives only what is in scope, with clipped durations, and each thread in the order of time. */
    public interface Visitor<V> {
        void visitHostEvent(CallTree<V> node, EventTable<?> table, int row, long durationNs);

        /** The thread is in {@code node}, and in none of its children, during {@code [fromNs, toNs)}. */
        void visitSelfTime(CallTree<V> node, long fromNs, long toNs);

        /** {@code launchNs} is the start of the work if it has no launch call. */
        void visitGpuWork(CallTree<V> node, int row, long launchNs, long durationNs);
    }

    private final ScopedProcess scoped;
    private final CallTree<V> root;
    private final Visitor<V> visitor;
    private final ThreadEventMerger merger;
    private final CallPaths<V> paths;
    private final IntervalCursor timesInScope;
    private final IntervalCursor.Visitor selfTimeVisitor;
    private final EventTable<GpuOp> work;

    /** The open events: their nodes, the nodes of the innermost ranges up to them, and their ends. */
    private final ObjectArrayList<CallTree<V>> openNodes = new ObjectArrayList<>();

    private final ObjectArrayList<CallTree<V>> openRanges = new ObjectArrayList<>();
    private final LongArrayList openEnds = new LongArrayList();
    /** The node of each MPI call that has migrations. */
    private final Int2ObjectMap<CallTree<V>> nodesByMpiCall = new Int2ObjectOpenHashMap<>();

    private final MpiTransfers transfers;
    private long nowNs;

    private CallTreeWalker(ScopedProcess scoped, LaunchedWork launched, CallTree<V> root, Visitor<V> visitor) {
        this.scoped = scoped;
        this.root = root;
        this.visitor = visitor;
        merger = new ThreadEventMerger(scoped, launched, EnumSet.allOf(Source.class));
        paths = new CallPaths<>(scoped, merger);
        timesInScope = new IntervalCursor(scoped.getTimesInScope());
        selfTimeVisitor = (fromNs, toNs) -> visitor.visitSelfTime(openNodes.top(), fromNs, toNs);
        work = scoped.getEvents().getGpuWork();
        transfers = MpiTransfers.findOrBuild(scoped.getProcess());
        transfers
                .workRows()
                .asIntList()
                .intStream()
                .filter(row -> scoped.getProcess().getCorrelationIndex().getApiCallRow(row) == EventTable.NONE)
                .forEach(row -> nodesByMpiCall.put(transfers.findCall(row), root));
    }

    /** Adds the nodes of the process below {@code root}. Some can be outside the scope, and are not visited. */
    public static <V> void walkProcess(ScopedProcess scoped, CallTree<V> root, Visitor<V> visitor) {
        LaunchedWork launched = LaunchedWork.findWork(scoped, _ -> true);
        CallTreeWalker<V> walker = new CallTreeWalker<>(scoped, launched, root, visitor);
        for (TrackKey thread : walker.merger.findThreads()) {
            walker.merger.forEachEvent(thread, walker::addEvent);
            walker.advanceTo(TimeRange.MAX_TIME_NS);
        }
        if (launched.size() < walker.work.size()) {
            walker.addWorkWithoutLaunch();
        }
    }

    private void addEvent(Source source, int row, long startNs) {
        advanceTo(startNs);
        EventTable<?> table = merger.getTable(source);
        CallTree<V> range = openRanges.isEmpty() ? root : openRanges.top();
        CallTree<V> parent = source == Source.LAUNCH && !openNodes.isEmpty() ? openNodes.top() : range;
        CallTree<V> node = paths.findNode(parent, source, table.getDescriptorId(row));
        if (node == null) {
            return;
        }
        long endNs = table.getEndNs(row);
        if (source == Source.LAUNCH) {
            visitor.visitGpuWork(node, row, startNs, scoped.clipToWindow(work.getStartNs(row), endNs));
            return;
        }
        long durationNs = timesInScope.getOverlapNs(startNs, endNs);
        if (durationNs > 0 || timesInScope.contains(startNs)) {
            visitor.visitHostEvent(node, table, row, durationNs);
        }
        if (source == Source.MPI_CALL) {
            nodesByMpiCall.replace(row, node);
        }
        openNodes.push(node);
        openRanges.push(node.getLabel().kind() == CallLabel.Kind.RANGE ? node : range);
        openEnds.push(endNs);
    }

    private void advanceTo(long timeNs) {
        while (!openEnds.isEmpty()) {
            long endNs = openEnds.topLong();
            long untilNs = Math.min(endNs, timeNs);
            timesInScope.splitRange(nowNs, untilNs, selfTimeVisitor, (_, _) -> {});
            nowNs = Math.max(nowNs, untilNs);
            if (endNs > timeNs) {
                break;
            }
            openNodes.pop();
            openRanges.pop();
            openEnds.popLong();
        }
        nowNs = timeNs;
    }

    private void addWorkWithoutLaunch() {
        CorrelationIndex launches = scoped.getProcess().getCorrelationIndex();
        scoped.forEachInterval(work, (row, id, startNs, _, durationNs) -> {
            if (launches.getApiCallRow(row) == EventTable.NONE) {
                CallTree<V> parent = nodesByMpiCall.getOrDefault(transfers.findCall(row), root);
                CallTree<V> node = paths.findNode(
                        parent.equals(root) ? root.getOrCreateChild(NO_LAUNCH) : parent, Source.LAUNCH, id);
                visitor.visitGpuWork(Objects.requireNonNull(node), row, startNs, durationNs);
            }
        });
    }
}
