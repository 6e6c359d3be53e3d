package sightline.analysis.path;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.util.BinarySearch;

/** Finds the streams and events that the synchronizing CUDA calls of a process name. */
final class SyncRecords {
    private final EventTable<CudaCall> calls;
    private final EventTable<?> synchronizations;
    private final EventTable<?> records;
    private final List<ReverseCursor> cursors;

    /** The rows of {@code records}, by event and then by time. */
    private final LongColumn recordRows;

    /** The work of a stream that was submitted before a time. */
    record StreamPosition(long streamId, long timeNs) {}

    SyncRecords(ProcessEvents events) {
        calls = events.getCudaCalls();
        synchronizations = events.getTable(EventKind.CUDA_SYNC);
        records = events.getTable(EventKind.CUDA_EVENT_RECORDS);
        cursors = synchronizations.getTracks().stream()
                .map(track -> ReverseCursor.forTrack(synchronizations, track.key()))
                .toList();
        PairSorter rowsByEvent = new PairSorter();
        IntStream.range(0, records.size())
                .forEach(row -> rowsByEvent.addPair(records.getValue(EventColumn.CUDA_EVENT, row), row));
        recordRows = rowsByEvent.buildSortedValues();
    }

    /** Returns a column of the call's synchronization record, or {@link EventColumn#ABSENT}. */
    long findValue(int call, EventColumn column) {
        long correlation = calls.getValue(EventColumn.CORRELATION, call);
        long startNs = calls.getStartNs(call);
        for (ReverseCursor cursor : cursors) {
            for (int row = cursor.findLastBefore(calls.getEndNs(call) + 1);
                    cursor.containsRow(row) && synchronizations.getStartNs(row) >= startNs;
                    row--) {
                if (synchronizations.getValue(EventColumn.CORRELATION, row) == correlation) {
                    return synchronizations.getValue(column, row);
                }
            }
        }
        return EventColumn.ABSENT;
    }

    /** Returns where the event that {@code call} waits for was last recorded before it, or null if the trace lacks that. */
    @Nullable
    StreamPosition findRecord(int call) {
        long event = findValue(call, EventColumn.CUDA_EVENT);
        long timeNs = calls.getStartNs(call);
        int next = BinarySearch.findFirst(0, recordRows.size(), index -> {
            long other = records.getValue(EventColumn.CUDA_EVENT, recordRows.getInt(index));
            return other > event || (other == event && records.getStartNs(recordRows.getInt(index)) >= timeNs);
        });
        if (next == 0 || records.getValue(EventColumn.CUDA_EVENT, recordRows.getInt(next - 1)) != event) {
            return null;
        }
        int row = recordRows.getInt(next - 1);
        return new StreamPosition(records.getValue(EventColumn.STREAM, row), records.getStartNs(row));
    }
}
