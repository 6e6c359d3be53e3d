package sightline.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.table.Column;
import sightline.table.PartitionedRows;
import sightline.table.Row;
import sightline.table.RowReader;
import sightline.table.Table;

/** Lists the rows of all processes in the order of their times. It creates them lazily. */
public final class EventListAggregator implements Aggregator<EventListAggregator> {
    private final AnalysisContext context;
    private final List<Column> columns;
    private final Function<ScopedProcess, List<Supplier<RowReader>>> partitioner;
    private final List<Supplier<RowReader>> partitions = new ArrayList<>();

    /** {@code partitioner} returns the partitions of one process. Their order keys are times. */
    public EventListAggregator(
            AnalysisContext context,
            List<Column> columns,
            Function<ScopedProcess, List<Supplier<RowReader>>> partitioner) {
        this.context = context;
        this.columns = columns;
        this.partitioner = partitioner;
    }

    /** Returns one partition with a row for each of the {@code eventRows} of {@code table}. {@code rowFactory} takes an index into them. */
    public static List<Supplier<RowReader>> listEvents(
            ScopedProcess scoped, EventTable<?> table, LongColumn eventRows, IntFunction<Row> rowFactory) {
        List<Row> rows = Table.createLazyRows(
                eventRows.size(),
                index -> rowFactory
                        .apply(index)
                        .withKey(new EventRef(scoped.getProcess(), table, eventRows.getInt(index))));
        return List.of(
                () -> RowReader.fromRows(rows, index -> scoped.getScopedStartNs(table, eventRows.getInt(index))));
    }

    /** Returns the start and the duration of an event, clipped to the scope. */
    public static Row createTimeCells(ScopedProcess scoped, EventTable<?> table, int row) {
        return Row.fromCells(scoped.getScopedStartNs(table, row), scoped.getScopedDurationNs(table, row));
    }

    public static long getThreadId(EventTable<?> table, int row) {
        return ((TrackKey.HostThread) table.getTrack(row).key()).id();
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        partitions.addAll(partitioner.apply(scoped));
    }

    @Override
    public void merge(EventListAggregator other) {
        partitions.addAll(other.partitions);
    }

    @Override
    public Table buildTable() {
        return new Table(columns, new PartitionedRows(columns.size(), partitions, context.getProgress()));
    }
}
