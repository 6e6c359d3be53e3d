package sightline.query;

import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import sightline.table.ColumnNames;
import sightline.table.PartitionedRows;
import sightline.table.RowReader;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** The table function through which DuckDB reads a {@link Table}: only the columns that it needs, and partitions in parallel. */
final class TableScanFunction
        implements DuckDBTableFunction<TableScanFunction.Source, TableScanFunction.Scan, TableScanFunction.Cursor> {
    static final String NAME = "sightline_table";

    private final Map<String, Table> tablesByName;
    private final AtomicReference<Throwable> failure;
    private final Progress progress;

    record Source(List<Supplier<RowReader>> partitions, List<DuckDBColumnType> types) {}

    record Scan(int[] columns, AtomicInteger nextPartition) {}

    /** The position of one thread. */
    static final class Cursor {
        private RowReader reader = RowReader.fromRows(List.of(), _ -> 0);
        private int index;
    }

    /** DuckDB turns an exception into text, so {@code failure} receives it too. */
    TableScanFunction(Map<String, Table> tablesByName, AtomicReference<Throwable> failure, Progress progress) {
        this.tablesByName = tablesByName;
        this.failure = failure;
        this.progress = progress;
    }

    @Override
    public Source bind(DuckDBTableFunctionBindInfo info) {
        Table table = tablesByName.get(info.getParameter(0).getString());
        if (table == null) {
            throw recordFailure(new BadInputException(NAME + " is internal: select from a table by its name."));
        }
        List<DuckDBColumnType> types = IntStream.range(0, table.columns().size())
                .mapToObj(column -> selectType(table, column))
                .toList();
        for (int column = 0; column < types.size(); column++) {
            info.addResultColumn(ColumnNames.toIdentifier(table.columns().get(column)), types.get(column));
        }
        return new Source(PartitionedRows.fromTable(table, progress).getPartitions(), types);
    }

    /** A time is an integer in a list of events, and can be a mean in a summary. */
    private static DuckDBColumnType selectType(Table table, int column) {
        return switch (table.columns().get(column).unit()) {
            case TEXT -> DuckDBColumnType.VARCHAR;
            case ID, TIMESTAMP -> DuckDBColumnType.BIGINT;
            case MEGABYTES, MEGABYTES_PER_SECOND, PERCENT, RATIO, NUMBER -> DuckDBColumnType.DOUBLE;
            case COUNT, NANOSECONDS, BYTES ->
                table.rows() instanceof PartitionedRows
                                || table.rows().stream().noneMatch(row -> row.getCell(column) instanceof Double)
                        ? DuckDBColumnType.BIGINT
                        : DuckDBColumnType.DOUBLE;
        };
    }

    @Override
    public Scan init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(Math.max(1, info.<Source>getBindData().partitions.size()));
        return new Scan(
                LongStream.range(0, info.getColumnCount())
                        .mapToInt(index -> (int) info.getColumnIndex(index))
                        .toArray(),
                new AtomicInteger());
    }

    @Override
    public Cursor localInit(DuckDBTableFunctionInitInfo info) {
        return new Cursor();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
        try {
            progress.checkCanceled();
            return writeChunk(info.getBindData(), info.getInitData(), info.getLocalInitData(), chunk);
        } catch (RuntimeException scanFailure) {
            throw recordFailure(scanFailure);
        }
    }

    private RuntimeException recordFailure(RuntimeException cause) {
        failure.compareAndSet(null, cause);
        return cause;
    }

    private static int writeChunk(Source source, Scan scan, Cursor cursor, DuckDBDataChunkWriter chunk) {
        while (cursor.index == cursor.reader.size()) {
            int partition = scan.nextPartition.getAndIncrement();
            if (partition >= source.partitions.size()) {
                return 0;
            }
            cursor.reader = source.partitions.get(partition).get();
            cursor.index = 0;
        }
        int rowCount = (int) Math.min(chunk.capacity(), cursor.reader.size() - cursor.index);
        VectorWriter[] writers = IntStream.range(0, scan.columns.length)
                .filter(vector -> scan.columns[vector] >= 0)
                .mapToObj(vector -> new VectorWriter(scan.columns[vector], chunk.vector(vector), rowCount))
                .toArray(VectorWriter[]::new);
        for (int row = 0; row < rowCount; row++) {
            for (VectorWriter writer : writers) {
                writer.writeCell(row, cursor.reader.getCell(cursor.index + row, writer.column));
            }
        }
        Stream.of(writers).forEach(VectorWriter::flush);
        cursor.index += rowCount;
        return rowCount;
    }

    /** Fills one vector, whose cells are initially NULL. Texts are passed in one native call. */
    private static final class VectorWriter {
        private final int column;
        private final DuckDBWritableVector vector;
        private final DuckDBColumnType type;
        private final byte @Nullable [][] texts;
        private final IdentityHashMap<String, byte[]> encodedTexts = new IdentityHashMap<>();

        VectorWriter(int column, DuckDBWritableVector vector, int rowCount) {
            this.column = column;
            this.vector = vector;
            type = vector.getType();
            texts = type == DuckDBColumnType.VARCHAR ? new byte[rowCount][] : null;
        }

        void writeCell(int row, @Nullable Object cell) {
            if (texts != null && cell instanceof String text && !text.isEmpty()) {
                texts[row] = encodedTexts.computeIfAbsent(text, key -> key.getBytes(StandardCharsets.UTF_8));
            } else if (cell instanceof Number number) {
                if (type == DuckDBColumnType.BIGINT) {
                    vector.setLong(row, number.longValue());
                } else {
                    vector.setDouble(row, number.doubleValue());
                }
            }
        }

        void flush() {
            if (texts != null) {
                vector.setStringUtf8Batch(0, texts);
            }
        }
    }
}
