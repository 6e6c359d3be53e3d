package sightline.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.model.CopyKind;
import sightline.model.OpenAccKind;

/**
 * Writes a small nsys export. Events are added to the current process, thread and stream; tables and columns are
 * created on demand. GPU operations must start after time 0, which denotes an unknown time in real traces.
 */
public final class TraceBuilder {
    public static final long SESSION_START = 1_700_000_000_000_000_000L;
    public static final String CUPTI = "CUPTI_ACTIVITY_KIND_";

    private final Map<String, List<Map<String, Object>>> tables = new LinkedHashMap<>();
    private final Map<String, Integer> strings = new LinkedHashMap<>();
    private long pid = 100;
    private long thread = 100;
    private int device;
    private int stream = 7;
    private long correlation;
    private long sessionStart = SESSION_START;
    private long duration = 10_000_000_000L;
    private String host = "node1";

    public TraceBuilder setSession(String hostName, long start, long length) {
        host = hostName;
        sessionStart = start;
        duration = length;
        return this;
    }

    public TraceBuilder setProcess(long id) {
        pid = id;
        thread = id;
        return this;
    }

    public TraceBuilder setThread(long id) {
        thread = id;
        return this;
    }

    public TraceBuilder setStream(int deviceNumber, int id) {
        device = deviceNumber;
        stream = id;
        return this;
    }

    public TraceBuilder setRank(int rank) {
        return addRow("MPI_RANKS", "globalTid", getGlobalTid(), "rank", rank);
    }

    public TraceBuilder addOpenAcc(OpenAccKind kind, String file, int line, long start, long end) {
        return addOpenAcc(kind, file, line, "", start, end);
    }

    /** Adds an OpenACC event; {@code detail} is the kernel or variable name. */
    public TraceBuilder addOpenAcc(OpenAccKind kind, String file, int line, String detail, long start, long end) {
        boolean launch = kind == OpenAccKind.ENQUEUE_LAUNCH;
        return addThreadEvent(
                CUPTI + (launch ? "OPENACC_LAUNCH" : kind.isTransfer() ? "OPENACC_DATA" : "OPENACC_OTHER"),
                start,
                end,
                "eventKind",
                kind.ordinal(),
                "srcFile",
                internString(file),
                "lineNo",
                line,
                "funcName",
                internString("main"),
                launch ? "kernelName" : "varName",
                detail.isEmpty() ? null : internString(detail));
    }

    /** Adds a CUDA API call. Subsequent GPU operations get its correlation id. */
    public TraceBuilder addCall(String name, long start, long end) {
        return addThreadEvent(
                CUPTI + "RUNTIME",
                start,
                end,
                "nameId",
                internString(name),
                "correlationId",
                ++correlation,
                "returnValue",
                0);
    }

    public TraceBuilder addKernel(String name, long start, long end) {
        return addKernel(name, 1024, 128, start, end);
    }

    public TraceBuilder addKernel(String name, int grid, int block, long start, long end) {
        return addGpuWork(
                "KERNEL",
                start,
                end,
                "demangledName",
                internString(name),
                "gridX",
                grid,
                "gridY",
                1,
                "gridZ",
                1,
                "blockX",
                block,
                "blockY",
                1,
                "blockZ",
                1);
    }

    public TraceBuilder addCopy(CopyKind kind, long bytes, long start, long end) {
        return addGpuWork("MEMCPY", start, end, "copyKind", kind.ordinal(), "bytes", bytes);
    }

    /** Adds a row to a GPU operation table, with additional column-value pairs. */
    public TraceBuilder addGpuWork(String table, long start, long end, Object... additional) {
        return addRow(
                CUPTI + table,
                concatArrays(
                        additional,
                        "start",
                        start,
                        "end",
                        end,
                        "globalPid",
                        pid << 24,
                        "deviceId",
                        device,
                        "streamId",
                        stream,
                        "contextId",
                        1,
                        "correlationId",
                        correlation));
    }

    /** Adds a push/pop range. */
    public TraceBuilder addNvtx(String text, long start, long end) {
        return addThreadEvent("NVTX_EVENTS", start, end, "eventType", 59, "text", text, "domainId", 0);
    }

    /** Adds a CPU sample, with the innermost frame first. A frame is {@code function@module}, or a function of the module {@code app}. */
    public TraceBuilder addSample(long time, String... stack) {
        int sample = tables.getOrDefault("COMPOSITE_EVENTS", List.of()).size();
        for (int depth = 0; depth < stack.length; depth++) {
            String[] frame = (stack[depth] + "@app").split("@", -1);
            addRow(
                    "SAMPLING_CALLCHAINS",
                    "id",
                    sample,
                    "stackDepth",
                    depth,
                    "symbol",
                    internString(frame[0]),
                    "module",
                    internString(frame[1]));
        }
        return addRow("COMPOSITE_EVENTS", "id", sample, "start", time, "globalTid", getGlobalTid(), "cpuCycles", 1);
    }

    /** Adds a row to {@code MPI_<kind>_EVENTS}, with additional column-value pairs. */
    public TraceBuilder addMpi(String kind, String name, long start, long end, Object... additional) {
        return addThreadEvent(
                "MPI_" + kind + "_EVENTS", start, end, concatArrays(additional, "textId", internString(name)));
    }

    public TraceBuilder addThreadEvent(String table, long start, long end, Object... additional) {
        return addRow(table, concatArrays(additional, "start", start, "end", end, "globalTid", getGlobalTid()));
    }

    /** Adds a row from column-value pairs. The last value of a repeated column takes precedence. */
    public TraceBuilder addRow(String table, Object... cells) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i += 2) {
            row.put((String) cells[i], cells[i + 1]);
        }
        tables.computeIfAbsent(table, _ -> new ArrayList<>()).add(row);
        return this;
    }

    public int internString(String text) {
        return strings.computeIfAbsent(text, _ -> strings.size());
    }

    public long getGlobalTid() {
        return (pid << 24) | thread;
    }

    public Path writeTo(Path file) {
        Map<String, List<Map<String, Object>>> all = new LinkedHashMap<>(tables);
        all.put("TARGET_INFO_SESSION_START_TIME", List.of(Map.of("utcEpochNs", sessionStart)));
        all.put("ANALYSIS_DETAILS", List.of(Map.of("duration", duration)));
        all.putIfAbsent("TARGET_INFO_SYSTEM_ENV", List.of(Map.of("name", "Hostname", "value", host)));
        all.put(
                "StringIds",
                strings.entrySet().stream()
                        .map(item -> Map.<String, Object>of("id", item.getValue(), "value", item.getKey()))
                        .toList());
        try (Connection db = openConnection(file);
                Statement statement = db.createStatement()) {
            db.setAutoCommit(false);
            statement.execute("CREATE TABLE StringIds(id INTEGER PRIMARY KEY, value TEXT)");
            for (Map.Entry<String, List<Map<String, Object>>> table : all.entrySet()) {
                insertRows(db, table.getKey(), table.getValue());
            }
            db.commit();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        return file;
    }

    private static void insertRows(Connection db, String table, List<Map<String, Object>> rows) throws SQLException {
        List<String> columns =
                rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
        if (columns.isEmpty()) {
            return;
        }
        String names = columns.stream().collect(Collectors.joining("\", \"", "(\"", "\")"));
        try (Statement create = db.createStatement()) {
            create.execute("CREATE TABLE IF NOT EXISTS " + table + names);
        }
        try (PreparedStatement insert = db.prepareStatement(
                "INSERT INTO " + table + names + " VALUES (?" + ", ?".repeat(columns.size() - 1) + ")")) {
            for (Map<String, Object> row : rows) {
                for (int i = 0; i < columns.size(); i++) {
                    insert.setObject(i + 1, row.get(columns.get(i)));
                }
                insert.execute();
            }
        }
    }

    /** Copies a trace, and executes SQL statements on the copy. */
    public static Path editDatabase(Path original, Path copy, String... statements) {
        try {
            Files.write(copy, Files.readAllBytes(original));
            try (Connection db = openConnection(copy);
                    Statement statement = db.createStatement()) {
                for (String sql : statements) {
                    statement.executeUpdate(sql);
                }
            }
            return copy;
        } catch (IOException | SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static Connection openConnection(Path file) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:sqlite:" + file.toUri().toASCIIString() + "?synchronous=OFF&journal_mode=MEMORY");
    }

    /** Returns the first column of the query result. */
    public static List<String> queryColumn(Connection db, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement sql = db.createStatement();
                ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    static Object[] concatArrays(Object[] last, Object... first) {
        return Stream.concat(Arrays.stream(first), Arrays.stream(last)).toArray();
    }
}
