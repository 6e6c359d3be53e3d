package sightline.report.registry;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.calltree.SampleTree;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.calltree.CallTreeReport;
import sightline.report.calltree.CpuCallTreeReport;
import sightline.report.cuda.CpuPageFaultReport;
import sightline.report.cuda.CudaTimeReports;
import sightline.report.cuda.CudaTraceReports;
import sightline.report.cuda.KernelExecutionReport;
import sightline.report.cuda.KernelExecutionTraceReport;
import sightline.report.cuda.MemorySizeReport;
import sightline.report.cuda.MigrationCauseReport;
import sightline.report.cuda.UnifiedMemoryReport;
import sightline.report.events.EventTraceReport;
import sightline.report.gpu.GpuIdleReport;
import sightline.report.gpu.GpuMetricReport;
import sightline.report.gpu.OccupancyReport;
import sightline.report.host.CpuSampleReport;
import sightline.report.host.HostTimeReports;
import sightline.report.mpi.CommMatrixReport;
import sightline.report.mpi.EfficiencyReport;
import sightline.report.mpi.MessageSizeReport;
import sightline.report.mpi.MpiTraceReport;
import sightline.report.mpi.RankTimeReport;
import sightline.report.mpi.WaitStateReport;
import sightline.report.nvtx.NvtxKernelReport;
import sightline.report.nvtx.NvtxProjectionReport;
import sightline.report.nvtx.NvtxTimeReports;
import sightline.report.nvtx.NvtxTraceReports;
import sightline.report.openacc.DirectiveReport;
import sightline.report.openacc.ExclusiveTimeReport;
import sightline.report.openacc.InclusiveTimeReport;
import sightline.report.openacc.VariableTransferReport;
import sightline.report.path.CriticalPathReport;
import sightline.report.path.OverlapReport;
import sightline.report.steps.StepSummaryReport;
import sightline.report.steps.StepTraceReport;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.BadInputException;

/** The registry of reports. Their order here is their order in all outputs. */
public final class ReportRegistry {
    private static final List<Report> ALL = List.of(
            ExclusiveTimeReport.REPORT,
            DirectiveReport.BY_LINE,
            DirectiveReport.BY_FUNCTION,
            DirectiveReport.BY_FILE,
            VariableTransferReport.REPORT,
            InclusiveTimeReport.REPORT,
            CudaTimeReports.KERNELS,
            CudaTimeReports.MEMORY_TIME,
            MemorySizeReport.REPORT,
            CudaTimeReports.CALLS,
            CudaTimeReports.GPU_WORK,
            CudaTimeReports.CALLS_AND_GPU_WORK,
            CudaTimeReports.KERNELS_BY_LAUNCH_CONFIG,
            OccupancyReport.REPORT,
            GpuMetricReport.REPORT,
            KernelExecutionReport.REPORT,
            GpuIdleReport.REPORT,
            MigrationCauseReport.REPORT,
            UnifiedMemoryReport.BY_ADDRESS,
            UnifiedMemoryReport.TOTAL,
            CpuPageFaultReport.REPORT,
            CudaTraceReports.GPU_WORK,
            CudaTraceReports.CALLS,
            KernelExecutionTraceReport.REPORT,
            HostTimeReports.MPI_CALLS,
            MessageSizeReport.REPORT,
            RankTimeReport.REPORT,
            WaitStateReport.REPORT,
            CommMatrixReport.REPORT,
            EfficiencyReport.REPORT,
            MpiTraceReport.REPORT,
            NvtxTimeReports.ALL,
            NvtxTimeReports.PUSH_POP,
            NvtxTimeReports.START_END,
            NvtxProjectionReport.REPORT,
            NvtxKernelReport.REPORT,
            NvtxTraceReports.PUSH_POP,
            NvtxTraceReports.PROJECTIONS,
            HostTimeReports.OPENMP,
            HostTimeReports.OS_CALLS,
            CpuSampleReport.REPORT,
            CpuCallTreeReport.REPORT,
            CallTreeReport.REPORT,
            CriticalPathReport.REPORT,
            OverlapReport.REPORT,
            StepSummaryReport.REPORT,
            StepTraceReport.REPORT,
            EventTraceReport.REPORT);

    /** The names of reports before nsys 2023. */
    private static final Map<String, Report> REPORTS_BY_OLD_NAME = Map.ofEntries(
            Map.entry("apigpusum", CudaTimeReports.CALLS_AND_GPU_WORK),
            Map.entry("cudaapisum", CudaTimeReports.CALLS),
            Map.entry("cudaapitrace", CudaTraceReports.CALLS),
            Map.entry("gpukernsum", CudaTimeReports.KERNELS),
            Map.entry("gpukerngbsum", CudaTimeReports.KERNELS_BY_LAUNCH_CONFIG),
            Map.entry("gpumemsizesum", MemorySizeReport.REPORT),
            Map.entry("gpumemtimesum", CudaTimeReports.MEMORY_TIME),
            Map.entry("gpusum", CudaTimeReports.GPU_WORK),
            Map.entry("gputrace", CudaTraceReports.GPU_WORK),
            Map.entry("kernexecsum", KernelExecutionReport.REPORT),
            Map.entry("kernexectrace", KernelExecutionTraceReport.REPORT),
            Map.entry("nvtxsum", NvtxTimeReports.ALL),
            Map.entry("nvtxppsum", NvtxTimeReports.PUSH_POP),
            Map.entry("nvtxsesum", NvtxTimeReports.START_END),
            Map.entry("nvtxpptrace", NvtxTraceReports.PUSH_POP),
            Map.entry("nvtxgpuproj", NvtxTraceReports.PROJECTIONS),
            Map.entry("nvtxkernsum", NvtxKernelReport.REPORT),
            Map.entry("openaccsum", InclusiveTimeReport.REPORT),
            Map.entry("openmpevtsum", HostTimeReports.OPENMP),
            Map.entry("osrtsum", HostTimeReports.OS_CALLS),
            Map.entry("unifiedmemory", UnifiedMemoryReport.BY_ADDRESS),
            Map.entry("unifiedmemorytotals", UnifiedMemoryReport.TOTAL),
            Map.entry("umcpupagefaults", CpuPageFaultReport.REPORT));

    private ReportRegistry() {}

    public static List<Report> getAllReports() {
        return ALL;
    }

    public static List<Report> getDefaultReports() {
        return ALL.stream()
                .filter(report -> report.kind() == Report.Kind.MAIN_SUMMARY)
                .toList();
    }

    /** Returns the call tree and all variants of the CPU call tree, as far as {@code run} has their events. */
    public static List<Report> findTreeReports(Run run) {
        Stream<Report> sampled = Stream.of(false, true)
                .flatMap(showsLibraries ->
                        Stream.of(false, true).map(isBottomUp -> new SampleTree.View(isBottomUp, showsLibraries)))
                .map(CpuCallTreeReport::createReport);
        return Stream.concat(Stream.of(CallTreeReport.REPORT), sampled)
                .filter(report -> report.isRecordedIn(run))
                .toList();
    }

    public static boolean isTreeReport(Report report) {
        return report.equals(CallTreeReport.REPORT) || report.equals(CpuCallTreeReport.REPORT);
    }

    public static Report getReport(String name) {
        return ALL.stream()
                .filter(report -> report.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException("There is no report named '" + name + "': " + suggestNames(name)));
    }

    private static String suggestNames(String unknown) {
        String part = unknown.toLowerCase(Locale.ROOT);
        Report renamed = REPORTS_BY_OLD_NAME.get(part);
        if (renamed != null) {
            return "since nsys 2023 its name is " + renamed.name() + ".";
        }
        String similarNames = ALL.stream()
                .map(Report::name)
                .filter(name -> !part.isEmpty() && name.contains(part))
                .collect(Collectors.joining(", "));
        return (similarNames.isEmpty() ? "" : "try " + similarNames + ". ")
                + "sightline stats --list describes them all.";
    }

    /** Returns false if the run lacks the report's API, unless directives can be inferred from kernel names. */
    public static boolean mayHaveRows(Report report, Collection<EventKind> recordedKinds) {
        boolean inferred = report.api() == Api.OPENACC
                && report.requirements().contains(EventKind.KERNELS)
                && recordedKinds.contains(EventKind.KERNELS);
        return report.isRecordedIn(recordedKinds)
                || inferred
                || (report.kind() == Report.Kind.ACROSS_RANKS
                        && !Collections.disjoint(report.requirements(), recordedKinds));
    }

    public static Table buildCatalog() {
        return new Table(
                "reports",
                "Reports",
                List.of(
                        Column.createName("Name"),
                        Column.createText("Default").withRole(Role.DETAIL),
                        Column.createText("Description").withRole(Role.QUALIFIER)),
                ALL.stream()
                        .map(report -> Row.fromCells(
                                report.name(), report.kind() == Report.Kind.MAIN_SUMMARY ? "yes" : "", report.title()))
                        .toList(),
                List.of());
    }
}
