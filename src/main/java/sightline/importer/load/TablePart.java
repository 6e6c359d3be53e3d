package sightline.importer.load;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import sightline.model.AnomalyCounters;
import sightline.model.ColumnGroup;
import sightline.model.EventColumns;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCallArguments;
import sightline.model.ProcessEvents;
import sightline.storage.codec.RecordPool;
import sightline.storage.column.LongColumn;

/**
 * The part of an index that has the events of one table kind, for all processes of a file.
 *
 * @param tablesByPid has only processes with events
 */
public record TablePart(
        Map<Long, ProcessTable> tablesByPid,
        RecordPool descriptorPool,
        Map<ColumnGroup, List<AnomalyCounters.Count>> anomalies) {
    /** Omits the anomalies of other columns, so that diagnostics do not depend on what is indexed already. */
    public Stream<AnomalyCounters.Count> getAnomalies(ColumnGroup group) {
        return anomalies.entrySet().stream()
                .filter(entry -> group.includes(entry.getKey()))
                .flatMap(entry -> entry.getValue().stream());
    }

    /** {@code poolIds} has the id in the pool for each descriptor id, in the order of first use. */
    public record ProcessTable(EventColumns columns, LongColumn poolIds, MpiCallArguments mpiArguments) {
        EventTable<EventDescriptor> createTable(RecordPool descriptorPool) {
            return new EventTable<>(columns, descriptorPool.createList(EventDescriptor.class, poolIds));
        }
    }

    /** Combines the tables of one process. {@code parts} are by {@link EventKind#getTableKind}. */
    public static ProcessEvents createEvents(Map<EventKind, TablePart> parts, long pid) {
        Map<EventKind, EventTable<?>> tables = new EnumMap<>(EventKind.class);
        MpiCallArguments mpiArguments = MpiCallArguments.NONE;
        for (Map.Entry<EventKind, TablePart> part : parts.entrySet()) {
            ProcessTable table = part.getValue().tablesByPid.get(pid);
            if (table != null) {
                tables.put(part.getKey(), table.createTable(part.getValue().descriptorPool));
                mpiArguments = part.getKey() == EventKind.MPI ? table.mpiArguments : mpiArguments;
            }
        }
        return new ProcessEvents(
                kind -> Objects.requireNonNullElseGet(tables.get(kind), EventTable::createEmpty), mpiArguments);
    }
}
