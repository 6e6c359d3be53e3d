package sightline.report.mpi;

import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Distribution;

/** Reports MPI message sizes. An {@code MPI_Sendrecv} has two messages, and a collective has one per direction. */
public final class MessageSizeReport implements Aggregator<MessageSizeReport> {
    public static final Report REPORT = new Report(
            "mpi_msg_size_sum",
            "MPI message sizes",
            Api.MPI,
            Report.Kind.SUMMARY,
            Set.of(EventKind.MPI),
            _ -> new MessageSizeReport(),
            Report.linkByName(MpiCall.class));

    private final GroupMap<Row, Distribution> groups = new GroupMap<>(Distribution::new);
    private boolean hasCalls;

    @Override
    public void addProcess(ScopedProcess scoped) {
        hasCalls |= !scoped.getEvents().getMpiCalls().isEmpty();
        addSizes(scoped, MpiCall.Source.P2P, "p2p", EventColumn.BYTES);
        addSizes(scoped, MpiCall.Source.COLLECTIVE, "coll_send", EventColumn.BYTES);
        addSizes(scoped, MpiCall.Source.COLLECTIVE, "coll_recv", EventColumn.RECEIVED_BYTES);
    }

    private void addSizes(ScopedProcess scoped, MpiCall.Source source, String direction, EventColumn size) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        MpiCallArguments parts = scoped.getEvents().getMpiArguments();
        IntFunction<@Nullable Distribution> groupByRow = groups.indexByDescriptor(
                calls, call -> call.source() == source ? Row.fromCells(direction, call.name()) : null);
        scoped.forEachEvent(calls, (call, _) -> {
            for (int part = parts.getFirstPart(call); part < parts.getFirstPart(call + 1); part++) {
                long bytes = Math.max(0, parts.getValue(size, part));
                // As in nsys, an empty message counts, and the unused direction of a collective does not.
                Distribution sizes = bytes > 0 || source == MpiCall.Source.P2P ? groupByRow.apply(call) : null;
                if (sizes != null) {
                    sizes.addValue(bytes);
                }
            }
        });
    }

    @Override
    public void merge(MessageSizeReport other) {
        groups.merge(other.groups, Distribution::merge);
        hasCalls |= other.hasCalls;
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        Table table = new Table(
                List.of(
                        Column.createBytes("Total Message Volume").withRole(Role.TOTAL),
                        Column.createCount("Instances").withRole(Role.COUNT),
                        Column.createBytes("Avg").withRole(Role.METRIC),
                        Column.createBytes("Med").withRole(Role.DETAIL),
                        Column.createBytes("Min").withRole(Role.DETAIL),
                        Column.createBytes("Max").withRole(Role.DETAIL),
                        Column.createBytes("StdDev").withRole(Role.STDDEV),
                        Column.createText("Source").withRole(Role.QUALIFIER),
                        Column.createName("Name")),
                GroupRows.sortByTotal(
                        groups,
                        Distribution::getTotal,
                        (key, sizes) -> Row.fromCells(sizes.getTotal(), sizes.getCount())
                                .appendCells(TimeColumns.createDistributionCells(sizes))
                                .appendCells(key)));
        return table.withDiagnosticIf(hasCalls && table.isEmpty(), DiagnosticCode.MPI_SIZES_NOT_RECORDED.create());
    }
}
