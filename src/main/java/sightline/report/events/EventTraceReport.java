package sightline.report.events;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import sightline.analysis.mpi.MpiCallFacts;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.report.EventListAggregator;
import sightline.report.Report;
import sightline.table.RowReader;
import sightline.util.Lazy;

/** Lists the events of all kinds, each with the directive and the NVTX ranges that it stems from. */
public final class EventTraceReport {
    public static final Report REPORT = new Report(
            "event_trace",
            "Every event, with its directive and its NVTX ranges",
            null,
            Report.Kind.EVENT_LIST,
            EventKind.ALL,
            context -> createAggregator(context, EventSubset.ALL),
            EventDescriptor::getShortName,
            Dependency.MPI_MATCHING);

    /** Long tracks are split, so that all cores scan them. */
    private static final int MAX_PARTITION_ROWS = 1 << 19;

    private EventTraceReport() {}

    public static Report selectEvents(EventSubset subset) {
        return REPORT.withAggregator(REPORT.title(), context -> createAggregator(context, subset));
    }

    private static EventListAggregator createAggregator(AnalysisContext context, EventSubset subset) {
        return new EventListAggregator(context, EventField.getColumns(), scoped -> {
            Lazy<MpiCallFacts> mpiFacts = new Lazy<>(() -> new MpiCallFacts(context.getMpiJob(), scoped));
            NvtxRangeNames rangeNames = new NvtxRangeNames(scoped);
            DescriptorTexts directiveTexts =
                    new DescriptorTexts(scoped, scoped.getEvents().getOpenAcc());
            List<Supplier<RowReader>> partitions = new ArrayList<>();
            for (EventTable<?> table : scoped.getEvents().getTables()) {
                EventReader.Source source = new EventReader.Source(
                        scoped, table, new DescriptorTexts(scoped, table), directiveTexts, rangeNames, mpiFacts);
                subset.forEachTrack(scoped, table, (track, rows) -> {
                    for (int from = 0; from < rows.size(); from += MAX_PARTITION_ROWS) {
                        IntList part = rows.subList(from, Math.min(rows.size(), from + MAX_PARTITION_ROWS));
                        partitions.add(() -> new EventReader(source, track.key(), part));
                    }
                });
            }
            return partitions;
        });
    }
}
