package sightline.report.nsys;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.calltree.SampleTree;
import sightline.report.Report;
import sightline.report.calltree.CpuCallTreeReport;
import sightline.report.cuda.CpuPageFaultReport;
import sightline.report.cuda.CudaTimeReports;
import sightline.report.cuda.CudaTraceReports;
import sightline.report.cuda.KernelExecutionReport;
import sightline.report.cuda.KernelExecutionTraceReport;
import sightline.report.cuda.MemorySizeReport;
import sightline.report.cuda.UnifiedMemoryReport;
import sightline.report.host.HostTimeReports;
import sightline.report.mpi.MessageSizeReport;
import sightline.report.mpi.MpiTraceReport;
import sightline.report.nvtx.NvtxKernelReport;
import sightline.report.nvtx.NvtxProjectionReport;
import sightline.report.nvtx.NvtxTimeReports;
import sightline.report.nvtx.NvtxTraceReports;
import sightline.report.openacc.InclusiveTimeReport;
import sightline.report.registry.ReportRegistry;
import sightline.util.BadInputException;

/** A report as {@code nsys stats -r} names it: {@code cuda_gpu_kern_sum:nvtx-name:base}. */
public record ReportRequest(Report report, List<String> arguments) {
    private static final Set<Report> KERNEL_REPORTS = Set.of(
            CudaTimeReports.KERNELS,
            CudaTimeReports.KERNELS_BY_LAUNCH_CONFIG,
            CudaTimeReports.GPU_WORK,
            CudaTimeReports.CALLS_AND_GPU_WORK,
            CudaTraceReports.GPU_WORK,
            KernelExecutionReport.REPORT,
            KernelExecutionTraceReport.REPORT);

    private static final Set<Report> OTHER_NSYS_REPORTS = Set.of(
            InclusiveTimeReport.REPORT,
            CudaTimeReports.MEMORY_TIME,
            MemorySizeReport.REPORT,
            CudaTimeReports.CALLS,
            UnifiedMemoryReport.BY_ADDRESS,
            UnifiedMemoryReport.TOTAL,
            CpuPageFaultReport.REPORT,
            CudaTraceReports.CALLS,
            HostTimeReports.MPI_CALLS,
            MessageSizeReport.REPORT,
            MpiTraceReport.REPORT,
            NvtxTimeReports.ALL,
            NvtxTimeReports.PUSH_POP,
            NvtxTimeReports.START_END,
            NvtxProjectionReport.REPORT,
            NvtxKernelReport.REPORT,
            NvtxTraceReports.PUSH_POP,
            NvtxTraceReports.PROJECTIONS,
            HostTimeReports.OPENMP,
            HostTimeReports.OS_CALLS);

    public static ReportRequest parseRequest(String text) {
        List<String> parts = List.of(text.split(":", -1));
        ReportRequest request =
                new ReportRequest(ReportRegistry.getReport(parts.getFirst()), parts.subList(1, parts.size()));
        List<String> validArguments = getValidArguments(request.report);
        for (String argument : request.arguments) {
            if (!validArguments.contains(argument)) {
                throw new BadInputException(parts.getFirst() + " has no argument '" + argument + "': it takes "
                        + (validArguments.isEmpty() ? "none" : ":" + String.join(", :", validArguments)) + ".");
            }
        }
        return request;
    }

    private static List<String> getValidArguments(Report report) {
        if (KERNEL_REPORTS.contains(report)) {
            return List.of(KernelNaming.BASE, KernelNaming.MANGLED, KernelNaming.NVTX_NAME);
        }
        if (report.equals(NvtxKernelReport.REPORT)) {
            return List.of(KernelNaming.BASE, KernelNaming.MANGLED);
        }
        return report.equals(CpuCallTreeReport.REPORT)
                ? List.of(CpuCallTreeReport.BOTTOM_UP, CpuCallTreeReport.LIBRARIES)
                : List.of();
    }

    /**
     * Returns the report with its arguments applied. The reports that nsys lacks relate events to each other, and so are
     * clipped to the range of {@code filter} instead of losing the events outside it.
     */
    public Report createReport(Optional<OverlapFilter> filter) {
        if (report.equals(CpuCallTreeReport.REPORT) && !arguments.isEmpty()) {
            SampleTree.View view = new SampleTree.View(
                    arguments.contains(CpuCallTreeReport.BOTTOM_UP), arguments.contains(CpuCallTreeReport.LIBRARIES));
            return new ReportRequest(CpuCallTreeReport.createReport(view), List.of()).createReport(filter);
        }
        boolean isNsysReport = KERNEL_REPORTS.contains(report) || OTHER_NSYS_REPORTS.contains(report);
        Report filtered = filter.map(overlap -> report.withView(
                        isNsysReport ? overlap::filterEvents : scoped -> scoped.restrictTo(overlap.range())))
                .orElse(report);
        if (arguments.isEmpty()) {
            return filtered;
        }
        KernelNaming naming = new KernelNaming(arguments);
        return filtered.withView(naming::renameKernels)
                .createVariant(report.name() + "_" + String.join("_", arguments), naming.getRequirements());
    }
}
