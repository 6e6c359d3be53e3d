package sightline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Generates large benchmark inputs by repeating the events of real traces in time. */
public final class LargeTraces {
    private static final String EVENT_TABLES = "CUPTI_ACTIVITY_KIND_.*|NVTX_EVENTS|MPI_.*_EVENTS|OSRT_API";

    private LargeTraces() {}

    /**
     * Takes the directory that contains {@code heat-long.sqlite} and {@code torch-bf16.sqlite}, and the names of the
     * inputs to generate there. Existing files are kept.
     */
    public static void main(String[] arguments) throws IOException, SQLException {
        Path directory = Path.of(arguments[0]);
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            createIfAbsent(directory.resolve(name), target -> generateInput(directory, name, target));
        }
    }

    private static void generateInput(Path directory, String name, Path target) throws IOException, SQLException {
        Path heat = directory.resolve("heat-long.sqlite");
        switch (name) {
            case "heat-3m.sqlite" -> writeRepeatedTrace(heat, target, 11, false);
            case "heat-30m.sqlite" -> writeRepeatedTrace(heat, target, 111, false);
            case "names-1m.sqlite" -> writeRepeatedTrace(directory.resolve("torch-bf16.sqlite"), target, 70, true);
            case "ranks-1024" -> writeRanks(heat, target, 1024);
            case "halo-410" -> writeRing(target, 410, 2, false);
            case "halo-4096" -> writeRing(target, 4096, 2, false);
            case "messages" -> writeRing(target, 16, 2000, true);
            default ->
                TraceBuilder.editDatabase(
                        directory.resolve("heat-3m.sqlite"),
                        target,
                        Objects.requireNonNull(TraceShapes.STATEMENTS_BY_NAME.get(name.replace(".sqlite", "")), name)
                                .toArray(String[]::new));
        }
    }

    private interface Generator {
        void generate(Path target) throws IOException, SQLException;
    }

    private static void createIfAbsent(Path target, Generator generator) throws IOException, SQLException {
        if (!Files.exists(target)) {
            Path unfinished = target.resolveSibling(target.getFileName() + "." + System.nanoTime());
            generator.generate(unfinished);
            Files.move(unfinished, target);
        }
    }

    /** Appends time-shifted copies with unique correlation ids and, optionally, unique NVTX names. */
    public static void writeRepeatedTrace(Path source, Path target, int copies, boolean newNames)
            throws IOException, SQLException {
        Files.write(target, Files.readAllBytes(source));
        try (Connection db = TraceBuilder.openConnection(target);
                Statement sql = db.createStatement()) {
            long period = Long.parseLong(TraceBuilder.queryColumn(db, "SELECT duration FROM ANALYSIS_DETAILS")
                    .getFirst());
            long ids = 1
                    + Long.parseLong(
                            TraceBuilder.queryColumn(db, "SELECT max(correlationId) FROM CUPTI_ACTIVITY_KIND_RUNTIME")
                                    .getFirst());
            for (String table : listEventTables(db)) {
                List<String> columns =
                        TraceBuilder.queryColumn(db, "SELECT name FROM pragma_table_info('" + table + "')");
                String rows = TraceBuilder.queryColumn(db, "SELECT max(rowid) FROM " + table)
                        .getFirst();
                String once = table.equals("NVTX_EVENTS")
                        ? " AND end IS NOT NULL"
                        : table.equals("MPI_OTHER_EVENTS") ? " AND 0" : "";
                for (int copy = 1; copy < copies; copy++) {
                    Map<String, String> changed = Map.of(
                            "start", "start + " + copy * period,
                            "end", "end + " + copy * period,
                            "correlationId", "correlationId + " + copy * ids,
                            "text", newNames ? "replace(text, 'op_id = ', 'op_id = " + copy + "00000')" : "text");
                    String cells = columns.stream()
                            .map(name -> changed.getOrDefault(name, '"' + name + '"'))
                            .collect(Collectors.joining(", "));
                    sql.execute("INSERT INTO " + table + " SELECT " + cells + " FROM " + table + " WHERE rowid <= "
                            + rows + once);
                }
            }
            sql.execute("UPDATE ANALYSIS_DETAILS SET duration = duration * " + copies);
        }
    }

    /** Writes the first third of the trace (about 100,000 events) for each rank, with four ranks per host and GPU. */
    private static void writeRanks(Path source, Path directory, int count) throws IOException, SQLException {
        Path third = Files.createDirectories(directory).resolve("third");
        Files.write(third, Files.readAllBytes(source));
        try (Connection db = TraceBuilder.openConnection(third);
                Statement sql = db.createStatement()) {
            String kernels = "CUPTI_ACTIVITY_KIND_KERNEL";
            String cut = TraceBuilder.queryColumn(
                            db,
                            "SELECT end FROM " + kernels + " ORDER BY start LIMIT 1 OFFSET (SELECT count(*) / 3 FROM "
                                    + kernels + ")")
                    .getFirst();
            for (String table : listEventTables(db)) {
                sql.execute("DELETE FROM " + table + " WHERE start > " + cut);
            }
            sql.execute("VACUUM");
        }
        for (int rank = 0; rank < count; rank++) {
            writeRank(third, directory, rank, count, "'gpu" + rank / 4 + "'");
        }
        Files.delete(third);
    }

    /** Writes ranks with a GPU each that exchange halos with their neighbors in a ring. */
    private static void writeRing(Path directory, int count, int copies, boolean onlyMpi)
            throws IOException, SQLException {
        Path sample = Files.createDirectories(directory).resolve("sample");
        TraceBuilder.editDatabase(Traces.HEAT_TUNED.resolve("heat-tuned-rank1.sqlite"), sample);
        try (Connection db = TraceBuilder.openConnection(sample);
                Statement sql = db.createStatement()) {
            for (String table : listEventTables(db)) {
                if (onlyMpi && table.startsWith(TraceBuilder.CUPTI)) {
                    sql.execute("DELETE FROM " + table + " WHERE rowid > 1");
                }
            }
        }
        Path repeated = directory.resolve("repeated");
        writeRepeatedTrace(sample, repeated, copies, false);
        for (int rank = 0; rank < count; rank++) {
            writeRank(
                    repeated,
                    directory,
                    rank,
                    count,
                    "'gpu" + rank + "-' || id",
                    "UPDATE MPI_P2P_EVENTS SET remoteRank = (remoteRank + " + (count + rank - 1) + ") % " + count);
        }
        Files.delete(sample);
        Files.delete(repeated);
    }

    private static void writeRank(
            Path source, Path directory, int rank, int count, String gpuUuid, String... statements) {
        TraceBuilder.editDatabase(
                source,
                directory.resolve("rank" + rank + ".sqlite"),
                Stream.concat(
                                Stream.of(
                                        "UPDATE MPI_RANKS SET rank = " + rank,
                                        "UPDATE MPI_COMMUNICATORS SET rank = " + rank + ", localRank = " + rank
                                                + ", size = " + count,
                                        "UPDATE TARGET_INFO_SYSTEM_ENV SET value = 'node" + rank / 4
                                                + "' WHERE name = 'Hostname'",
                                        "UPDATE TARGET_INFO_GPU SET uuid = " + gpuUuid),
                                Stream.of(statements))
                        .toArray(String[]::new));
    }

    private static List<String> listEventTables(Connection db) throws SQLException {
        return TraceBuilder.queryColumn(db, "SELECT name FROM sqlite_master").stream()
                .filter(name -> name.matches(EVENT_TABLES))
                .toList();
    }
}
