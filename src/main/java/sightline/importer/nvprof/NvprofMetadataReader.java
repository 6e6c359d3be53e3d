package sightline.importer.nvprof;

import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.SchemaAdapter;
import sightline.importer.load.SchemaCoverageScanner;
import sightline.importer.load.TimestampBounds;
import sightline.importer.load.TraceFile;
import sightline.importer.load.TraceMetadata;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.importer.sqlite.StringTable;
import sightline.model.CudaResources;
import sightline.model.Gpu;
import sightline.model.Machine;
import sightline.model.RankMapping;
import sightline.model.RecordingInfo;
import sightline.model.Session;
import sightline.util.FileStamp;

/** Reads the metadata of an nvprof file, which has one process, and no host, command or session. */
public final class NvprofMetadataReader {
    private static final List<String> HOST_TABLES =
            List.of("DRIVER", "RUNTIME", "OPENACC_OTHER", "OPENACC_DATA", "OPENACC_LAUNCH");
    private static final List<String> GPU_TABLES = List.of("CONCURRENT_KERNEL", "KERNEL", "MEMCPY", "MEMSET");

    /** GPU work that starts later than this after the last host event is on another clock. */
    private static final long MAX_QUEUE_TIME_NS = Duration.ofMinutes(10).toNanos();

    private final Database database;
    private final Schema schema;

    public NvprofMetadataReader(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    public TraceFile readMetadata(FileStamp inputFile, FileStamp file) {
        List<String> hostTables = findNonEmpty(HOST_TABLES);
        List<String> gpuTables = findNonEmpty(GPU_TABLES);
        List<String> timed = hostTables.isEmpty() ? gpuTables : hostTables;
        List<String> markers = findNonEmpty(List.of("MARKER"));
        long startNs = LongStream.concat(
                        queryEachTable(timed, "min(start)", "start > 0"),
                        queryEachTable(markers, "min(timestamp)", "timestamp > 0"))
                .min()
                .orElse(0);
        // A range that ends exactly with the recording would count as unfinished.
        long hostEndNs = LongStream.concat(
                        queryEachTable(timed, "max(end)", "1"), queryEachTable(markers, "max(timestamp) + 1", "1"))
                .max()
                .orElse(startNs);
        long endNs = queryEachTable(gpuTables, "max(end)", "start <= " + (hostEndNs + MAX_QUEUE_TIME_NS))
                .reduce(hostEndNs, Math::max);
        long pid = timed.stream()
                .mapToLong(table -> database.queryLong(
                        "SELECT coalesce(" + schema.getTable(table).selectOrNull("processId") + ", "
                                + schema.getTable(table).selectOrNull("cuProcessId") + ") FROM " + table + " LIMIT 1"))
                .max()
                .orElse(0);
        SchemaAdapter adapter = new NvprofSchemaAdapter(
                schema,
                database,
                pid,
                new TimestampBounds(startNs, startNs, OptionalLong.of(endNs), () -> endNs, 0, false));
        List<Gpu> gpus = readGpus();
        Session session =
                new Session(Session.NVPROF, "", List.of(), startNs, 0, endNs - startNs, Optional.empty(), List.of());
        RecordingInfo info = new RecordingInfo(
                inputFile,
                session,
                new Machine("", "", "", gpus),
                TraceFile.countRecords(adapter),
                gpus.stream().collect(Collectors.toMap(gpu -> new Gpu.Key(0, gpu.index()), gpu -> gpu, (a, _) -> a)),
                new CudaResources(Map.of(), readQueueNames(pid), Map.of()),
                Map.of(),
                Map.of(),
                List.of(),
                SchemaCoverageScanner.scanSchema(schema, adapter, List.of()));
        return new TraceFile(
                new TraceMetadata(info, new RankMapping(Map.of(), OptionalInt.empty(), false), ""), adapter, file);
    }

    private List<String> findNonEmpty(List<String> tables) {
        return tables.stream()
                .map(name -> CuptiMappings.PREFIX + name)
                .filter(name -> !schema.getTable(name).isEmpty())
                .toList();
    }

    /** Returns the aggregate of each table that has a row for which {@code condition} holds. */
    private LongStream queryEachTable(List<String> tables, String aggregate, String condition) {
        return tables.stream()
                .mapToLong(
                        table -> database.queryLong("SELECT " + aggregate + " FROM " + table + " WHERE " + condition))
                .filter(timestamp -> timestamp > 0);
    }

    private List<Gpu> readGpus() {
        StringTable strings = StringTable.openNvprofTable(database);
        return schema.selectRows(
                CuptiMappings.PREFIX + "DEVICE",
                "uuid id name " + CuptiMappings.MULTIPROCESSOR_COLUMNS,
                row -> new Gpu(
                        HexFormat.of().formatHex(Objects.requireNonNullElse(row.getBytes(0), new byte[0])) + "/"
                                + row.getInt(1),
                        row.getInt(1),
                        "",
                        Objects.requireNonNullElse(strings.findString(row.getLong(2)), ""),
                        row.getInt(3),
                        CuptiMappings.readMultiprocessor(row, 4)));
    }

    /** Unlike an nsys export, the file has the {@code async} argument of each launch. Negative values are no queues. */
    private Map<CudaResources.StreamKey, String> readQueueNames(long pid) {
        SourceTable launches = schema.getTable(CuptiMappings.PREFIX + "OPENACC_LAUNCH");
        return launches.hasColumn("async")
                ? database
                        .queryList(
                                "SELECT cuStreamId, group_concat(DISTINCT async) FROM " + launches.getQuotedName()
                                        + " WHERE async >= 0 GROUP BY cuStreamId",
                                row -> Map.entry(
                                        new CudaResources.StreamKey(pid, row.getLong(0)),
                                        "async(" + row.getText(1) + ")"))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))
                : Map.of();
    }
}
