package sightline.timeline.lanes;

import org.jspecify.annotations.Nullable;
import sightline.model.EventColumns;
import sightline.model.EventKind;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;

/** An event table with the category of each row, and the event that each row refers to. */
public final class LaneSource {
    private final TracedProcess process;
    private final Index index;
    private final EventTable<?> table;
    private final EventTable<?> events;
    private final byte[] categories;

    /**
     * The stored form of a source.
     *
     * @param categories the ordinal of each descriptor's category
     */
    public record Index(
            EventKind kind, LongColumn categories, @Nullable Projection projection) {}

    /**
     * Rows that stand for other events, as NVTX ranges do on a GPU.
     *
     * @param columns have times relative to the start of the table's first row, and so equal on every clock
     * @param origins the table's row for each row of {@code columns}
     */
    public record Projection(EventColumns columns, LongColumn origins) {}

    public LaneSource(TracedProcess process, EventKind kind) {
        this(process, new Index(kind, findCategories(process.getEvents().getTable(kind)), null));
    }

    public LaneSource(TracedProcess process, Index index) {
        this.process = process;
        this.index = index;
        table = process.getEvents().getTable(index.kind);
        events = index.projection == null
                ? table
                : new EventTable<>(index.projection.columns, table.getDescriptors()).shiftBy(table.getStartNs(0));
        categories = new byte[index.categories.size()];
        for (int id = 0; id < categories.length; id++) {
            categories[id] = (byte) index.categories.get(id);
        }
    }

    private static LongColumn findCategories(EventTable<?> table) {
        return LongColumn.fromFunction(
                table.getDescriptors().size(),
                id -> table.getDescriptors().get(id).getCategory().ordinal());
    }

    public LaneSource withProjection(Projection projection) {
        return new LaneSource(process, new Index(index.kind, index.categories, projection));
    }

    public Index getIndex() {
        return index;
    }

    public TracedProcess getProcess() {
        return process;
    }

    public EventTable<?> getEvents() {
        return events;
    }

    public boolean isGpuWork() {
        return events == process.getEvents().getGpuWork();
    }

    public EventRef getEvent(int row) {
        return new EventRef(process, table, index.projection == null ? row : index.projection.origins.getInt(row));
    }

    int getCategoryOrdinal(int row) {
        return categories[events.getDescriptorId(row)];
    }
}
