package sightline.report.host;

import java.util.Set;
import sightline.model.Api;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.MpiCall;
import sightline.model.ProcessEvents;
import sightline.report.DurationAggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;

/** The nsys-compatible summaries of MPI, OpenMP and OS runtime calls. */
public final class HostTimeReports {
    public static final Report OS_CALLS =
            createReport("osrt_sum", "OS runtime calls", Api.OS, EventKind.OS_CALLS, "Num Calls");

    public static final Report OPENMP =
            createReport("openmp_sum", "OpenMP events", Api.OPENMP, EventKind.OPENMP, "Count");

    public static final Report MPI_CALLS = new Report(
                    "mpi_event_sum",
                    "MPI calls",
                    Api.MPI,
                    Report.Kind.MAIN_SUMMARY,
                    Set.of(EventKind.MPI),
                    _ -> new DurationAggregator(
                                    "Instances",
                                    Column.createText("Source").withRole(Role.QUALIFIER),
                                    Column.createName("Name"))
                            .addSource(
                                    ProcessEvents::getMpiCalls,
                                    call -> Row.fromCells(call.source().getTitle(), call.name())),
                    Report.linkByName(MpiCall.class))
            .withColumnGroup(ColumnGroup.TIMES);

    private HostTimeReports() {}

    private static Report createReport(String name, String title, Api api, EventKind kind, String countName) {
        return new Report(
                name,
                title,
                api,
                Report.Kind.MAIN_SUMMARY,
                Set.of(kind),
                _ -> new DurationAggregator(countName, Column.createName("Name"))
                        .addSource(events -> events.getTable(kind), event -> Row.fromCells(event.name())),
                descriptor -> descriptor.getEventKind() == kind ? descriptor.name() : null);
    }
}
