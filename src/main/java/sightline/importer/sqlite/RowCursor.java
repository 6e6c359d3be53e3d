package sightline.importer.sqlite;

import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.core.Codes;
import org.sqlite.core.DB;

/**
 * Reads rows through the native calls of sqlite-jdbc, which avoids the locking and state checks of {@code ResultSet}
 * for each cell. Column indexes start at 0.
 */
public final class RowCursor {
    private final DB db;
    private final long statement;

    RowCursor(DB db, long statement) {
        this.db = db;
        this.statement = statement;
    }

    public boolean nextRow() throws SQLException {
        int status = db.step(statement);
        if (status != Codes.SQLITE_ROW && status != Codes.SQLITE_DONE) {
            throw DB.newSQLException(status, "while reading rows");
        }
        return status == Codes.SQLITE_ROW;
    }

    /** Creates the error for rows that contradict the file's metadata. */
    public static SQLException createCorruptionError() {
        return DB.newSQLException(SQLiteErrorCode.SQLITE_CORRUPT.code, "more rows than row ids");
    }

    /** Returns 0 for NULL. */
    public long getLong(int column) throws SQLException {
        return db.column_long(statement, column);
    }

    public int getInt(int column) throws SQLException {
        return (int) getLong(column);
    }

    public byte @Nullable [] getBytes(int column) throws SQLException {
        return db.column_blob(statement, column);
    }

    /** Returns the empty string for NULL. */
    public String getText(int column) throws SQLException {
        return Objects.requireNonNullElse(db.column_text(statement, column), "");
    }
}
