package sightline.query;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.storage.codec.RecordPool;
import sightline.storage.column.LongColumnBuilder;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;
import sightline.util.Lazy;
import sightline.util.Progress;

/** Holds one column of a query's result outside the heap, since a result can have a row for every event. */
final class ResultBuffer {
    private static final Set<Integer> INTEGER_TYPES =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
    private static final Set<Integer> FLOAT_TYPES = Set.of(Types.FLOAT, Types.REAL, Types.DOUBLE);
    private static final Pattern DECIMAL_TYPES = Pattern.compile("DECIMAL[(\\d, )]*|U?HUGEINT|UBIGINT|BIGNUM");

    private final Encoding encoding;
    private final LongColumnBuilder values = new LongColumnBuilder();
    private final LongColumnBuilder nulls = new LongColumnBuilder();
    private final RecordPool.Builder textPool = new RecordPool.Builder();
    private final Lazy<List<String>> texts =
            new Lazy<>(() -> textPool.build().createList(String.class, values.build()));

    private enum Encoding {
        INTEGER,
        FLOAT,
        DECIMAL,
        TEXT
    }

    private ResultBuffer(ResultSetMetaData metadata, int column) throws SQLException {
        encoding = DECIMAL_TYPES.matcher(metadata.getColumnTypeName(column)).matches()
                ? Encoding.DECIMAL
                : INTEGER_TYPES.contains(metadata.getColumnType(column))
                        ? Encoding.INTEGER
                        : FLOAT_TYPES.contains(metadata.getColumnType(column)) ? Encoding.FLOAT : Encoding.TEXT;
    }

    static Table readTable(ResultSet result, Progress progress) throws SQLException {
        ResultSetMetaData metadata = result.getMetaData();
        List<ResultBuffer> buffers = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            buffers.add(new ResultBuffer(metadata, column));
            columns.add(buffers.getLast().createColumn(makeUnique(metadata.getColumnLabel(column), columns)));
        }
        while (result.next()) {
            progress.checkCanceled();
            for (int column = 0; column < buffers.size(); column++) {
                buffers.get(column).addCell(result, column + 1);
            }
        }
        return new Table(
                columns,
                Table.createLazyRows(
                        buffers.getFirst().values.size(),
                        row -> Row.fromCells(buffers.stream()
                                .<@Nullable Object>map(buffer -> buffer.getCell(row))
                                .toArray())));
    }

    /** JSON and filters need distinct names, and a join can repeat one. */
    private static String makeUnique(String name, List<Column> previous) {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> number == 0 ? name : name + "_" + number)
                .filter(candidate ->
                        previous.stream().noneMatch(column -> column.name().equals(candidate)))
                .findFirst()
                .orElseThrow();
    }

    /** No column is dropped to fit a terminal, since the user asked for each. */
    private Column createColumn(String name) {
        Unit unit = encoding == Encoding.TEXT
                ? Unit.TEXT
                : name.matches("(.*_)?(start|end)_ns")
                        ? Unit.TIMESTAMP
                        : name.endsWith("_ns")
                                ? Unit.NANOSECONDS
                                : name.matches("(.*_)?bytes")
                                        ? Unit.BYTES
                                        : name.matches("rank|thread|gpu|stream|peer") ? Unit.ID : Unit.NUMBER;
        return new Column(name, unit, Column.ALL_DECIMALS, Role.KEY_METRIC);
    }

    /** A number that is not finite becomes an empty cell, which every format can hold. */
    private void addCell(ResultSet result, int column) throws SQLException {
        long value = switch (encoding) {
            case INTEGER -> result.getLong(column);
            case FLOAT -> Double.doubleToLongBits(result.getDouble(column));
            case DECIMAL, TEXT ->
                textPool.internRecord(String.class, Objects.requireNonNullElse(result.getString(column), ""));
        };
        values.add(value);
        nulls.add(
                result.wasNull() || (encoding == Encoding.FLOAT && !Double.isFinite(Double.longBitsToDouble(value)))
                        ? 1
                        : 0);
    }

    private @Nullable Object getCell(int row) {
        if (nulls.get(row) != 0) {
            return null;
        }
        return switch (encoding) {
            case INTEGER -> values.get(row);
            case FLOAT -> Double.longBitsToDouble(values.get(row));
            case DECIMAL -> new BigDecimal(texts.get().get(row));
            case TEXT -> texts.get().get(row);
        };
    }
}
