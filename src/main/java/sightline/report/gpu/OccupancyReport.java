package sightline.report.gpu;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.kernel.KernelLaunch;
import sightline.analysis.kernel.LaunchTotals;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.GpuOp;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports each launch configuration of each kernel with its theoretical occupancy. */
public final class OccupancyReport implements Aggregator<OccupancyReport> {
    public static final Report REPORT = new Report(
            "kernel_occupancy_sum",
            "Kernels by launch configuration, with their theoretical occupancy",
            Api.CUDA,
            Report.Kind.SUMMARY,
            LaunchTotals.REQUIREMENTS,
            _ -> new OccupancyReport(),
            Report.linkByName(GpuOp.Kernel.class));

    private static final List<Column> COLUMNS = List.of(
            Column.createPercent("Time (%)").withRole(Role.SHARE),
            Column.createDuration("Total Time (ns)").withRole(Role.TOTAL),
            Column.createCount("Instances").withRole(Role.COUNT),
            Column.createDuration("StdDev (ns)").withRole(Role.STDDEV),
            Column.createPercent("Occupancy (%)").withRole(Role.KEY_METRIC),
            Column.createText("Limiter").withRole(Role.KEY_METRIC),
            Column.createCount("Blocks per SM"),
            Column.createRatio("Waves").withRole(Role.DETAIL),
            Column.createText("Grid").withRole(Role.QUALIFIER),
            Column.createText("Block").withRole(Role.QUALIFIER),
            Column.createText("Gang/Worker/Vector").withRole(Role.DETAIL),
            Column.createId("Registers").withRole(Role.QUALIFIER),
            Column.createBytes("Shared Memory (bytes)").withRole(Role.METRIC),
            Column.createBytes("Inferred Spills (bytes)").withRole(Role.METRIC),
            Column.createText("Location"),
            Column.createName("Name"));

    private final LaunchTotals launches = new LaunchTotals();

    @Override
    public void addProcess(ScopedProcess scoped) {
        launches.addProcess(scoped);
    }

    @Override
    public void merge(OccupancyReport other) {
        launches.merge(other.launches);
    }

    @Override
    public Table buildTable() {
        GroupMap<KernelLaunch, LaunchTotals.Totals> groups = launches.getGroups();
        long allNs = groups.sumMetric(LaunchTotals.Totals::getTimeNs);
        Set<KernelLaunch> keys = groups.asMap().keySet();
        return new Table(
                        COLUMNS,
                        GroupRows.sortByTotal(
                                groups,
                                LaunchTotals.Totals::getTimeNs,
                                (launch, totals) -> createRow(launch, totals, allNs)))
                .withDiagnosticIf(
                        keys.stream().anyMatch(launch -> launch.occupancy().isEmpty()),
                        DiagnosticCode.OCCUPANCY_UNKNOWN.create())
                .withDiagnosticIf(
                        keys.stream().anyMatch(launch -> launch.spillBytes() > 0),
                        DiagnosticCode.SPILLS_INFERRED.create());
    }

    private static Row createRow(KernelLaunch launch, LaunchTotals.Totals totals, long allNs) {
        return Row.fromCells(
                        TimeColumns.computePercent(totals.getTimeNs(), allNs),
                        totals.getTimeNs(),
                        totals.getDurations().getCount(),
                        Math.sqrt(totals.getDurations().getVariance()))
                .appendCells(launch.occupancy()
                        .map(occupancy -> Row.fromCells(
                                100 * occupancy.fraction(),
                                occupancy.formatLimiters(),
                                occupancy.blocksPerSm(),
                                occupancy.waves()))
                        .orElse(Row.fromCells(null, null, null, null)))
                .appendCells(Optional.ofNullable(launch.config())
                        .map(config -> Row.fromCells(
                                config.grid().formatExtent(),
                                config.block().formatExtent(),
                                launch.isOpenAcc() ? config.formatGangWorkerVector() : null,
                                config.registers() > 0 ? config.registers() : null,
                                config.getSharedBytes()))
                        .orElse(Row.fromCells(null, null, null, null, null)))
                .appendCells(
                        launch.spillBytes() > 0 ? launch.spillBytes() : null,
                        totals.getOrigin().text(),
                        launch.name())
                .withKey(totals.getOrigin().location().orElse(null));
    }
}
