package sightline.importer.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.AnomalyCounters;
import sightline.model.ColumnGroup;
import sightline.model.EventColumn;
import sightline.model.EventColumns;
import sightline.model.EventKind;
import sightline.model.MpiCallArguments;
import sightline.model.TrackKey;
import sightline.storage.codec.RecordPool;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.SortedRun;
import sightline.util.Parallel;
import sightline.util.Progress;

/**
 * Builds a {@link TablePart} by an external merge sort: each scan sorts its chunks into runs outside the heap, and the
 * runs of each track are merged. Rows with equal times keep the order of the scans.
 */
final class TablePartBuilder {
    // The columns of a run. The negated end sorts an enclosing event first.
    private static final int START = 0;
    private static final int NEGATED_END = 1;
    private static final int POOL_ID = 2;
    private static final int FIRST_FIELD = 3;

    private final EventKind tableKind;
    private final List<EventColumn> fields;
    private final TimestampBounds bounds;
    private final RecordPool.Builder descriptorPool = new RecordPool.Builder();
    private final AnomalyCounters anomalies = new AnomalyCounters();
    private final AnomalyCounters detailAnomalies = new AnomalyCounters();

    record TrackRun(ScanKeys.ProcessTrack track, SortedRun rows) {}

    TablePartBuilder(EventKind tableKind, List<EventColumn> fields, TimestampBounds bounds) {
        this.tableKind = tableKind;
        this.fields = fields;
        this.bounds = bounds;
    }

    RecordPool.Builder getDescriptorPool() {
        return descriptorPool;
    }

    /** Returns the counters for the columns that {@code group} adds. */
    AnomalyCounters getAnomalies(ColumnGroup group) {
        return group == ColumnGroup.TIMES ? anomalies : detailAnomalies;
    }

    /** Returns one run for each track of the chunk. Thread-safe. */
    List<TrackRun> sortChunk(RawRows rows, IntArrayList validRows, ScanKeys keys) {
        int[] trackEnds = new int[keys.getTracks().size() + 1];
        int[] order = groupByTrack(rows, validRows, keys, trackEnds);
        LongColumn[] columns = new LongColumn[FIRST_FIELD + fields.size()];
        List<TrackRun> runs = new ArrayList<>();
        for (int track = 0, from = 0; from < order.length; from = trackEnds[track++]) {
            if (trackEnds[track] > from) {
                rows.sortByTime(order, from, trackEnds[track]);
                runs.add(new TrackRun(keys.getTracks().get(track), new SortedRun(columns, from, trackEnds[track])));
            }
        }
        columns[START] = permuteValues(rows.starts, order);
        columns[NEGATED_END] = LongColumn.fromFunction(order.length, index -> -rows.ends[order[index]]);
        columns[POOL_ID] = LongColumn.fromFunction(order.length, index -> keys.getPoolId(rows.keys[order[index]]));
        for (int field = 0; field < fields.size(); field++) {
            long[] values = rows.fields.get(fields.get(field));
            columns[FIRST_FIELD + field] = values == null
                    ? LongColumn.fromFunction(order.length, _ -> EventColumn.ABSENT)
                    : permuteValues(values, order);
        }
        return runs;
    }

    /** A counting sort, which leaves the end of each track's rows in {@code trackEnds}. */
    private static int[] groupByTrack(RawRows rows, IntArrayList validRows, ScanKeys keys, int[] trackEnds) {
        for (int index = 0; index < validRows.size(); index++) {
            trackEnds[keys.getTrackId(rows.keys[validRows.getInt(index)]) + 1]++;
        }
        for (int track = 1; track < trackEnds.length; track++) {
            trackEnds[track] += trackEnds[track - 1];
        }
        int[] order = new int[validRows.size()];
        for (int index = 0; index < order.length; index++) {
            int row = validRows.getInt(index);
            order[trackEnds[keys.getTrackId(rows.keys[row])]++] = row;
        }
        return order;
    }

    private static LongColumn permuteValues(long[] values, int[] order) {
        LongColumnBuilder column = new LongColumnBuilder();
        for (int row : order) {
            column.add(values[row]);
        }
        return column.build();
    }

    TablePart mergeRuns(Stream<TrackRun> runs, Progress progress) {
        Map<Long, Map<TrackKey, List<SortedRun>>> runsByProcess = new TreeMap<>();
        runs.forEach(run -> runsByProcess
                .computeIfAbsent(run.track().pid(), _ -> new TreeMap<>(TrackKey.ORDER))
                .computeIfAbsent(run.track().trackKey(), _ -> new ArrayList<>())
                .add(run.rows()));
        RecordPool pool = descriptorPool.build();
        Map<Long, TablePart.ProcessTable> tables = new ConcurrentSkipListMap<>();
        Parallel.runTasks(List.copyOf(runsByProcess.entrySet()), process -> {
            TablePart.ProcessTable table = mergeTracks(process.getValue(), pool, progress);
            tables.put(
                    process.getKey(),
                    switch (tableKind) {
                        case MPI -> MpiCallMerger.mergeRows(table, pool);
                        case GPU_METRICS -> SampleIntervals.extendSamples(table);
                        default -> table;
                    });
            if (tableKind == EventKind.OPENACC) {
                anomalies.addRecords(
                        tableKind,
                        DiagnosticCode.PARTIAL_OVERLAP,
                        table.columns().partialOverlapCount());
            }
        });
        return new TablePart(
                tables,
                pool,
                Map.of(ColumnGroup.TIMES, anomalies.getCounts(), ColumnGroup.DETAILS, detailAnomalies.getCounts()));
    }

    private TablePart.ProcessTable mergeTracks(
            Map<TrackKey, List<SortedRun>> runsByTrack, RecordPool pool, Progress progress) {
        EventColumns.Builder events = new EventColumns.Builder();
        LongColumnBuilder[] fieldBuilders =
                Stream.generate(LongColumnBuilder::new).limit(fields.size()).toArray(LongColumnBuilder[]::new);
        LongColumnBuilder poolIds = new LongColumnBuilder();
        int[] descriptorIdsPlusOne = new int[pool.offsets().size()];
        runsByTrack.forEach((trackKey, runs) -> {
            SortedRun.mergeRuns(runs, row -> {
                progress.checkCanceled();
                int poolId = (int) row[POOL_ID];
                if (descriptorIdsPlusOne[poolId] == 0) {
                    poolIds.add(poolId);
                    descriptorIdsPlusOne[poolId] = poolIds.size();
                }
                boolean isUnfinished = -row[NEGATED_END] == TimestampRepair.UNFINISHED_END;
                long endNs = isUnfinished ? Math.max(row[START], bounds.getEndNs()) : -row[NEGATED_END];
                events.addEvent(row[START], endNs, descriptorIdsPlusOne[poolId] - 1, isUnfinished);
                for (int field = 0; field < fieldBuilders.length; field++) {
                    fieldBuilders[field].add(row[FIRST_FIELD + field]);
                }
            });
            events.finishTrack(trackKey);
        });
        Map<EventColumn, LongColumn> fieldColumns = new EnumMap<>(EventColumn.class);
        fields.forEach(field -> fieldColumns.put(field, fieldBuilders[fields.indexOf(field)].build()));
        return new TablePart.ProcessTable(events.build(fieldColumns), poolIds.build(), MpiCallArguments.NONE);
    }
}
