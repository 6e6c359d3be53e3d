package sightline.report.cuda;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sightline.model.Api;
import sightline.model.ColumnGroup;
import sightline.model.CudaCall;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.ProcessEvents;
import sightline.report.DurationAggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;

/** The nsys-compatible summaries of the durations of CUDA calls and GPU work. */
public final class CudaTimeReports {
    private static final Column CATEGORY = Column.createText("Category").withRole(Role.QUALIFIER);
    private static final Column OPERATION = Column.createName("Operation");
    private static final Column NAME = Column.createName("Name");

    public static final Report CALLS = new Report(
                    "cuda_api_sum",
                    "CUDA calls",
                    Api.CUDA,
                    Report.Kind.MAIN_SUMMARY,
                    Set.of(EventKind.CUDA_CALLS),
                    _ -> new DurationAggregator("Num Calls", NAME)
                            .addSource(ProcessEvents::getCudaCalls, call -> Row.fromCells(call.name())),
                    Report.linkByName(CudaCall.class))
            .withColumnGroup(ColumnGroup.TIMES);

    public static final Report KERNELS = new Report(
                    "cuda_gpu_kern_sum",
                    "Kernels",
                    Api.CUDA,
                    Report.Kind.MAIN_SUMMARY,
                    Set.of(EventKind.KERNELS),
                    _ -> new DurationAggregator("Instances", NAME)
                            .addSource(
                                    ProcessEvents::getGpuWork,
                                    op -> op instanceof GpuOp.Kernel ? Row.fromCells(op.name()) : null),
                    Report.linkByName(GpuOp.Kernel.class))
            .withColumnGroup(ColumnGroup.TIMES);

    public static final Report KERNELS_BY_LAUNCH_CONFIG = new Report(
            "cuda_gpu_kern_gb_sum",
            "Kernels by grid and block size",
            Api.CUDA,
            Report.Kind.SUMMARY,
            Set.of(EventKind.KERNELS),
            _ -> new DurationAggregator(
                            "Instances",
                            Column.createText("GridXYZ").withRole(Role.QUALIFIER),
                            Column.createText("BlockXYZ").withRole(Role.QUALIFIER),
                            NAME)
                    .addSource(
                            ProcessEvents::getGpuWork,
                            op -> op instanceof GpuOp.Kernel kernel ? createLaunchConfigCells(kernel) : null),
            Report.linkByName(GpuOp.Kernel.class));

    public static final Report MEMORY_TIME = new Report(
                    "cuda_gpu_mem_time_sum",
                    "Copies and memsets by time",
                    Api.CUDA,
                    Report.Kind.MAIN_SUMMARY,
                    Set.of(EventKind.COPIES, EventKind.MEMSETS),
                    _ -> new DurationAggregator("Count", OPERATION)
                            .addSource(
                                    ProcessEvents::getGpuWork, op -> op.isMemoryOp() ? Row.fromCells(op.name()) : null),
                    CudaTimeReports::getMemoryOpName)
            .withColumnGroup(ColumnGroup.TIMES);

    public static final Report GPU_WORK = new Report(
                    "cuda_gpu_sum",
                    "Kernels, copies and memsets together",
                    Api.CUDA,
                    Report.Kind.SUMMARY,
                    Set.of(EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS),
                    _ -> createGpuWorkAggregator(),
                    Report.linkByName(GpuOp.class))
            .withColumnGroup(ColumnGroup.TIMES);

    public static final Report CALLS_AND_GPU_WORK = new Report(
            "cuda_api_gpu_sum",
            "CUDA calls and GPU work together",
            Api.CUDA,
            Report.Kind.SUMMARY,
            Set.of(EventKind.CUDA_CALLS, EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS),
            _ -> createGpuWorkAggregator()
                    .addSource(ProcessEvents::getCudaCalls, call -> Row.fromCells("CUDA_API", call.name())),
            descriptor -> descriptor instanceof GpuOp || descriptor instanceof CudaCall ? descriptor.name() : null);

    private CudaTimeReports() {}

    private static DurationAggregator createGpuWorkAggregator() {
        return new DurationAggregator("Instances", CATEGORY, OPERATION)
                .addSource(
                        ProcessEvents::getGpuWork,
                        op -> op instanceof GpuOp.Graph
                                ? null
                                : Row.fromCells(op.isMemoryOp() ? "MEMORY_OPER" : "CUDA_KERNEL", op.name()));
    }

    static @Nullable String getMemoryOpName(EventDescriptor descriptor) {
        return descriptor instanceof GpuOp op && op.isMemoryOp() ? op.name() : null;
    }

    /** Returns the grid, the block and the name. */
    static Row createLaunchConfigCells(GpuOp.Kernel kernel) {
        LaunchConfig launchConfig = kernel.launchConfig();
        return launchConfig == null
                ? Row.fromCells(null, null, kernel.name())
                : Row.fromCells(formatDim3(launchConfig.grid()), formatDim3(launchConfig.block()), kernel.name());
    }

    private static String formatDim3(LaunchConfig.Dim3 size) {
        return String.format(Locale.ROOT, "%4d %4d %4d", size.x(), size.y(), size.z());
    }
}
