package sightline.report.calltree;

import java.util.List;
import sightline.analysis.calltree.CallTree;
import sightline.analysis.calltree.SampleCounts;
import sightline.analysis.calltree.SampleTree;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.ProcessSteps;
import sightline.analysis.steps.ScopedSteps;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the CPU samples as a tree of functions, in total and while the GPU is idle. */
public final class CpuCallTreeReport implements Aggregator<CpuCallTreeReport> {
    public static final String BOTTOM_UP = "bottom-up";
    public static final String LIBRARIES = "libraries";
    public static final Report REPORT = createReport(new SampleTree.View(false, false));

    private static final List<Column> COLUMNS = List.of(
            Column.createName("Path"),
            Column.createPercent("Total (%)"),
            Column.createCount("Self Samples").withRole(Role.TOTAL),
            Column.createCount("Total Samples").withRole(Role.INCLUSIVE),
            Column.createCount("GPU Idle Total").withRole(Role.INCLUSIVE),
            Column.createDuration("GPU Idle per Step (ns)"),
            Column.createCount("GPU Idle Self").withRole(Role.DETAIL),
            Column.createText("Module").withRole(Role.DETAIL));

    private final AnalysisContext context;
    private final SampleTree tree;
    private long stepCount;

    private CpuCallTreeReport(AnalysisContext context, SampleTree.View view) {
        this.context = context;
        tree = new SampleTree(view);
    }

    public static Report createReport(SampleTree.View view) {
        return new Report(
                "cpu_call_tree" + (view.isBottomUp() ? "_" + BOTTOM_UP : "")
                        + (view.showsLibraries() ? "_" + LIBRARIES : ""),
                "CPU samples, " + (view.isBottomUp() ? "bottom-up" : "top-down")
                        + (view.showsLibraries() ? " with libraries" : "") + ", overall and while the GPU was idle",
                Api.CPU,
                Report.Kind.SUMMARY,
                EventKind.withGpuWork(EventKind.CPU_SAMPLES),
                context -> new CpuCallTreeReport(context, view),
                Report.linkToNothing(),
                Dependency.STEPS);
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        if (!scoped.getEvents().getCpuSamples().isEmpty()) {
            ProcessSteps steps = context.getSteps().getSteps(scoped.getProcess());
            stepCount += ScopedSteps.selectSteps(steps, scoped).size();
            tree.addProcess(scoped, steps.getTimes(0));
        }
    }

    @Override
    public void merge(CpuCallTreeReport other) {
        tree.merge(other.tree);
        stepCount += other.stepCount;
    }

    @Override
    public Table buildTable() {
        CallTree<SampleTree.Samples> root = tree.buildTree();
        long sampleCount = root.getValue().total().getCount();
        return new Table(
                        COLUMNS,
                        TreeRows.createRows(
                                root,
                                _ -> true,
                                samples -> samples.total().getCount(),
                                node -> createCells(node, sampleCount)))
                .withDiagnosticIf(
                        tree.getIdleWorkerCount() > 0,
                        DiagnosticCode.IDLE_WORKERS_OMITTED.create(tree.getIdleWorkerCount()));
    }

    private Row createCells(CallTree<SampleTree.Samples> node, long sampleCount) {
        SampleCounts self = node.getValue().self();
        SampleCounts total = node.getValue().total();
        return Row.fromCells(
                        TimeColumns.computePercent(total.getCount(), sampleCount), self.getCount(), total.getCount())
                .appendCells(
                        context.getRun().hasData(Api.CUDA)
                                ? Row.fromCells(
                                        total.getGpuIdleCount(),
                                        stepCount == 0 ? null : (double) total.getGpuIdleInStepsNs() / stepCount,
                                        self.getGpuIdleCount())
                                : Row.fromCells(null, null, null))
                .appendCells(node.getLabel().module())
                .withKey(total.findExample().orElse(null));
    }
}
