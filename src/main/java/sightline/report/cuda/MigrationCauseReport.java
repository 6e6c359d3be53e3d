package sightline.report.cuda;

import java.util.List;
import sightline.analysis.managed.ManagedTraffic;
import sightline.analysis.managed.ManagedTraffic.Metric;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the migrations and page faults of managed memory by what triggered them. */
public final class MigrationCauseReport implements Aggregator<MigrationCauseReport> {
    public static final Report REPORT = new Report(
            "um_cause_sum",
            "Unified memory: migrations and page faults by what triggered them",
            Api.CUDA,
            Report.Kind.SUMMARY,
            ManagedTraffic.REQUIREMENTS,
            _ -> new MigrationCauseReport(),
            descriptor ->
                    descriptor instanceof GpuOp.Kernel || descriptor instanceof MpiCall ? descriptor.name() : null);

    private static final List<Column> COLUMNS = List.of(
            Column.createDuration("Total Time (ns)").withRole(Role.TOTAL),
            Column.createCount("Migrations").withRole(Role.COUNT),
            Column.createBytes("HtoD (bytes)"),
            Column.createBytes("DtoH (bytes)"),
            Column.createBytes("Repeated (bytes)"),
            Column.createCount("CPU Faults"),
            Column.createCount("GPU Faults"),
            Column.createDuration("GPU Fault Time (ns)").withRole(Role.DETAIL),
            Column.createText("Cause").withRole(Role.QUALIFIER),
            Column.createText("Location").withRole(Role.QUALIFIER),
            Column.createName("Name"));

    private final ManagedTraffic traffic = new ManagedTraffic();

    @Override
    public void addProcess(ScopedProcess scoped) {
        traffic.addProcess(scoped, (_, _, _) -> {});
    }

    @Override
    public void merge(MigrationCauseReport other) {
        traffic.merge(other.traffic);
    }

    @Override
    public Table buildTable() {
        boolean hasCpuFaults = traffic.sumMetric(Metric.CPU_FAULTS, _ -> true) > 0;
        boolean hasGpuFaults = traffic.sumMetric(Metric.GPU_FAULTS, _ -> true) > 0;
        List<Row> rows = GroupRows.sortByTotal(
                traffic.getGroups(),
                totals -> totals.getValue(Metric.MIGRATION_NS),
                (trigger, totals) -> Row.fromCells(
                                totals.getValue(Metric.MIGRATION_NS),
                                totals.getValue(Metric.MIGRATIONS),
                                totals.getValue(Metric.UPLOADED_BYTES),
                                totals.getValue(Metric.DOWNLOADED_BYTES),
                                traffic.lacksAddresses() ? null : totals.getValue(Metric.REPEATED_BYTES),
                                hasCpuFaults ? totals.getValue(Metric.CPU_FAULTS) : null,
                                hasGpuFaults ? totals.getValue(Metric.GPU_FAULTS) : null,
                                hasGpuFaults ? totals.getValue(Metric.GPU_FAULT_NS) : null,
                                trigger.kind().getTitle(),
                                trigger.origin().text(),
                                trigger.name())
                        .withKey(trigger.origin().location().orElse(null)));
        return new Table(COLUMNS, rows)
                .withDiagnosticIf(
                        !rows.isEmpty() && !(hasCpuFaults && hasGpuFaults), DiagnosticCode.PAGE_FAULTS_MISSING.create())
                .withDiagnosticIf(traffic.lacksAddresses(), DiagnosticCode.REPEATS_UNKNOWN.create());
    }
}
