package sightline.query;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunctionBuilder;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** An in-memory DuckDB database whose tables are read from Sightline's. It can access no file, and no network. */
public final class SqlSession implements AutoCloseable {
    private static final long MIN_MEMORY_BYTES = 1L << 30;
    private static final Pattern ERROR_CONTEXT = Pattern.compile("(?s)\\s*\\n(LINE \\d+:.*?)\\n *\\^.*");

    private final Progress progress;
    private final Path spillDirectory;
    private final Connection connection;
    private final Statement statement;
    private final AtomicReference<Throwable> scanFailure = new AtomicReference<>();
    private final Map<String, Table> tablesByName = new ConcurrentHashMap<>();

    /** {@code writableDirectory} is for the statements of an export. */
    public SqlSession(Optional<Path> writableDirectory, Progress progress) {
        this.progress = progress;
        try {
            spillDirectory = Files.createTempDirectory("sightline-sql-");
            spillDirectory.toFile().deleteOnExit();
        } catch (IOException failure) {
            throw BadInputException.createWriteError(Path.of(System.getProperty("java.io.tmpdir")), failure);
        }
        Properties settings = new Properties();
        settings.putAll(Map.of(
                DuckDBDriver.JDBC_STREAM_RESULTS,
                "true",
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "threads",
                Integer.toString(Runtime.getRuntime().availableProcessors()),
                "memory_limit",
                Math.max(MIN_MEMORY_BYTES, Runtime.getRuntime().maxMemory() / 2) + "B",
                "temp_directory",
                spillDirectory.resolve("spill").toString()));
        try {
            connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
            statement = connection.createStatement();
            try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
                function.withName(TableScanFunction.NAME)
                        .withParameter(String.class)
                        .withProjectionPushdown()
                        .withFunction(new TableScanFunction(tablesByName, scanFailure, progress))
                        .register(connection);
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        writableDirectory.ifPresent(
                directory -> executeUpdate("SET allowed_directories = [" + quoteText(directory.toString()) + "]"));
        executeUpdate("SET enable_external_access = false; SET lock_configuration = true");
        progress.addCancelListener(this::cancelStatement);
    }

    /** Loads DuckDB on another thread, while the caller opens the run. */
    public static void preloadLibrary() {
        Thread.ofPlatform().daemon().start(() -> new SqlSession(Optional.empty(), new Progress()).close());
    }

    public static String quoteText(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Makes {@code table} a view, with its column names in snake case. {@code name} must be an identifier. */
    public void defineTable(String name, Table table) {
        tablesByName.put(name, table);
        executeUpdate(
                "CREATE OR REPLACE VIEW " + name + " AS FROM " + TableScanFunction.NAME + "(" + quoteText(name) + ")");
    }

    public void executeUpdate(String sql) {
        try {
            statement.execute(sql);
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }

    /** Returns the result of the last statement of {@code sql}, or a table without columns if it has none. */
    Table executeQuery(String sql) {
        try {
            if (!statement.execute(sql)) {
                return new Table(List.of(), List.of());
            }
            try (ResultSet result = statement.getResultSet()) {
                return ResultBuffer.readTable(result, progress);
            }
        } catch (SQLException failure) {
            throw translateException(failure);
        }
    }

    private RuntimeException translateException(SQLException failure) {
        progress.checkCanceled();
        Throwable cause = scanFailure.get();
        if (cause != null) {
            return cause instanceof BadInputException badInput ? badInput : new IllegalStateException(cause);
        }
        String message = ERROR_CONTEXT
                .matcher(String.valueOf(failure.getMessage()))
                .replaceFirst(" $1")
                .replaceFirst("(?s)^.*pending query result\\s*Error: ", "");
        return new BadInputException(message.replaceAll("\\s+", " ").strip(), failure);
    }

    private void cancelStatement() {
        try {
            statement.cancel();
        } catch (SQLException _) {
            // The statement has ended.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        } finally {
            spillDirectory.toFile().delete();
        }
    }
}
