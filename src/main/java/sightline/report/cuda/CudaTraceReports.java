package sightline.report.cuda;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.pass.AnalysisContext;
import sightline.model.Api;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.ProcessEvents;
import sightline.model.ThreadInfo;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.report.EventListAggregator;
import sightline.report.Report;
import sightline.storage.column.LongColumn;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Unit;
import sightline.util.Units;

/** The nsys-compatible lists of CUDA calls and GPU work. */
public final class CudaTraceReports {
    public static final Report GPU_WORK = new Report(
            "cuda_gpu_trace",
            "Every kernel, copy and memset",
            Api.CUDA,
            Report.Kind.EVENT_LIST,
            Set.of(EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS),
            context -> createAggregator(
                    context, ProcessEvents::getGpuWork, createWorkColumns(), CudaTraceReports::createWorkCells),
            Report.linkByName(GpuOp.class));

    public static final Report CALLS = new Report(
            "cuda_api_trace",
            "Every CUDA call",
            Api.CUDA,
            Report.Kind.EVENT_LIST,
            Set.of(EventKind.CUDA_CALLS),
            context -> createAggregator(
                    context, ProcessEvents::getCudaCalls, createCallColumns(), CudaTraceReports::createCallCells),
            Report.linkByName(CudaCall.class));

    private static final Row NO_LAUNCH_CONFIG = Row.fromCells(new Object[9]);

    private CudaTraceReports() {}

    /** As in nsys, graphs that were traced as a whole are not listed. */
    private static EventListAggregator createAggregator(
            AnalysisContext context,
            Function<ProcessEvents, EventTable<?>> tableSelector,
            List<Column> columns,
            BiFunction<TracedProcess, Integer, Row> cellFactory) {
        return new EventListAggregator(
                context,
                Stream.concat(
                                Stream.of(Column.createTimestamp("Start (ns)"), Column.createDuration("Duration (ns)")),
                                columns.stream())
                        .toList(),
                scoped -> {
                    EventTable<?> table = tableSelector.apply(scoped.getEvents());
                    LongColumn rows = scoped.findRows(table, descriptor -> !(descriptor instanceof GpuOp.Graph));
                    return EventListAggregator.listEvents(
                            scoped,
                            table,
                            rows,
                            index -> EventListAggregator.createTimeCells(scoped, table, rows.getInt(index))
                                    .appendCells(cellFactory.apply(scoped.getProcess(), rows.getInt(index))));
                });
    }

    private static List<Column> createCallColumns() {
        return List.of(
                Column.createName("Name"),
                Column.createId("Result"),
                Column.createId("CorrID"),
                Column.createId("Pid"),
                Column.createId("Tid"),
                Column.createId("T-Pri").withRole(Role.DETAIL),
                Column.createText("Thread Name"));
    }

    private static Row createCallCells(TracedProcess process, int row) {
        EventTable<CudaCall> calls = process.getEvents().getCudaCalls();
        long id = EventListAggregator.getThreadId(calls, row);
        ThreadInfo thread = process.getThreadInfo(id);
        return Row.fromCells(
                calls.getDescriptor(row).name(),
                calls.getDescriptor(row).result(),
                nullIfNotPositive(calls.getValue(EventColumn.CORRELATION, row)),
                process.getPid(),
                id,
                thread.equals(ThreadInfo.UNKNOWN) ? null : thread.priority(),
                thread.name());
    }

    private static List<Column> createWorkColumns() {
        List<Column> columns = new ArrayList<>();
        Stream.of("CorrId", "GrdX", "GrdY", "GrdZ", "BlkX", "BlkY", "BlkZ", "Reg/Trd")
                .forEach(name -> columns.add(Column.createId(name)));
        Collections.addAll(
                columns,
                Column.createMegabytes("StcSMem (MB)").withRole(Role.DETAIL),
                Column.createMegabytes("DymSMem (MB)").withRole(Role.DETAIL),
                Column.createMegabytes("Bytes (MB)"),
                new Column("Throughput (MB/s)", Unit.MEGABYTES_PER_SECOND, 3, Role.DETAIL),
                Column.createText("SrcMemKd").withRole(Role.DETAIL),
                Column.createText("DstMemKd").withRole(Role.DETAIL),
                Column.createText("Device").withRole(Role.DETAIL),
                Column.createId("Ctx").withRole(Role.DETAIL),
                Column.createId("GreenCtx").withRole(Role.DETAIL),
                Column.createId("Strm"),
                Column.createName("Name"));
        return columns;
    }

    private static Row createWorkCells(TracedProcess process, int row) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        GpuOp op = work.getDescriptor(row);
        TrackKey.GpuStream stream = (TrackKey.GpuStream) work.getTrack(row).key();
        boolean hasSize = op.isMemoryOp() && work.hasSize(row);
        return Row.fromCells(Math.max(0, work.getValue(EventColumn.CORRELATION, row)))
                .appendCells(
                        op instanceof GpuOp.Kernel kernel && kernel.launchConfig() != null
                                ? createLaunchConfigCells(kernel.launchConfig())
                                : NO_LAUNCH_CONFIG)
                .appendCells(
                        hasSize ? work.getBytes(row) / Units.BYTES_PER_MEGABYTE : null,
                        hasSize && work.getDurationNs(row) > 0
                                ? Throughput.computeMegabytesPerSecond(work.getBytes(row), work.getDurationNs(row))
                                : null,
                        switch (op) {
                            case GpuOp.Copy copy -> copy.source().getTitle();
                            case GpuOp.Memset memset -> memset.memory().getTitle();
                            case GpuOp.Kernel _, GpuOp.Graph _ -> null;
                        },
                        op instanceof GpuOp.Copy copy ? copy.target().getTitle() : null,
                        (process.getGpu(stream.device()).name() + " (" + stream.device() + ")").strip(),
                        nullIfNotPositive(stream.context()),
                        nullIfNotPositive(stream.greenContext()),
                        nullIfNotPositive(stream.id()),
                        op.name());
    }

    private static Row createLaunchConfigCells(LaunchConfig launchConfig) {
        return Row.fromCells(
                launchConfig.grid().x(),
                launchConfig.grid().y(),
                launchConfig.grid().z(),
                launchConfig.block().x(),
                launchConfig.block().y(),
                launchConfig.block().z(),
                launchConfig.registers(),
                launchConfig.staticShared() / Units.BYTES_PER_MEGABYTE,
                launchConfig.dynamicShared() / Units.BYTES_PER_MEGABYTE);
    }

    private static @Nullable Long nullIfNotPositive(long id) {
        return id > 0 ? id : null;
    }
}
