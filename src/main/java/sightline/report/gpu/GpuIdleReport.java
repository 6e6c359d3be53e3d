package sightline.report.gpu;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sightline.analysis.gpu.GpuActivity;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.CudaCall;
import sightline.model.EventDescriptor;
import sightline.model.MpiCall;
import sightline.model.NvtxRange;
import sightline.model.OpenAccSite;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports GPU idle time by cause. The rows of a GPU add up to its idle time between its first work and its last. */
public final class GpuIdleReport implements Aggregator<GpuIdleReport> {
    public static final Report REPORT = new Report(
            "gpu_idle_sum",
            "GPU idle time, by what the host was doing",
            Api.CUDA,
            Report.Kind.ACROSS_RANKS,
            GpuIdleAttribution.REQUIREMENTS,
            GpuIdleReport::new,
            GpuIdleReport::getRowName,
            Dependency.GPU_ACTIVITY);

    private static final List<Column> COLUMNS = List.of(
            Column.createPercent("Time (%)").withRole(Role.SHARE),
            Column.createDuration("Idle Time (ns)").withRole(Role.TOTAL),
            Column.createCount("Gaps").withRole(Role.COUNT),
            Column.createDuration("Max (ns)").withRole(Role.DETAIL),
            Column.createText("GPU").withRole(Role.QUALIFIER),
            Column.createText("Cause").withRole(Role.QUALIFIER),
            Column.createName("Name"));

    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final GpuIdleAttribution idle;

    private static @Nullable String getRowName(EventDescriptor descriptor) {
        return switch (descriptor) {
            case NvtxRange range -> range.getShortName();
            case MpiCall _, OpenAccSite _, CudaCall _ -> descriptor.name();
            default -> null;
        };
    }

    private GpuIdleReport(AnalysisContext context) {
        GpuActivity activity = context.getGpuActivity();
        idle = new GpuIdleAttribution(activity);

        if (activity.getDevices().stream().anyMatch(gpu -> gpu.processCount() > 1)) {
            diagnostics.add(DiagnosticCode.GPU_SHARED.create());
        }
        if (!context.includesAllRanks()) {
            diagnostics.add(DiagnosticCode.GPU_WORK_OF_SELECTED_RANKS.create());
        }
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        idle.addProcess(scoped);
    }

    @Override
    public void merge(GpuIdleReport other) {
        idle.merge(other.idle);
    }

    @Override
    public Table buildTable() {
        GroupMap<GpuIdleAttribution.Key, GpuIdleAttribution.IdleStats> statsByKey = idle.getStatsByKey();
        long all = statsByKey.sumMetric(GpuIdleAttribution.IdleStats::getTotalNs);

        return new Table(
                        COLUMNS,
                        GroupRows.sortByTotal(
                                statsByKey,
                                GpuIdleAttribution.IdleStats::getTotalNs,
                                (key, idleStats) -> Row.fromCells(
                                                TimeColumns.computePercent(idleStats.getTotalNs(), all),
                                                idleStats.getTotalNs())
                                        .appendCells(
                                                idleStats.getGapCount(),
                                                idleStats.getLongest().getCostNs(),
                                                key.gpu().title())
                                        .appendCells(key.cause().getTitle(), key.name())))
                .withDiagnostics(all == 0 ? List.of() : diagnostics);
    }
}
