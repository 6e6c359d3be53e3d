package sightline.report.openacc;

import java.util.Objects;
import java.util.Set;
import sightline.analysis.openacc.ExclusiveTime;
import sightline.analysis.scope.DescriptorLookup;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.OpenAccSite;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Table;
import sightline.util.Distribution;

/** Reports the exclusive time of OpenACC events, as nvprof did. */
public final class ExclusiveTimeReport implements Aggregator<ExclusiveTimeReport> {
    public static final Report REPORT = new Report(
            "openacc_excl_sum",
            "OpenACC events by exclusive time, as nvprof had them",
            Api.OPENACC,
            Report.Kind.MAIN_SUMMARY,
            Set.of(EventKind.OPENACC),
            _ -> new ExclusiveTimeReport(),
            Report.linkByName(OpenAccSite.class));

    private final GroupMap<String, Times> groups = new GroupMap<>(Times::new);

    private static final class Times {
        private final Distribution exclusive = new Distribution();
        private long inclusiveNs;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        DescriptorLookup<Times> groupById =
                groups.indexByDescriptorId(scoped.getEvents().getOpenAcc(), OpenAccSite::name);
        ExclusiveTime.forEachEvent(scoped, (descriptorId, exclusive, inclusiveNs) -> {
            Times times = Objects.requireNonNull(groupById.get(descriptorId));
            times.exclusive.addValue(exclusive);
            times.inclusiveNs += inclusiveNs;
        });
    }

    @Override
    public void merge(ExclusiveTimeReport other) {
        groups.merge(other.groups, (times, otherTimes) -> {
            times.exclusive.merge(otherTimes.exclusive);
            times.inclusiveNs += otherTimes.inclusiveNs;
        });
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        long all = groups.sumMetric(times -> times.exclusive.getTotal());
        return new Table(
                TimeColumns.createColumns(
                        "Num Calls", Column.createDuration("Inclusive Time (ns)"), Column.createName("Name")),
                GroupRows.sortByTotal(
                        groups,
                        times -> times.exclusive.getTotal(),
                        (name, times) ->
                                TimeColumns.createCells(times.exclusive, all).appendCells(times.inclusiveNs, name)));
    }
}
