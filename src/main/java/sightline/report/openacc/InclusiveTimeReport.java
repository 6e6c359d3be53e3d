package sightline.report.openacc;

import java.util.Set;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.report.DurationAggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Row;

/** The nsys-compatible OpenACC summary. A nested event also counts in each event around it. */
public final class InclusiveTimeReport {
    public static final Report REPORT = new Report(
            "openacc_sum",
            "OpenACC events by inclusive time, as nsys has them",
            Api.OPENACC,
            Report.Kind.SUMMARY,
            Set.of(EventKind.OPENACC),
            _ -> new DurationAggregator("Num Calls", Column.createName("Name"))
                    .addSource(ProcessEvents::getOpenAcc, site -> Row.fromCells(site.getNsysName())),
            descriptor -> descriptor instanceof OpenAccSite site ? site.getNsysName() : null);

    private InclusiveTimeReport() {}
}
