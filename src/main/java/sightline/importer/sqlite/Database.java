package sightline.importer.sqlite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.SafeStmtPtr;
import sightline.util.BadInputException;

/** A read-only connection to a trace. It takes no lock and creates no file. Not thread-safe. */
public final class Database implements AutoCloseable {
    private static final int CACHED_PAGES = 32;
    private static final int VM_STEPS_PER_BATCH = 1_000_000;
    /** No query takes a tenth of this many steps per byte of the file, except one on a non-terminating view. */
    private static final int MAX_VM_STEPS_PER_BYTE = 100;

    private final Path displayPath;
    private final Connection connection;
    private final Set<String> verifiedTables = new HashSet<>();
    private long batchCount;

    /** Error messages name {@code displayPath}. */
    public Database(Path file, Path displayPath) {
        this.displayPath = displayPath;
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        // A scan reads each page once, and a few reused buffers stay in the CPU cache.
        config.setCacheSize(CACHED_PAGES);
        config.setOpenMode(SQLiteOpenMode.OPEN_URI);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        try {
            connection = config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString() + "?immutable=1");
            long maxBatchCount = 50 + file.toFile().length() * MAX_VM_STEPS_PER_BYTE / VM_STEPS_PER_BATCH;
            ProgressHandler.setHandler(connection, VM_STEPS_PER_BATCH, new ProgressHandler() {
                @Override
                protected int progress() {
                    return ++batchCount > maxBatchCount ? 1 : 0;
                }
            });
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }

    public static void preloadDriver() {
        try {
            new SQLiteConfig().createConnection("jdbc:sqlite::memory:").close();
        } catch (SQLException _) {
            // Opening the trace fails in the same way, and reports it with the file name.
        }
    }

    public interface RowReader<T> {
        T readRow(RowCursor row) throws SQLException;
    }

    public interface CursorConsumer {
        void consumeRows(RowCursor rows) throws SQLException;
    }

    public void executeQuery(String sql, CursorConsumer consumer) {
        executeInChunks(sql, consumer, () -> false);
    }

    /**
     * Calls {@code reader} and {@code processor} in turn, until the latter returns false. Only the processor may run other queries:
     * they would inflate the monitor that the reader holds, which makes each later call into the driver three times slower.
     */
    public void executeInChunks(String sql, CursorConsumer reader, BooleanSupplier processor) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            SafeStmtPtr handle = ((CoreStatement) statement).pointer;
            RowCursor cursor = handle.safeRun(RowCursor::new);
            do {
                batchCount = 0;
                handle.safeRunConsume((_, _) -> reader.consumeRows(cursor));
            } while (processor.getAsBoolean());
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }

    public <T> List<T> queryList(String sql, RowReader<T> reader) {
        List<T> all = new ArrayList<>();
        executeQuery(sql, rows -> {
            while (rows.nextRow()) {
                all.add(reader.readRow(rows));
            }
        });
        return all;
    }

    /** Returns the first column of the first row, or 0. */
    public long queryLong(String sql) {
        return queryList(sql, row -> row.getLong(0)).stream().findFirst().orElse(0L);
    }

    /** Verifies the pages of a table, once for each connection. */
    public void checkTableIntegrity(String table) {
        if (verifiedTables.add(table)) {
            runCheck("quick_check(" + quoteIdentifier(table) + ")");
        }
    }

    public void checkFileIntegrity() {
        runCheck("integrity_check");
    }

    private void runCheck(String pragma) {
        if (!queryList("PRAGMA " + pragma, row -> row.getText(0)).equals(List.of("ok"))) {
            throw translateException(RowCursor.createCorruptionError());
        }
    }

    /** Prepares a query with one parameter. The statement is closed with the connection. */
    LongFunction<byte @Nullable []> prepareLookup(String sql) {
        try {
            PreparedStatement statement = connection.prepareStatement(sql);
            return key -> {
                try {
                    batchCount = 0;
                    statement.setLong(1, key);
                    try (ResultSet found = statement.executeQuery()) {
                        return found.next() ? found.getBytes(1) : null;
                    }
                } catch (SQLException failure) {
                    throw translateException(failure);
                }
            };
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }

    public static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private BadInputException translateException(SQLException failure) {
        return switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xFF)) {
            case SQLITE_CORRUPT, SQLITE_NOTADB ->
                new CorruptFileException(displayPath + " is corrupt: copy or export it again.", failure);
            case SQLITE_INTERRUPT ->
                new BadInputException(
                        displayPath + " has a view that does not end within " + MAX_VM_STEPS_PER_BYTE
                                + " steps for each byte of the file: export it again.",
                        failure);
            default -> new BadInputException(displayPath + " cannot be read: " + failure.getMessage() + ".", failure);
        };
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }
}
