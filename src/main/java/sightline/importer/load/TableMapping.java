package sightline.importer.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import sightline.importer.sqlite.SourceTable;
import sightline.model.ColumnGroup;
import sightline.model.EventColumn;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.TrackKey;

/** Maps the rows of one SQL table to events: the columns to read, and the decoder of their values. */
public final class TableMapping {
    private static final String ALL_ROWS_CONDITION = "1";

    private final EventKind kind;
    private final SourceTable source;
    private final Function<RowKey, DecodedKey> decoder;
    private final List<String> keyColumns = new ArrayList<>();
    private final Set<String> detailColumns = new HashSet<>();
    private final Map<EventColumn, String> fields = new EnumMap<>(EventColumn.class);
    private final List<String> missingColumns = new ArrayList<>();
    private Set<String> omittedColumns = Set.of();
    private String start = "start";
    private String end = "end";
    private String condition = ALL_ROWS_CONDITION;
    private String text = "";

    /** The values of a row apart from its timestamps and fields. */
    public record DecodedKey(long pid, TrackKey trackKey, EventDescriptor descriptor) {}

    /** {@code decoder} is called once per distinct key, not once per row. */
    public TableMapping(EventKind kind, SourceTable source, Function<RowKey, DecodedKey> decoder) {
        this.kind = kind;
        this.source = source;
        this.decoder = decoder;
    }

    /** Adds those of the space-separated {@code columns} that the table has. */
    public TableMapping addKeyColumns(String columns) {
        Arrays.stream(columns.split(" ", -1)).filter(source::hasColumn).forEach(keyColumns::add);
        return this;
    }

    /** Adds key columns that only {@link ColumnGroup#DETAILS} has. The name and the track must not depend on them. */
    public TableMapping addDetailColumns(String columns) {
        if (!kind.hasDetails()) {
            throw new IllegalArgumentException(kind + " has no details");
        }
        Collections.addAll(detailColumns, columns.split(" ", -1));
        return addKeyColumns(columns);
    }

    ColumnGroup getColumnGroup(String keyColumn) {
        return detailColumns.contains(keyColumn) ? ColumnGroup.DETAILS : ColumnGroup.TIMES;
    }

    /** Returns true if {@link #selectColumnGroup} has removed the column. */
    boolean isOmitted(String keyColumn) {
        return omittedColumns.contains(keyColumn);
    }

    /** Returns a mapping that reads only the columns of {@code group}. */
    TableMapping selectColumnGroup(ColumnGroup group) {
        if (group == ColumnGroup.DETAILS) {
            return this;
        }
        TableMapping times = new TableMapping(kind, source, decoder)
                .setTimeColumns(start, end)
                .setCondition(condition)
                .setKeyText(text);
        times.omittedColumns = detailColumns;
        keyColumns.stream().filter(column -> !detailColumns.contains(column)).forEach(times.keyColumns::add);
        return times;
    }

    /** Declares space-separated columns that every known version has, so that their absence is reported. */
    public TableMapping expectColumns(String columns) {
        Arrays.stream(columns.split(" ", -1))
                .filter(column -> !source.hasColumn(column))
                .forEach(missingColumns::add);
        return this;
    }

    List<String> getMissingColumns() {
        return missingColumns;
    }

    /** Adds the text value of an SQL expression to the key. */
    public TableMapping setKeyText(String expression) {
        text = expression;
        return this;
    }

    public TableMapping addColumn(EventColumn field, String column) {
        return addField(field, column, source.selectOrAbsent(column));
    }

    /** Maps a column in which CUPTI writes 0xFFFFFFFF for no id. */
    public TableMapping addOptionalId(EventColumn field, String column) {
        return addField(
                field,
                column,
                "ifnull(nullif(" + source.selectOrNull(column) + ", 0xFFFFFFFF), " + EventColumn.ABSENT + ")");
    }

    /** Maps the row ids to {@link EventColumn#RECORD}, if the table has them. */
    public TableMapping addRowIds() {
        source.rowIds().ifPresent(_ -> fields.put(EventColumn.RECORD, "rowid"));
        return this;
    }

    /** Maps the value of an SQL {@code expression} of {@code column}, if the table has that. */
    public TableMapping addField(EventColumn field, String column, String expression) {
        if (!kind.getColumns().contains(field)) {
            throw new IllegalArgumentException(kind + " does not declare the column " + field);
        }
        if (source.hasColumn(column)) {
            fields.put(field, expression);
        }
        return this;
    }

    public TableMapping setTimeColumns(String startColumn, String endColumn) {
        start = startColumn;
        end = endColumn;
        return this;
    }

    public TableMapping setCondition(String sql) {
        condition = sql;
        return this;
    }

    EventKind getKind() {
        return kind;
    }

    public SourceTable getSource() {
        return source;
    }

    List<String> getKeyColumns() {
        return keyColumns;
    }

    List<EventColumn> getFields() {
        return List.copyOf(fields.keySet());
    }

    boolean selectsAllRows() {
        return condition.equals(ALL_ROWS_CONDITION);
    }

    boolean hasText() {
        return !text.isEmpty();
    }

    DecodedKey decodeKey(RowKey key) {
        DecodedKey decoded = decoder.apply(key);
        if (!kind.getDescriptorType().isInstance(decoded.descriptor())) {
            throw new IllegalStateException(kind + " cannot hold " + decoded.descriptor());
        }
        return decoded;
    }

    Optional<String> findMissingTimeColumn() {
        return Stream.of(start, end).filter(column -> !source.hasColumn(column)).findFirst();
    }

    /**
     * Selects start, end, the numeric columns, the key columns and the key text. NULL becomes {@link
     * EventColumn#ABSENT}.
     */
    String buildSelect(String rowCondition) {
        StringJoiner cells = new StringJoiner(", ");
        cells.add(source.selectOrAbsent(start)).add(source.selectOrAbsent(end));
        fields.values().forEach(cells::add);
        keyColumns.forEach(column -> cells.add(source.selectOrAbsent(column)));
        if (hasText()) {
            cells.add(text);
        }
        return "SELECT " + cells + buildFromClause(rowCondition);
    }

    /** The table has the alias {@code event}. */
    String buildFromClause(String rowCondition) {
        return " FROM " + source.subquery().map(sql -> "(" + sql + ")").orElseGet(source::getQuotedName)
                + " AS event WHERE (" + condition + ") AND " + rowCondition;
    }
}
