package sightline.importer.sqlite;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sightline.model.RecordingInfo;

/** The tables and columns of a file. All of them are optional, and their names are case-insensitive. */
public final class Schema {
    /** Counting this many rows takes 1 to 2 ms. */
    private static final long MAX_ROWS_FOR_EXACT_COUNT = 200_000;

    private final Database database;
    private final Map<String, Boolean> hasRowIds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, SourceTable> described = new HashMap<>();

    /** Reads each table's schema on first use, so this object must not outlive the connection. */
    public Schema(Database database) {
        this.database = database;
        database.executeQuery(
                "SELECT name, type = 'table' AND sql NOT LIKE '%WITHOUT ROWID%' FROM sqlite_master"
                        + " WHERE type IN ('table', 'view')",
                rows -> {
                    while (rows.nextRow()) {
                        hasRowIds.put(rows.getText(0), rows.getLong(1) == 1);
                    }
                });
    }

    public boolean hasTable(String table) {
        return hasRowIds.containsKey(table);
    }

    public List<String> findTablesByPrefix(String prefix) {
        return hasRowIds.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    /** Returns a table without columns and rows if the file has none of that name. */
    public SourceTable getTable(String name) {
        return described.computeIfAbsent(name, this::describeTable);
    }

    /** Selects the space-separated {@code columns}, with NULL for those that the table lacks. */
    public <T> List<T> selectRows(String table, String columns, Database.RowReader<T> reader) {
        SourceTable source = getTable(table);
        String cells =
                Arrays.stream(columns.split(" ", -1)).map(source::selectOrNull).collect(Collectors.joining(", "));
        return source.isEmpty()
                ? List.of()
                : database.queryList("SELECT " + cells + " FROM " + source.getQuotedName(), reader);
    }

    /** Returns the column's value in the first row, or 0. */
    public long readFirstLong(String table, String column) {
        return selectRows(table, column, row -> row.getLong(0)).stream()
                .findFirst()
                .orElse(0L);
    }

    /** Returns the tables that have rows and a timestamp column, among those that {@code filter} accepts. */
    public List<String> findEventTables(Predicate<String> filter) {
        return database
                .queryList(
                        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'ENUM_*' AND (sql LIKE '%start%' OR sql LIKE '%timestamp%') ORDER BY name",
                        row -> row.getText(0))
                .stream()
                .filter(filter)
                .map(this::getTable)
                .filter(table -> !table.isEmpty() && (table.hasColumn("start") || table.hasColumn("timestamp")))
                .map(SourceTable::name)
                .toList();
    }

    private SourceTable describeTable(String name) {
        Map<String, Boolean> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (!hasTable(name)) {
            return new SourceTable(name, columns, new RecordingInfo.RecordCount(0, true), Optional.empty());
        }
        String table = Database.quoteIdentifier(name);
        database.queryList("PRAGMA table_info(" + table + ")", row -> Map.entry(row.getText(1), row.getLong(3) == 0))
                .forEach(column -> columns.put(column.getKey(), column.getValue()));
        Optional<SourceTable.RowIds> rowIds = Optional.empty();
        if (hasRowIds.getOrDefault(name, false)) {
            long first = database.queryLong("SELECT min(rowid) FROM " + table);
            long last = database.queryLong("SELECT max(rowid) FROM " + table);
            // Row ids that far exceed the file size are sparse, and can neither count the rows nor split a scan.
            boolean dense = first >= 0 && last - first < 4096 * database.queryLong("PRAGMA page_count");
            rowIds = dense ? Optional.of(new SourceTable.RowIds(first, last)) : Optional.empty();
        }
        long span = rowIds.map(SourceTable.RowIds::getCount).orElse(0L);
        boolean exact = span <= MAX_ROWS_FOR_EXACT_COUNT;
        long rows = exact ? database.queryLong("SELECT count(*) FROM " + table) : span;
        return new SourceTable(name, columns, new RecordingInfo.RecordCount(rows, exact), rowIds);
    }
}
