package sightline.importer.load;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sightline.importer.sqlite.Database;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.util.Lazy;

/**
 * The offset of each device's clock from the host's, for files whose GPU timestamps are outside the recording. GPU
 * work cannot start before its launch call, so the offset is estimated as the minimum launch delay.
 */
final class GpuClockOffsets {
    private final Lazy<Map<Integer, Long>> offsetsNsByDevice;

    /** The query runs only when an offset is requested. */
    GpuClockOffsets(Supplier<Database> connect, SchemaAdapter adapter) {
        offsetsNsByDevice = new Lazy<>(() -> estimateOffsets(connect, adapter));
    }

    /** Returns 0 unless all launched work of the device is outside the recording, on the same side of it. */
    long getOffsetNs(int device) {
        return offsetsNsByDevice.get().getOrDefault(device, 0L);
    }

    private static Map<Integer, Long> estimateOffsets(Supplier<Database> connect, SchemaAdapter adapter) {
        List<TableMapping> tables = adapter.getMappings();
        String work = selectCorrelated(tables, EventKind.KERNELS, "deviceId", "globalPid");
        String calls = selectCorrelated(tables, EventKind.CUDA_CALLS, "NULL", "globalTid");
        if (work.isEmpty() || calls.isEmpty()) {
            return Map.of();
        }
        TimestampBounds bounds = adapter.getTimestampBounds();
        String query =
                "WITH calls AS MATERIALIZED (" + calls + ") SELECT work.device, min(work.start - calls.start) FROM ("
                        + work + ") AS work JOIN calls USING (id, pid) WHERE work.start != 0 AND calls.start BETWEEN "
                        + bounds.getMinValidNs() + " AND " + bounds.getMaxValidNs()
                        + " GROUP BY work.device HAVING min(work.start) > " + bounds.getMaxValidNs()
                        + " OR max(work.start) < " + bounds.getMinValidNs();
        try (Database database = connect.get()) {
            return database.queryList(query, row -> Map.entry(row.getInt(0), row.getLong(1))).stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Math::min));
        }
    }

    private static String selectCorrelated(
            List<TableMapping> tables, EventKind tableKind, String deviceColumn, String globalIdColumn) {
        return tables.stream()
                .filter(table -> table.getKind().getTableKind() == tableKind
                        && table.getFields().contains(EventColumn.CORRELATION)
                        && table.getSource().hasColumn("start"))
                .map(table -> "SELECT start, correlationId AS id, "
                        + table.getSource().selectOrNull(deviceColumn) + " AS device, ifnull("
                        + table.getSource().selectOrNull(globalIdColumn) + " >> 24, 0) AS pid"
                        + table.buildFromClause("correlationId > 0"))
                .collect(Collectors.joining(" UNION ALL "));
    }
}
