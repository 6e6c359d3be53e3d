package sightline.report.mpi;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.model.TracedProcess;
import sightline.report.EventListAggregator;
import sightline.report.Report;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowReader;
import sightline.util.Units;

/** The nsys-compatible list of MPI calls with their recorded arguments. An {@code MPI_Sendrecv} has a row for each half. */
public final class MpiTraceReport {
    private static final List<Column> COLUMNS = List.of(
            Column.createTimestamp("Start (ns)"),
            Column.createTimestamp("End (ns)").withRole(Role.DETAIL),
            Column.createDuration("Duration (ns)").withRole(Role.KEY_METRIC),
            Column.createName("Event"),
            Column.createId("Pid").withRole(Role.DETAIL),
            Column.createId("Tid").withRole(Role.DETAIL),
            Column.createId("Tag"),
            Column.createId("Rank"),
            Column.createId("PeerRank"),
            Column.createId("RootRank"),
            Column.createMegabytes("Size (MB)"),
            Column.createMegabytes("CollSendSize (MB)"),
            Column.createMegabytes("CollRecvSize (MB)"));

    public static final Report REPORT = new Report(
            "mpi_event_trace",
            "Every MPI call",
            Api.MPI,
            Report.Kind.EVENT_LIST,
            Set.of(EventKind.MPI),
            context -> new EventListAggregator(context, COLUMNS, MpiTraceReport::listCalls),
            Report.linkByName(MpiCall.class));

    private MpiTraceReport() {}

    private static List<Supplier<RowReader>> listCalls(ScopedProcess scoped) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        MpiCallArguments arguments = scoped.getEvents().getMpiArguments();
        LongColumnBuilder callRows = new LongColumnBuilder();
        LongColumnBuilder parts = new LongColumnBuilder();
        scoped.forEachEvent(calls, (call, _) -> {
            int end = arguments.getFirstPart(call + 1);
            for (int part = calls.getDescriptor(call).source() == MpiCall.Source.P2P
                            ? arguments.getFirstPart(call)
                            : end - 1;
                    part < end;
                    part++) {
                callRows.add(call);
                parts.add(part);
            }
        });
        LongColumn callColumn = callRows.build();
        LongColumn partColumn = parts.build();
        return EventListAggregator.listEvents(
                scoped,
                calls,
                callColumn,
                index -> createRow(scoped, callColumn.getInt(index), partColumn.getInt(index)));
    }

    private static Row createRow(ScopedProcess scoped, int call, int part) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        MpiCallArguments arguments = scoped.getEvents().getMpiArguments();
        TracedProcess process = scoped.getProcess();
        long startNs = scoped.getScopedStartNs(calls, call);
        long durationNs = part + 1 == arguments.getFirstPart(call + 1) ? scoped.getScopedDurationNs(calls, call) : 0;
        boolean isCollective = calls.getDescriptor(call).source() == MpiCall.Source.COLLECTIVE;
        Long peer = nullIfAbsent(arguments.getValue(EventColumn.PEER, part));
        Double size = toMegabytes(arguments.getValue(EventColumn.BYTES, part));
        return Row.fromCells(
                startNs,
                startNs + durationNs,
                durationNs,
                calls.getDescriptor(call).name(),
                process.getPid(),
                EventListAggregator.getThreadId(calls, call),
                nullIfAbsent(arguments.getValue(EventColumn.TAG, part)),
                process.getRankOrNull(),
                isCollective ? null : peer,
                isCollective ? peer : null,
                isCollective ? null : size,
                isCollective ? size : null,
                toMegabytes(arguments.getValue(EventColumn.RECEIVED_BYTES, part)));
    }

    private static @Nullable Long nullIfAbsent(long value) {
        return value == EventColumn.ABSENT ? null : value;
    }

    private static @Nullable Double toMegabytes(long bytes) {
        return bytes == EventColumn.ABSENT ? null : bytes / Units.BYTES_PER_MEGABYTE;
    }
}
