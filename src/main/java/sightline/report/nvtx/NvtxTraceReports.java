package sightline.report.nvtx;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.report.EventListAggregator;
import sightline.report.Report;
import sightline.storage.column.LongColumnBuilder;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowReader;

/** The nsys-compatible lists of NVTX ranges, on the host and projected on the GPU. */
public final class NvtxTraceReports {
    /** Ranges that are never popped nest without limit, so a stack has only the innermost ones. */
    private static final int MAX_STACK_DEPTH = 64;

    private static final Column PID = Column.createId("PID").withRole(Role.DETAIL);
    private static final Column TID = Column.createId("TID").withRole(Role.DETAIL);
    private static final List<Column> TREE_COLUMNS = List.of(
            Column.createId("Lvl"),
            Column.createCount("NumChild"),
            Column.createId("RangeId").withRole(Role.DETAIL),
            Column.createId("ParentId").withRole(Role.DETAIL),
            Column.createText("RangeStack").withRole(Role.DETAIL));

    private static final List<Column> PUSH_POP_COLUMNS = Stream.of(
                    List.of(
                            Column.createTimestamp("Start (ns)"),
                            Column.createTimestamp("End (ns)").withRole(Role.DETAIL),
                            Column.createDuration("Duration (ns)").withRole(Role.KEY_METRIC),
                            Column.createDuration("DurChild (ns)"),
                            Column.createDuration("DurNonChild (ns)"),
                            Column.createName("Name"),
                            PID,
                            TID),
                    TREE_COLUMNS,
                    List.of(Column.createText("NameTree").withRole(Role.DETAIL)))
            .flatMap(List::stream)
            .toList();

    private static final List<Column> PROJECTION_COLUMNS = Stream.of(
                    List.of(
                            Column.createName("Name"),
                            Column.createTimestamp("Projected Start (ns)"),
                            Column.createDuration("Projected Duration (ns)").withRole(Role.KEY_METRIC),
                            Column.createTimestamp("Orig Start (ns)"),
                            Column.createDuration("Orig Duration (ns)"),
                            Column.createText("Style").withRole(Role.DETAIL),
                            PID,
                            TID,
                            Column.createCount("NumGPUOps")),
                    TREE_COLUMNS)
            .flatMap(List::stream)
            .toList();

    public static final Report PUSH_POP = new Report(
            "nvtx_pushpop_trace",
            "Every NVTX push/pop range",
            Api.NVTX,
            Report.Kind.EVENT_LIST,
            Set.of(EventKind.NVTX),
            context -> new EventListAggregator(context, PUSH_POP_COLUMNS, NvtxTraceReports::listPushPopRanges),
            Report.linkByName(NvtxRange.class));

    public static final Report PROJECTIONS = new Report(
            "nvtx_gpu_proj_trace",
            "Every NVTX range projected on the GPU",
            Api.NVTX,
            Report.Kind.EVENT_LIST,
            NvtxProjectionReport.REPORT.requirements(),
            context -> new EventListAggregator(context, PROJECTION_COLUMNS, NvtxTraceReports::listProjections),
            Report.linkByName(NvtxRange.class));

    private NvtxTraceReports() {}

    private static List<Supplier<RowReader>> listPushPopRanges(ScopedProcess scoped) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        RangeTree tree = new RangeTree(ranges);
        scoped.forEachMatch(
                ranges,
                ranges.matchDescriptors(range -> range.style() == NvtxRange.Style.PUSH_POP),
                (row, _, _, _, durationNs) -> tree.addRange(row, durationNs));
        return EventListAggregator.listEvents(scoped, ranges, tree.getRows(), node -> {
            int row = tree.getRow(node);
            long startNs = scoped.getScopedStartNs(ranges, row);
            long durationNs = scoped.getScopedDurationNs(ranges, row);
            NvtxRange range = scoped.getScope().normalizeDescriptor(ranges.getDescriptor(row));
            return Row.fromCells(
                            startNs,
                            startNs + durationNs,
                            durationNs,
                            tree.getChildTimeNs(node),
                            durationNs - tree.getChildTimeNs(node),
                            range.name(),
                            scoped.getProcess().getPid(),
                            EventListAggregator.getThreadId(ranges, row))
                    .appendCells(createTreeCells(ranges, tree, node))
                    .appendCells("--".repeat(Math.min(MAX_STACK_DEPTH, tree.getLevel(node))) + range.name())
                    .withKey(range);
        });
    }

    private static List<Supplier<RowReader>> listProjections(ScopedProcess scoped) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        RangeTree tree = new RangeTree(ranges);
        LongColumnBuilder starts = new LongColumnBuilder();
        LongColumnBuilder durations = new LongColumnBuilder();
        LongColumnBuilder launchCounts = new LongColumnBuilder();
        NvtxProjectionReport.projectRanges(scoped, (row, gpuStartNs, gpuEndNs, launchCount) -> {
            tree.addRange(row, 0);
            starts.add(Math.max(gpuStartNs, scoped.getWindow().fromNs()));
            durations.add(scoped.clipToWindow(gpuStartNs, gpuEndNs));
            launchCounts.add(launchCount);
        });
        return EventListAggregator.listEvents(scoped, ranges, tree.getRows(), node -> {
            int row = tree.getRow(node);
            NvtxRange range = scoped.getScope().normalizeDescriptor(ranges.getDescriptor(row));
            return Row.fromCells(
                            range.name(),
                            starts.get(node),
                            durations.get(node),
                            scoped.getScopedStartNs(ranges, row),
                            scoped.clipToScope(ranges.getStartNs(row), ranges.getEndNs(row)),
                            range.style().getTitle(),
                            scoped.getProcess().getPid(),
                            EventListAggregator.getThreadId(ranges, row),
                            launchCounts.get(node))
                    .appendCells(createTreeCells(ranges, tree, node))
                    .withKey(range);
        });
    }

    private static Row createTreeCells(EventTable<NvtxRange> ranges, RangeTree tree, int node) {
        Deque<String> stack = new ArrayDeque<>();
        int ancestor = node;
        for (; ancestor != EventTable.NONE && stack.size() < MAX_STACK_DEPTH; ancestor = tree.getParent(ancestor)) {
            stack.push(Long.toString(getRangeId(ranges, tree.getRow(ancestor))));
        }
        int parent = tree.getParent(node);
        return Row.fromCells(
                tree.getLevel(node),
                tree.getChildCount(node),
                getRangeId(ranges, tree.getRow(node)),
                parent == EventTable.NONE ? null : getRangeId(ranges, tree.getRow(parent)),
                (ancestor == EventTable.NONE ? ":" : "…:") + String.join(":", stack));
    }

    /** nsys uses the row id. In a file without row ids, any unique number serves. */
    private static long getRangeId(EventTable<NvtxRange> ranges, int row) {
        long recordId = ranges.getValue(EventColumn.RECORD, row);
        return recordId == EventColumn.ABSENT ? row + 1L : recordId;
    }
}
