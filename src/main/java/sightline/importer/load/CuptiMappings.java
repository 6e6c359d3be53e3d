package sightline.importer.load;

import java.sql.SQLException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.importer.sqlite.RowCursor;
import sightline.importer.sqlite.SourceTable;
import sightline.model.CopyKind;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.MemoryKind;
import sightline.model.MigrationCause;
import sightline.model.Multiprocessor;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.TrackKey;

/** The table mappings that nsys exports and nvprof files share, since both store CUPTI records. */
public final class CuptiMappings {
    public static final String PREFIX = "CUPTI_ACTIVITY_KIND_";

    /** The number of multiprocessors, and the columns for {@link #readMultiprocessor}, as CUPTI names them. */
    public static final String MULTIPROCESSOR_COLUMNS =
            "numMultiprocessors computeCapabilityMajor computeCapabilityMinor maxWarpsPerMultiprocessor"
                    + " maxBlocksPerMultiprocessor maxRegistersPerMultiprocessor maxSharedMemoryPerMultiprocessor";

    private final Function<String, SourceTable> tables;

    private final ToLongFunction<RowKey> pidDecoder;

    public CuptiMappings(Function<String, SourceTable> tables, ToLongFunction<RowKey> pidDecoder) {
        this.tables = tables;

        this.pidDecoder = pidDecoder;
    }

    /** Maps the outer events first, so that a construct encloses a launch of the same duration. */
    public Stream<TableMapping> mapOpenAcc(
            String threadColumns, BiFunction<RowKey, OpenAccSite, TableMapping.DecodedKey> onThread) {
        return Stream.of("OTHER", "DATA", "LAUNCH")
                .map(name -> new TableMapping(
                                EventKind.OPENACC,
                                tables.apply(PREFIX + "OPENACC_" + name),
                                key -> onThread.apply(key, decodeSite(key)))
                        .addKeyColumns(threadColumns + " eventKind lineNo srcFile funcName varName kernelName")
                        .expectColumns(threadColumns + " eventKind lineNo srcFile"));
    }

    private static OpenAccSite decodeSite(RowKey key) {
        String path = normalizeUnknown(key.resolveOptionalName("srcFile"));
        key.getRequiredLong("eventKind");
        return new OpenAccSite(
                key.getEnum("eventKind", 0, OpenAccKind.UNKNOWN),
                getBaseName(path),
                Math.max(0, key.getInt("lineNo")),
                normalizeUnknown(key.resolveOptionalName("funcName")),
                normalizeUnknown(key.resolveOptionalName(key.hasValue("kernelName") ? "kernelName" : "varName")));
    }

    private static String normalizeUnknown(String name) {
        return name.equals("<Unknown>") ? "" : name;
    }

    public static String getBaseName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    public static TableMapping addCorrelation(TableMapping table) {
        return table.addColumn(EventColumn.CORRELATION, "correlationId").expectColumns("correlationId");
    }

    /** {@code decoder} gets the key and the launch configuration. */
    public TableMapping mapKernels(
            String table, String nameColumn, BiFunction<RowKey, @Nullable LaunchConfig, GpuOp.Kernel> decoder) {
        return mapGpuWork(EventKind.KERNELS, table, key -> decoder.apply(key, decodeLaunchConfig(key)))
                .addKeyColumns(nameColumn)
                .expectColumns(nameColumn)
                .addDetailColumns("gridX gridY gridZ blockX blockY blockZ")
                .addDetailColumns("registersPerThread staticSharedMemory dynamicSharedMemory")
                .addDetailColumns("sharedMemoryExecuted localMemoryTotal");
    }

    private static @Nullable LaunchConfig decodeLaunchConfig(RowKey key) {
        if (key.getRequiredLong("gridX") == 0 || key.getRequiredLong("blockX") == 0) {
            return null;
        }
        return new LaunchConfig(
                new LaunchConfig.Dim3(key.getInt("gridX"), key.getInt("gridY"), key.getInt("gridZ")),
                new LaunchConfig.Dim3(key.getInt("blockX"), key.getInt("blockY"), key.getInt("blockZ")),
                key.getInt("registersPerThread"),
                key.getInt("staticSharedMemory"),
                key.getInt("dynamicSharedMemory"),
                key.getInt("sharedMemoryExecuted"),
                // CUPTI's field has 32 bits.
                Integer.toUnsignedLong(key.getInt("localMemoryTotal")));
    }

    /** Both formats number the memory kinds in the same order, starting at {@code firstMemoryKind}. */
    public TableMapping mapCopies(String table, int firstMemoryKind) {
        return mapGpuWork(
                        EventKind.COPIES,
                        table,
                        key -> new GpuOp.Copy(
                                key.getEnum("copyKind", 0, CopyKind.UNKNOWN),
                                key.getEnum("srcKind", firstMemoryKind, MemoryKind.UNKNOWN),
                                key.getEnum("dstKind", firstMemoryKind, MemoryKind.UNKNOWN),
                                key.getEnum("migrationCause", 0, MigrationCause.UNKNOWN)))
                .addKeyColumns("copyKind")
                .expectColumns("copyKind bytes")
                .addDetailColumns("srcKind dstKind migrationCause")
                .addColumn(EventColumn.BYTES, "bytes")
                .addColumn(EventColumn.ADDRESS, "virtualAddress");
    }

    public TableMapping mapMemsets(String memoryColumn, int firstMemoryKind) {
        return mapGpuWork(
                        EventKind.MEMSETS,
                        "MEMSET",
                        key -> new GpuOp.Memset(key.getEnum(memoryColumn, firstMemoryKind, MemoryKind.UNKNOWN)))
                .addDetailColumns(memoryColumn)
                .addColumn(EventColumn.BYTES, "bytes");
    }

    public TableMapping mapGpuWork(EventKind kind, String table, Function<RowKey, GpuOp> descriptor) {
        return addCorrelation(new TableMapping(
                        kind,
                        tables.apply(PREFIX + table),
                        key -> new TableMapping.DecodedKey(
                                pidDecoder.applyAsLong(key), decodeStream(key), descriptor.apply(key))))
                .addKeyColumns("globalPid deviceId streamId")
                .expectColumns("deviceId streamId")
                .addKeyColumns("contextId greenContextId");
    }

    private static TrackKey decodeStream(RowKey key) {
        return new TrackKey.GpuStream(
                (int) key.getRequiredLong("deviceId"),
                key.getOrDefault("streamId", 0),
                key.getOrDefault("contextId", 0),
                key.getOrDefault("greenContextId", 0));
    }

    /** Reads the columns from {@code firstColumn} on, which are in the order of the record's components. */
    public static Multiprocessor readMultiprocessor(RowCursor row, int firstColumn) throws SQLException {
        return new Multiprocessor(
                row.getInt(firstColumn),
                row.getInt(firstColumn + 1),
                row.getInt(firstColumn + 2),
                row.getInt(firstColumn + 3),
                row.getInt(firstColumn + 4),
                row.getInt(firstColumn + 5));
    }
}
