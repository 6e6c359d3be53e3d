package sightline.export;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;
import sightline.table.Row;

/** Writes one line per row, and formats large tables in parallel batches. */
final class ParallelLineWriter {
    private static final int BLOCK_ROWS = 512;
    private static final int BATCH_ROWS = 4 * Runtime.getRuntime().availableProcessors() * BLOCK_ROWS;

    /** Appends a row without a line terminator. */
    interface RowFormatter {
        void appendRow(Row row, StringBuilder line) throws IOException;
    }

    private ParallelLineWriter() {}

    static void writeRows(List<Row> rows, RowFormatter formatter, Writer out) throws IOException {
        for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
            List<Row> batch = sliceRows(rows, from, BATCH_ROWS);
            List<String> blocks = IntStream.rangeClosed(0, (batch.size() - 1) / BLOCK_ROWS)
                    .parallel()
                    .mapToObj(block -> formatBlock(sliceRows(batch, block * BLOCK_ROWS, BLOCK_ROWS), formatter))
                    .toList();
            for (String block : blocks) {
                out.write(block);
            }
        }
    }

    private static List<Row> sliceRows(List<Row> rows, int from, int count) {
        return rows.subList(from, from + Math.min(count, rows.size() - from));
    }

    private static String formatBlock(List<Row> rows, RowFormatter formatter) {
        StringBuilder lines = new StringBuilder();
        try {
            for (Row row : rows) {
                formatter.appendRow(row, lines);
                lines.append('\n');
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return lines.toString();
    }
}
