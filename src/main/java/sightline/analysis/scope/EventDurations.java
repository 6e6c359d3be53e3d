package sightline.analysis.scope;

import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.NestingIndex;
import sightline.model.TracedProcess;
import sightline.util.Progress;

/**
 * The durations in scope of the events that match {@code filter}. A match directly inside another is part of it, and is
 * skipped.
 */
public record EventDurations(List<TracedProcess> processes, Scope scope, Predicate<EventDescriptor> filter) {

    public void forEachDuration(Progress progress, LongConsumer action) {
        for (TracedProcess process : processes) {
            if (scope.includesProcess(process)) {
                ScopedProcess scoped = new ScopedProcess(process, scope, progress);
                process.getEvents().getTables().forEach(table -> forEachDuration(scoped, table, action));
            }
        }
    }

    private void forEachDuration(ScopedProcess scoped, EventTable<?> table, LongConsumer action) {
        table.findMatchingDescriptors(filter).ifPresent(matches -> {
            NestingIndex nesting = table.getNesting();
            scoped.forEachEvent(table, (row, duration) -> {
                int outer = nesting.getParent(row);
                if (matches[table.getDescriptorId(row)]
                        && (outer == EventTable.NONE || !matches[table.getDescriptorId(outer)])) {
                    action.accept(duration);
                }
            });
        });
    }
}
