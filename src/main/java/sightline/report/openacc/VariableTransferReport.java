package sightline.report.openacc;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.Set;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.CorrelationIndex;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Distribution;

/**
 * Reports transfers by variable, direction and line. Sizes come from the copies, since OpenACC events can understate
 * them.
 */
public final class VariableTransferReport implements Aggregator<VariableTransferReport> {
    public static final Report REPORT = new Report(
            "openacc_var_sum",
            "OpenACC transfers by variable",
            Api.OPENACC,
            Report.Kind.SUMMARY,
            Set.of(EventKind.OPENACC, EventKind.CUDA_CALLS, EventKind.COPIES, EventKind.MEMSETS),
            context -> new VariableTransferReport(context.getRun().hasData(Api.OPENACC)),
            descriptor ->
                    descriptor instanceof OpenAccSite site && site.kind().isTransfer() ? getVariableName(site) : null);

    private static final String UNNAMED = "(unnamed)";

    private final boolean traced;
    private final GroupMap<Row, Transfers> groups = new GroupMap<>(Transfers::new);

    private static final class Transfers {
        private final Distribution times = new Distribution();
        private long bytes;
    }

    private VariableTransferReport(boolean traced) {
        this.traced = traced;
    }

    private static String getVariableName(OpenAccSite site) {
        return site.detail().isEmpty() || site.kind() == OpenAccKind.ENQUEUE_LAUNCH ? UNNAMED : site.detail();
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        if (!traced) {
            return;
        }
        EventTable<OpenAccSite> events = scoped.getEvents().getOpenAcc();
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        CorrelationIndex launches = scoped.getProcess().getCorrelationIndex();
        Long2ObjectMap<Transfers> byDescriptorIds = new Long2ObjectOpenHashMap<>();
        scoped.forEachEvent(work, (row, duration) -> {
            GpuOp op = work.getDescriptor(row);
            int event = op.isMemoryOp()
                    ? scoped.getProcess().findEnclosingOpenAcc(launches.getApiCallRow(row))
                    : EventTable.NONE;
            // An upload of zeros is executed as a memset. Other memsets transfer no variable.
            if (op instanceof GpuOp.Copy
                    || (event != EventTable.NONE
                            && events.getDescriptor(event).kind().isTransfer())) {
                long descriptorIds = ((event == EventTable.NONE ? -1L : events.getDescriptorId(event)) << 32)
                        | work.getDescriptorId(row);
                Transfers transfers = byDescriptorIds.computeIfAbsent(
                        descriptorIds,
                        _ -> groups.getOrCreate(
                                event == EventTable.NONE
                                        ? Row.fromCells(UNNAMED, getDirection(op), DirectiveReport.OUTSIDE)
                                        : Row.fromCells(
                                                        getVariableName(events.getDescriptor(event)),
                                                        getDirection(op),
                                                        events.getDescriptor(event)
                                                                .formatLocation())
                                                .withKey(events.getDescriptor(event)
                                                        .findSourceLocation()
                                                        .orElse(null))));
                transfers.times.addValue(duration);
                transfers.bytes += work.getBytes(row);
            }
        });
    }

    private static String getDirection(GpuOp op) {
        if (op instanceof GpuOp.Copy copy) {
            return copy.kind().isUpload()
                    ? "HtoD"
                    : copy.kind().isDownload() ? "DtoH" : copy.kind().getTitle();
        }
        return "Memset";
    }

    @Override
    public void merge(VariableTransferReport other) {
        groups.merge(other.groups, (transfers, otherTransfers) -> {
            transfers.times.merge(otherTransfers.times);
            transfers.bytes += otherTransfers.bytes;
        });
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        return new Table(
                List.of(
                        Column.createName("Variable"),
                        Column.createText("Direction").withRole(Role.QUALIFIER),
                        Column.createText("Location").withRole(Role.QUALIFIER),
                        Column.createCount("Transfers").withRole(Role.COUNT),
                        Column.createBytes("Bytes"),
                        Column.createDuration("Copy Time (ns)").withRole(Role.TOTAL),
                        Column.createDuration("StdDev (ns)").withRole(Role.STDDEV)),
                GroupRows.sortByTotal(
                        groups,
                        transfers -> transfers.bytes,
                        (key, transfers) -> key.appendCells(
                                transfers.times.getCount(),
                                transfers.bytes,
                                transfers.times.getTotal(),
                                transfers.times.computeSummary().standardDeviation())));
    }
}
