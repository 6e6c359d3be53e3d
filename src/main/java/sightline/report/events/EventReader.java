package sightline.report.events;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.OriginCursor;
import sightline.analysis.mpi.MpiCallFacts;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventColumn;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.table.RowReader;

/** Computes the cells of {@code event_trace} for some events of one track. */
final class EventReader implements RowReader {
    private static final EventField[] FIELDS = EventField.values();

    private final Source source;
    private final ScopedProcess scoped;
    private final EventTable<?> table;
    private final TrackKey trackKey;
    private final IntList rows;
    private final OriginCursor origins;
    private final IntToLongFunction durationByRow;
    private final boolean isMpi;
    private final @Nullable Integer rank;
    private final @Nullable Integer gpu;
    private final RangePaths paths;

    /** What the readers of one table share. */
    record Source(
            ScopedProcess scoped,
            EventTable<?> table,
            DescriptorTexts texts,
            DescriptorTexts directiveTexts,
            NvtxRangeNames rangeNames,
            Supplier<MpiCallFacts> mpiFacts) {}

    EventReader(Source source, TrackKey trackKey, IntList rows) {
        this.source = source;
        this.trackKey = trackKey;
        this.rows = rows;
        scoped = source.scoped;
        table = source.table;
        TracedProcess process = scoped.getProcess();
        origins = new OriginCursor(process, table);
        paths = new RangePaths(process.getEvents().getNvtxRanges(), origins, source.rangeNames);
        durationByRow = scoped.getScope().limitsTime() ? scoped.createDurationFunction(table) : table::getDurationNs;
        isMpi = table == process.getEvents().getMpiCalls();
        rank = process.getRankOrNull();
        gpu = process.findGpuIndex(trackKey);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public @Nullable Object getCell(int index, int column) {
        int row = rows.getInt(index);
        return switch (FIELDS[column]) {
            case RANK -> rank;
            case KIND -> source.texts.getTexts(row).kind();
            case NAME -> source.texts.getTexts(row).name();
            case START -> scoped.getScopedStartNs(table, row);
            case DURATION -> durationByRow.applyAsLong(row);
            case THREAD -> origins.findThreadId(row);
            case GPU -> gpu;
            case STREAM ->
                nullIfBelow(
                        1,
                        trackKey instanceof TrackKey.GpuStream stream
                                ? stream.id()
                                : table.getValue(EventColumn.STREAM, row));
            case BYTES ->
                isMpi ? source.mpiFacts.get().getBytes(row) : nullIfBelow(0, table.getValue(EventColumn.BYTES, row));
            case LOCATION -> findLocation(row);
            case VARIABLE -> findVariable(row);
            case NVTX_PATH -> paths.findPath(origins.findRange(row));
            case PEER -> isMpi ? source.mpiFacts.get().getPeer(row) : null;
            case WAIT -> isMpi ? source.mpiFacts.get().getWaitNs(row) : null;
            case VALUE -> nullIfBelow(0, table.getValue(EventColumn.VALUE, row));
        };
    }

    private static @Nullable Long nullIfBelow(long minimum, long value) {
        return value < minimum ? null : value;
    }

    private @Nullable String findLocation(int row) {
        int directive = origins.findLocatingEvent(row);
        if (directive != EventTable.NONE) {
            return source.directiveTexts.getTexts(directive).location();
        }
        return trackKey instanceof TrackKey.GpuStream
                ? source.texts.getTexts(row).location()
                : null;
    }

    private @Nullable String findVariable(int row) {
        int event = origins.findOpenAccEvent(row);
        return event == EventTable.NONE
                ? null
                : source.directiveTexts.getTexts(event).variable();
    }

    @Override
    public List<Object> getKeys(int index) {
        return List.of(new EventRef(scoped.getProcess(), table, rows.getInt(index)));
    }

    @Override
    public long getOrderKey(int index) {
        return scoped.getScopedStartNs(table, rows.getInt(index));
    }
}
