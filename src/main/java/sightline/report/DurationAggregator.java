package sightline.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.EventBatch;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;

/** Aggregates durations by the key cells of each descriptor. */
public final class DurationAggregator implements Aggregator<DurationAggregator> {
    private static final int UNRESOLVED = -2;

    private final List<Column> columns;
    private final List<Consumer<ScopedProcess>> sources = new ArrayList<>();
    private final DurationGroups groups = new DurationGroups();

    public DurationAggregator(String countName, Column... keyColumns) {
        columns = TimeColumns.createColumns(countName, keyColumns);
    }

    /** Adds a table. Events with a null key are skipped. */
    public <L extends EventDescriptor> DurationAggregator addSource(
            Function<ProcessEvents, EventTable<L>> table, Function<L, @Nullable Row> keyFunction) {
        return addScopedSource(table, (_, descriptor) -> keyFunction.apply(descriptor));
    }

    /** Adds a table whose keys depend on the scope. */
    public <L extends EventDescriptor> DurationAggregator addScopedSource(
            Function<ProcessEvents, EventTable<L>> table, BiFunction<Scope, L, @Nullable Row> keyFunction) {
        sources.add(scoped -> {
            EventTable<L> events = table.apply(scoped.getEvents());
            List<L> descriptors = events.getDescriptors();
            Scope scope = scoped.getScope();
            DurationGroups.KeySource keys = id -> keyFunction.apply(scope, descriptors.get(id));
            int[] groupsById = new int[descriptors.size()];
            Arrays.fill(groupsById, UNRESOLVED);
            events.getTracks()
                    .forEach(track ->
                            scoped.forEachBatch(events, track, null, batch -> addBatch(batch, keys, groupsById)));
        });
        return this;
    }

    private void addBatch(EventBatch batch, DurationGroups.KeySource keys, int[] groupsById) {
        for (int index = 0; index < batch.size(); index++) {
            int id = batch.getDescriptorId(index);
            if (groupsById[id] == UNRESOLVED) {
                groupsById[id] = groups.internGroup(keys, id);
            }
            if (groupsById[id] != DurationGroups.NONE) {
                groups.addDuration(groupsById[id], batch.getDurationNs(index));
            }
        }
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        sources.forEach(source -> source.accept(scoped));
    }

    @Override
    public void merge(DurationAggregator other) {
        groups.merge(other.groups);
    }

    @Override
    public boolean acceptsSlices() {
        return true;
    }

    @Override
    public Table buildTable() {
        long allNs =
                IntStream.range(0, groups.size()).mapToLong(groups::getTotalNs).sum();
        return new Table(
                columns,
                GroupRows.sortByTotal(
                        groups.size(),
                        groups::getTotalNs,
                        group -> TimeColumns.createCells(groups.getDistribution(group), allNs)
                                .appendCells(groups.getKey(group))));
    }
}
