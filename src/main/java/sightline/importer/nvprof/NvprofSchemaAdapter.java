package sightline.importer.nvprof;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.RowKey;
import sightline.importer.load.SchemaAdapter;
import sightline.importer.load.TableMapping;
import sightline.importer.load.TimestampBounds;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.importer.sqlite.StringTable;
import sightline.model.CopyKind;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.GpuOp;
import sightline.model.KernelNames;
import sightline.model.LaunchConfig;
import sightline.model.MemoryKind;
import sightline.model.MigrationCause;
import sightline.model.PageFault;
import sightline.model.RecordingInfo;
import sightline.model.TrackKey;
import sightline.util.Lazy;

/** Maps the tables of an nvprof file. Its timestamps are relative to the Unix epoch. */
final class NvprofSchemaAdapter extends SchemaAdapter {
    private static final String COUNTERS = CuptiMappings.PREFIX + "UNIFIED_MEMORY_COUNTER";
    private static final Map<Long, CopyKind> MIGRATIONS = Map.of(
            1L,
            CopyKind.UNIFIED_HOST_TO_DEVICE,
            2L,
            CopyKind.UNIFIED_DEVICE_TO_HOST,
            8L,
            CopyKind.UNIFIED_DEVICE_TO_DEVICE);
    private static final String IS_MIGRATION = "counterKind IN (1, 2, 8)";
    private static final String IS_CPU_FAULT = "counterKind = 3";
    private static final String IS_GPU_FAULT = "counterKind = 4";
    private static final Lazy<Properties> CALL_NAMES = new Lazy<>(NvprofSchemaAdapter::readCallNames);

    private final long pid;

    NvprofSchemaAdapter(Schema schema, Database database, long pid, TimestampBounds bounds) {
        super(bounds);
        this.pid = pid;
        // One table holds three event kinds, so each counts only its own rows.
        SourceTable counters = schema.getTable(COUNTERS);
        Map<String, SourceTable> derivedTables = new HashMap<>();
        for (String kind : List.of(IS_MIGRATION, IS_CPU_FAULT, IS_GPU_FAULT)) {
            long rows =
                    counters.isEmpty() ? 0 : database.queryLong("SELECT count(*) FROM " + COUNTERS + " WHERE " + kind);
            derivedTables.put(
                    kind,
                    new SourceTable(
                            COUNTERS,
                            counters.columns(),
                            new RecordingInfo.RecordCount(rows, true),
                            counters.rowIds()));
        }
        derivedTables.put(NvprofMarkerTable.NAME, NvprofMarkerTable.describeRanges(schema, database));
        describeTables(name -> derivedTables.computeIfAbsent(name, schema::getTable));
    }

    @Override
    public StringTable openStringTable(Database database) {
        return StringTable.openNvprofTable(database);
    }

    @Override
    protected Stream<TableMapping> mapTables(Function<String, SourceTable> table) {
        CuptiMappings cupti = new CuptiMappings(table, _ -> pid);
        return Stream.concat(
                cupti.mapOpenAcc("cuThreadId", (key, site) -> decodeOnThread(key, "cuThreadId", site)),
                Stream.of(
                        CuptiMappings.addCorrelation(
                                mapCalls(table.apply(CuptiMappings.PREFIX + "RUNTIME"), "runtime")),
                        CuptiMappings.addCorrelation(mapCalls(table.apply(CuptiMappings.PREFIX + "DRIVER"), "driver")),
                        cupti.mapKernels("CONCURRENT_KERNEL", "name", NvprofSchemaAdapter::decodeKernel),
                        cupti.mapKernels("KERNEL", "name", NvprofSchemaAdapter::decodeKernel),
                        NvprofMarkerTable.mapRanges(table.apply(NvprofMarkerTable.NAME), pid),
                        cupti.mapCopies("MEMCPY", 1),
                        cupti.mapCopies("MEMCPY2", 1),
                        cupti.mapMemsets("memoryKind", 1),
                        mapMigrations(table.apply(IS_MIGRATION)),
                        mapPageFaults(table.apply(IS_CPU_FAULT), false)
                                .setCondition(IS_CPU_FAULT)
                                .setTimeColumns("start", "start"),
                        mapPageFaults(table.apply(IS_GPU_FAULT), true)
                                .setCondition(IS_GPU_FAULT)
                                .addColumn(EventColumn.COUNT, "value")));
    }

    private TableMapping.DecodedKey decodeOnThread(RowKey key, String column, EventDescriptor descriptor) {
        return new TableMapping.DecodedKey(
                pid, new TrackKey.HostThread(Integer.toUnsignedLong((int) key.getRequiredLong(column))), descriptor);
    }

    private static GpuOp.Kernel decodeKernel(RowKey key, @Nullable LaunchConfig launchConfig) {
        String mangledName = key.resolveName("name");
        String name = Demangler.demangleName(mangledName);
        return new GpuOp.Kernel(
                name, launchConfig, KernelNames.getQualifiedName(mangledName).replaceFirst(".*::", ""), mangledName);
    }

    private TableMapping mapCalls(SourceTable source, String api) {
        return new TableMapping(EventKind.CUDA_CALLS, source, key -> {
                    long id = key.getRequiredLong("cbid");
                    String name = CALL_NAMES.get().getProperty(api + "." + id, "(" + api + " call " + id + ")");
                    return decodeOnThread(key, "threadId", new CudaCall(name, key.getInt("returnValue")));
                })
                .addKeyColumns("threadId cbid returnValue");
    }

    private TableMapping mapMigrations(SourceTable source) {
        return new TableMapping(EventKind.COPIES, source, key -> {
                    CopyKind kind = MIGRATIONS.getOrDefault(key.getRequiredLong("counterKind"), CopyKind.UNKNOWN);
                    TrackKey device =
                            new TrackKey.GpuStream(key.getInt(kind.isDownload() ? "srcId" : "dstId"), 0, 0, 0);
                    return new TableMapping.DecodedKey(
                            pid,
                            device,
                            new GpuOp.Copy(
                                    kind,
                                    MemoryKind.MANAGED,
                                    MemoryKind.MANAGED,
                                    key.getEnum("flags", 0, MigrationCause.UNKNOWN)));
                })
                .setCondition(IS_MIGRATION)
                .addKeyColumns("counterKind srcId dstId")
                .addDetailColumns("flags")
                .addColumn(EventColumn.BYTES, "value")
                .addColumn(EventColumn.ADDRESS, "address");
    }

    private TableMapping mapPageFaults(SourceTable source, boolean onGpu) {
        return new TableMapping(
                        EventKind.PAGE_FAULTS,
                        source,
                        _ -> new TableMapping.DecodedKey(pid, TrackKey.HostThread.NONE, new PageFault(onGpu)))
                .addColumn(EventColumn.ADDRESS, "address");
    }

    private static Properties readCallNames() {
        try (InputStream names = NvprofSchemaAdapter.class.getResourceAsStream("nvprof-calls.properties")) {
            Properties byId = new Properties();
            byId.load(names);
            return byId;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
