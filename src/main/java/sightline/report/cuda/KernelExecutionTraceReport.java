package sightline.report.cuda;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TrackKey;
import sightline.report.EventListAggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowReader;
import sightline.table.Table;

/** The nsys-compatible list of the API, queue and kernel time of each launch. */
public final class KernelExecutionTraceReport {
    private static final List<Column> COLUMNS = List.of(
            Column.createTimestamp("API Start (ns)"),
            Column.createDuration("API Dur (ns)"),
            Column.createTimestamp("Queue Start (ns)").withRole(Role.DETAIL),
            Column.createDuration("Queue Dur (ns)"),
            Column.createTimestamp("Kernel Start (ns)").withRole(Role.DETAIL),
            Column.createDuration("Kernel Dur (ns)").withRole(Role.KEY_METRIC),
            Column.createDuration("Total Dur (ns)"),
            Column.createId("PID").withRole(Role.DETAIL),
            Column.createId("TID").withRole(Role.DETAIL),
            Column.createId("DevId").withRole(Role.DETAIL),
            Column.createText("API Function"),
            Column.createText("GridXYZ"),
            Column.createText("BlockXYZ"),
            Column.createName("Kernel Name"));

    public static final Report REPORT = new Report(
            "cuda_kern_exec_trace",
            "Every kernel from launch to end",
            Api.CUDA,
            Report.Kind.EVENT_LIST,
            Set.of(EventKind.KERNELS, EventKind.CUDA_CALLS),
            context -> new EventListAggregator(context, COLUMNS, KernelExecutionTraceReport::listLaunches),
            Report.linkByName(GpuOp.Kernel.class));

    private KernelExecutionTraceReport() {}

    private static List<Supplier<RowReader>> listLaunches(ScopedProcess scoped) {
        LaunchedWork launched = LaunchedWork.findWork(scoped, GpuOp.Kernel.class::isInstance);
        List<Row> rows = Table.createLazyRows(
                launched.size(),
                position -> createRow(scoped, launched.getCallRow(position), launched.getWorkRow(position)));
        return List.of(() -> RowReader.fromRows(
                rows, position -> scoped.getEvents().getCudaCalls().getStartNs(launched.getCallRow(position))));
    }

    /** The times are not clipped to the scope, since the phases of a launch would no longer fit together. */
    private static Row createRow(ScopedProcess scoped, int call, int row) {
        EventTable<CudaCall> calls = scoped.getEvents().getCudaCalls();
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        long queueNs = work.getStartNs(row) - calls.getEndNs(call);
        return Row.fromCells(
                        calls.getStartNs(call),
                        calls.getDurationNs(call),
                        queueNs < 0 ? null : calls.getEndNs(call),
                        queueNs < 0 ? null : queueNs,
                        work.getStartNs(row),
                        work.getDurationNs(row),
                        Math.max(calls.getEndNs(call), work.getEndNs(row)) - calls.getStartNs(call),
                        scoped.getProcess().getPid(),
                        EventListAggregator.getThreadId(calls, call),
                        ((TrackKey.GpuStream) work.getTrack(row).key()).device(),
                        calls.getDescriptor(call).name())
                .appendCells(CudaTimeReports.createLaunchConfigCells((GpuOp.Kernel) work.getDescriptor(row)))
                .withKey(new EventRef(scoped.getProcess(), work, row));
    }
}
