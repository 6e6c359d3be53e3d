package sightline.importer.load;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Map;
import sightline.model.EventColumn;
import sightline.model.EventColumns;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.MpiCallArguments;
import sightline.model.Track;
import sightline.storage.codec.RecordPool;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/** Turns the MPI rows of a process into calls. Rows with the same name, start and thread are the parts of one call. */
final class MpiCallMerger {
    private final EventTable<EventDescriptor> rows;
    private final EventColumns.Builder calls = new EventColumns.Builder();
    private final LongColumnBuilder firstParts = new LongColumnBuilder();
    /** The row of each part. */
    private final LongColumnBuilder partRows = new LongColumnBuilder();

    private MpiCallMerger(EventTable<EventDescriptor> rows) {
        this.rows = rows;
    }

    static TablePart.ProcessTable mergeRows(TablePart.ProcessTable table, RecordPool descriptorPool) {
        MpiCallMerger merger = new MpiCallMerger(table.createTable(descriptorPool));
        table.columns().tracks().forEach(merger::addTrack);
        merger.firstParts.add(merger.rows.size());
        Map<EventColumn, LongColumn> fields =
                EventColumns.selectFields(table.columns().fields(), merger.partRows.build());
        return new TablePart.ProcessTable(
                merger.calls.build(Map.of()), table.poolIds(), new MpiCallArguments(merger.firstParts.build(), fields));
    }

    private void addTrack(Track track) {
        int from = track.from();
        for (int row = from + 1; row <= track.to(); row++) {
            if (row == track.to()
                    || rows.getStartNs(row) != rows.getStartNs(from)
                    || !rows.getDescriptor(row)
                            .name()
                            .equals(rows.getDescriptor(from).name())) {
                addCall(from, row);
                from = row;
            }
        }
        calls.finishTrack(track.key());
    }

    /**
     * The first row is the longest, and spans the call. The parts are sorted by end time: the send of an {@code
     * MPI_Sendrecv} has no duration, and so comes first.
     */
    private void addCall(int from, int to) {
        calls.addEvent(rows.getStartNs(from), rows.getEndNs(from), rows.getDescriptorId(from), rows.isUnfinished(from));
        firstParts.add(from);
        int[] parts = new int[to - from];
        Arrays.setAll(parts, part -> from + part);
        IntArrays.stableSort(parts, (first, second) -> Long.compare(rows.getEndNs(first), rows.getEndNs(second)));
        for (int row : parts) {
            partRows.add(row);
        }
    }
}
