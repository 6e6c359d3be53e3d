package sightline.report.calltree;

import java.util.List;
import sightline.analysis.calltree.CallCost;
import sightline.analysis.calltree.CallTree;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the host time and the GPU work by NVTX path, routine, and directive or MPI call. */
public final class CallTreeReport implements Aggregator<CallTreeReport> {
    public static final Report REPORT = new Report(
            "call_tree",
            "NVTX ranges, routines, directives and MPI calls as a tree, with their GPU work",
            null,
            Report.Kind.SUMMARY,
            CallTreeWalker.REQUIREMENTS,
            context -> new CallTreeReport(context.getRun().hasData(Api.CUDA)),
            Report.linkToNothing());

    private static final List<Column> COLUMNS = List.of(
            Column.createName("Path"),
            Column.createText("Kind").withRole(Role.DETAIL),
            Column.createCount("Calls").withRole(Role.COUNT),
            Column.createDuration("Self (ns)").withRole(Role.TOTAL),
            Column.createDuration("Total (ns)").withRole(Role.INCLUSIVE),
            Column.createDuration("Kernel Time (ns)").withRole(Role.INCLUSIVE),
            Column.createDuration("Copy Time (ns)").withRole(Role.INCLUSIVE),
            Column.createBytes("Copied (bytes)"));

    private final boolean hasGpuData;
    private final CallTree<CallCost> root = new CallTree<>(CallCost::new);

    private CallTreeReport(boolean hasGpuData) {
        this.hasGpuData = hasGpuData;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        root.merge(CallCost.buildTree(scoped), CallCost::merge);
    }

    @Override
    public void merge(CallTreeReport other) {
        root.merge(other.root, CallCost::merge);
    }

    @Override
    public Table buildTable() {
        return new Table(
                COLUMNS,
                TreeRows.createRows(
                        root, node -> node.getValue().getCallCount() > 0, CallCost::getCostNs, this::createCells));
    }

    private Row createCells(CallTree<CallCost> node) {
        CallCost cost = node.getValue();
        return Row.fromCells(
                        node.getLabel().kind().getTitle(),
                        cost.getCallCount() == 0 ? null : cost.getCallCount(),
                        cost.getSelfNs(),
                        cost.getTotalNs())
                .appendCells(
                        hasGpuData
                                ? Row.fromCells(cost.getKernelNs(), cost.getCopyNs(), cost.getCopiedBytes())
                                : Row.fromCells(null, null, null))
                .withKey(cost.findLongestCall().orElse(null));
    }
}
