package sightline.importer.sqlite;

import java.util.Map;
import java.util.Optional;
import sightline.model.EventColumn;
import sightline.model.RecordingInfo;

/**
 * A table or view of a file.
 *
 * @param columns whether each column is nullable, by name
 * @param rowIds the range by which a scan can be split; empty for a view
 * @param subquery the SQL that derives the rows from the table, if they are not its own
 */
public record SourceTable(
        String name,
        Map<String, Boolean> columns,
        RecordingInfo.RecordCount count,
        Optional<RowIds> rowIds,
        Optional<String> subquery) {
    public SourceTable(
            String name, Map<String, Boolean> columns, RecordingInfo.RecordCount count, Optional<RowIds> rowIds) {
        this(name, columns, count, rowIds, Optional.empty());
    }

    /** Both bounds are inclusive. */
    public record RowIds(long first, long last) {
        public long getCount() {
            return last - first + 1;
        }
    }

    public boolean isEmpty() {
        return count.rowCount() == 0;
    }

    public boolean hasColumn(String column) {
        return columns.containsKey(column);
    }

    public String getQuotedName() {
        return Database.quoteIdentifier(name);
    }

    /** Returns an SQL expression for the column, with {@link EventColumn#ABSENT} for NULL. */
    public String selectOrAbsent(String column) {
        String name = Database.quoteIdentifier(column);
        return columns.getOrDefault(column, true) ? "ifnull(" + name + ", " + EventColumn.ABSENT + ")" : name;
    }

    public String selectOrNull(String column) {
        return hasColumn(column) ? Database.quoteIdentifier(column) : "NULL";
    }
}
