package sightline.importer.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.RowCursor;
import sightline.importer.sqlite.StringTable;
import sightline.model.ColumnGroup;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.util.Progress;

/** Scans a row range of one table, and turns each chunk of it into sorted runs. Its loop dominates the indexing time. */
final class TableScanner {
    private static final byte[] NO_TEXT = {};
    private static final int CHUNK_ROWS = 1 << 15;

    /** Above this, the keys are forgotten after a chunk, so that distinct names or stacks cannot fill the heap. */
    private static final int MAX_RETAINED_KEYS = 20_000;
    /** Larger than any GPU's memory, and small enough that sums do not overflow. */
    private static final long MAX_BYTES = 1L << 42;

    private final TableMapping table;
    private final RowRange range;
    private final TablePartBuilder part;
    private final TimestampRepair repair;
    private final List<TablePartBuilder.TrackRun> runs = new ArrayList<>();

    /** The rows that satisfy {@code condition}. There are at most {@code maxRowCount}. */
    record RowRange(String condition, long maxRowCount) {}

    TableScanner(TableMapping table, RowRange range, TablePartBuilder part, TimestampRepair repair) {
        this.table = table;
        this.range = range;
        this.part = part;
        this.repair = repair;
    }

    List<TablePartBuilder.TrackRun> getRuns() {
        return runs;
    }

    void scanRows(Database database, StringTable strings, Progress progress) {
        Chunk chunk = new Chunk(strings, progress);
        database.executeInChunks(table.buildSelect(range.condition()), chunk::readChunk, chunk::sortChunk);
        long validRowCount = runs.stream()
                .mapToLong(run -> run.rows().to() - run.rows().from())
                .sum();
        if (chunk.hasInvalidKeys
                || validRowCount < (table.selectsAllRows() ? range.maxRowCount() : chunk.totalRowCount)) {
            // SQLite reads a zeroed part of a page as NULL rows or as no rows, and detects it only in an integrity
            // check.
            database.checkTableIntegrity(table.getSource().name());
        }
    }

    /** The buffers of a running scan. */
    private final class Chunk {
        private final StringTable strings;
        private final Progress progress;
        private final RawRows rows = new RawRows(Math.clamp(range.maxRowCount() + 1, 1, CHUNK_ROWS), table.getFields());
        private final long[][] columns = Stream.concat(Stream.of(rows.starts, rows.ends), rows.fields.values().stream())
                .toArray(long[][]::new);
        private ScanKeys keys;
        private int rowCount;
        private long totalRowCount;
        private boolean hasInvalidKeys;

        Chunk(StringTable strings, Progress progress) {
            this.strings = strings;
            this.progress = progress;
            keys = new ScanKeys(table, strings, part.getDescriptorPool());
        }

        void readChunk(RowCursor cursor) throws SQLException {
            for (rowCount = 0; rowCount < rows.keys.length && cursor.nextRow(); rowCount++) {
                readRow(cursor, rowCount);
            }
            totalRowCount += rowCount;
            if (totalRowCount > range.maxRowCount()) {
                throw RowCursor.createCorruptionError();
            }
        }

        private void readRow(RowCursor cursor, int row) throws SQLException {
            for (int column = 0; column < columns.length; column++) {
                columns[column][row] = cursor.getLong(column);
            }
            long[] key = keys.getInterner().getProbe();
            for (int column = 0; column < key.length; column++) {
                key[column] = cursor.getLong(columns.length + column);
            }
            byte[] text = table.hasText() ? cursor.getBytes(columns.length + key.length) : null;
            rows.keys[row] = keys.getInterner().internProbe(text == null ? NO_TEXT : text);
        }

        /** Returns true if more rows can follow. */
        boolean sortChunk() {
            keys.decodeNewKeys();
            hasInvalidKeys |= keys.hasAnomalies();
            runs.addAll(part.sortChunk(rows, findValidRows(rows, rowCount, keys), keys));
            if (keys.getInterner().size() > MAX_RETAINED_KEYS) {
                keys = new ScanKeys(table, strings, part.getDescriptorPool());
            }
            progress.addProgress(rowCount);
            return rowCount == rows.keys.length;
        }
    }

    /** Repairs the irregular rows in place, and counts their anomalies. */
    private IntArrayList findValidRows(RawRows rows, int rowCount, ScanKeys keys) {
        EventKind kind = table.getKind();
        long[] sizes = EventKind.GPU_WORK.contains(kind) ? rows.fields.get(EventColumn.BYTES) : null;
        long firstEventNs = repair.getBounds().firstEventNs();
        long endNs = repair.getBounds().getMaxInsideNs();
        // An empty MPI call can be an unfinished one.
        long minDurationNs = kind == EventKind.MPI ? 1 : 0;
        IntArrayList validRows = new IntArrayList(rowCount);
        for (int row = 0; row < rowCount; row++) {
            int key = rows.keys[row];
            boolean regular = rows.starts[row] >= firstEventNs
                    && rows.ends[row] < endNs
                    && rows.ends[row] >= firstEventNs
                    && rows.ends[row] - rows.starts[row] >= minDurationNs;
            if (regular
                    || repair.repairRow(
                            rows,
                            row,
                            kind,
                            keys.getDescriptor(key),
                            keys.getTracks().get(keys.getTrackId(key)).trackKey())) {
                if (sizes != null && (sizes[row] < 0 || sizes[row] > MAX_BYTES)) {
                    sizes[row] = EventColumn.ABSENT;
                    part.getAnomalies(ColumnGroup.DETAILS).addRecords(kind, DiagnosticCode.VALUE_MISSING, 1);
                }
                if (keys.hasAnomalies()) {
                    keys.getAnomalies(key)
                            .forEach((code, group) -> part.getAnomalies(group).addRecords(kind, code, 1));
                }
                validRows.add(row);
            }
        }
        return validRows;
    }
}
