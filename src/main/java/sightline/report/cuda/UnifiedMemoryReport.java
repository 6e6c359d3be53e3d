package sightline.report.cuda;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.CopyKind;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.PageFault;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;
import sightline.util.Units;

/** Reports Unified Memory migrations and page faults. */
public final class UnifiedMemoryReport implements Aggregator<UnifiedMemoryReport> {
    private static final Set<EventKind> REQUIREMENTS = Set.of(EventKind.COPIES, EventKind.PAGE_FAULTS);
    private static final int MAX_ADDRESSES = 10;

    public static final Report BY_ADDRESS = new Report(
            "um_sum",
            "Unified memory: the ten addresses that migrate fastest",
            Api.CUDA,
            Report.Kind.METRICS,
            REQUIREMENTS,
            _ -> new UnifiedMemoryReport(UnifiedMemoryReport::buildAddressTable),
            Report.linkToNothing());

    public static final Report TOTAL = new Report(
            "um_total_sum",
            "Unified memory: all migrations and page faults",
            Api.CUDA,
            Report.Kind.METRICS,
            REQUIREMENTS,
            _ -> new UnifiedMemoryReport(UnifiedMemoryReport::buildTotalTable),
            Report.linkToNothing());

    private final Function<UnifiedMemoryReport, Table> toTable;
    private final Long2ObjectMap<Traffic> byAddress = new Long2ObjectOpenHashMap<>();

    private static final class Traffic {
        private long uploadedBytes;
        private long downloadedBytes;
        private long durationNs;
        private long cpuFaults;
        private long gpuFaults;

        void merge(Traffic other) {
            uploadedBytes += other.uploadedBytes;
            downloadedBytes += other.downloadedBytes;
            durationNs += other.durationNs;
            cpuFaults += other.cpuFaults;
            gpuFaults += other.gpuFaults;
        }

        double computeMegabytesPerSecond() {
            return durationNs == 0
                    ? 0
                    : Throughput.computeMegabytesPerSecond(uploadedBytes + downloadedBytes, durationNs);
        }
    }

    private UnifiedMemoryReport(Function<UnifiedMemoryReport, Table> toTable) {
        this.toTable = toTable;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        scoped.forEachEvent(work, (row, _) -> {
            if (work.getDescriptor(row) instanceof GpuOp.Copy copy
                    && copy.kind().isMigration()) {
                Traffic traffic = getTraffic(work, row);
                traffic.uploadedBytes += copy.kind().isUpload() ? work.getBytes(row) : 0;
                traffic.downloadedBytes += copy.kind().isDownload() ? work.getBytes(row) : 0;
                traffic.durationNs += copy.kind() == CopyKind.UNIFIED_DEVICE_TO_DEVICE ? 0 : work.getDurationNs(row);
            }
        });
        EventTable<PageFault> faults = scoped.getEvents().getPageFaults();
        scoped.forEachEvent(faults, (row, _) -> {
            if (faults.getDescriptor(row).onGpu()) {
                getTraffic(faults, row).gpuFaults += Math.max(1, faults.getValue(EventColumn.COUNT, row));
            } else {
                getTraffic(faults, row).cpuFaults++;
            }
        });
    }

    @Override
    public void merge(UnifiedMemoryReport other) {
        other.byAddress.forEach((address, traffic) ->
                byAddress.computeIfAbsent(address, _ -> new Traffic()).merge(traffic));
    }

    private Traffic getTraffic(EventTable<?> table, int row) {
        return byAddress.computeIfAbsent(table.getValue(EventColumn.ADDRESS, row), _ -> new Traffic());
    }

    @Override
    public Table buildTable() {
        return toTable.apply(this);
    }

    private Table buildAddressTable() {
        List<Row> rows = byAddress.long2ObjectEntrySet().stream()
                .filter(entry -> entry.getLongKey() != EventColumn.ABSENT)
                .sorted(Comparator.<Long2ObjectMap.Entry<Traffic>>comparingDouble(
                                entry -> -entry.getValue().computeMegabytesPerSecond())
                        .thenComparingLong(Long2ObjectMap.Entry::getLongKey))
                .limit(MAX_ADDRESSES)
                .map(entry -> {
                    Traffic traffic = entry.getValue();
                    return Row.fromCells(
                            EventColumn.ADDRESS.formatValue(entry.getLongKey()),
                            toMegabytes(traffic.uploadedBytes),
                            toMegabytes(traffic.downloadedBytes),
                            nullIfZero(traffic.cpuFaults),
                            nullIfZero(traffic.gpuFaults),
                            traffic.durationNs == 0 ? null : traffic.computeMegabytesPerSecond());
                })
                .toList();
        Table table = new Table(
                List.of(
                        Column.createName("Virtual Address"),
                        Column.createMegabytes("HtoD Migration size (MB)"),
                        Column.createMegabytes("DtoH Migration size (MB)"),
                        Column.createCount("CPU Page Faults"),
                        Column.createCount(" GPU Page Faults"),
                        new Column("Migration Throughput (MB/s)", Unit.MEGABYTES_PER_SECOND, 3, Role.METRIC)),
                rows);
        return table.withDiagnosticIf(
                byAddress.containsKey(EventColumn.ABSENT), DiagnosticCode.MIGRATION_ADDRESSES_MISSING.create());
    }

    private Table buildTotalTable() {
        LongSummaryStatistics addresses = byAddress
                .keySet()
                .longStream()
                .filter(address -> address != EventColumn.ABSENT)
                .summaryStatistics();
        boolean known = addresses.getCount() > 0;
        Row totals = Row.fromCells(
                toMegabytes(sumMetric(traffic -> traffic.uploadedBytes)),
                toMegabytes(sumMetric(traffic -> traffic.downloadedBytes)),
                nullIfZero(sumMetric(traffic -> traffic.cpuFaults)),
                nullIfZero(sumMetric(traffic -> traffic.gpuFaults)),
                known ? EventColumn.ADDRESS.formatValue(addresses.getMin()) : null,
                known ? EventColumn.ADDRESS.formatValue(addresses.getMax()) : null);
        return new Table(
                List.of(
                        Column.createMegabytes("Total HtoD Migration Size (MB)"),
                        Column.createMegabytes("Total DtoH Migration Size (MB)"),
                        Column.createCount("Total CPU Page Faults"),
                        Column.createCount("Total GPU PageFaults"),
                        Column.createName("Minimum Virtual Address"),
                        Column.createText("Maximum Virtual Address")),
                byAddress.isEmpty() ? List.of() : List.of(totals));
    }

    private long sumMetric(ToLongFunction<Traffic> metric) {
        return byAddress.values().stream().mapToLong(metric).sum();
    }

    private static @Nullable Double toMegabytes(long bytes) {
        return bytes == 0 ? null : bytes / Units.BYTES_PER_MEGABYTE;
    }

    private static @Nullable Long nullIfZero(long count) {
        return count == 0 ? null : count;
    }
}
