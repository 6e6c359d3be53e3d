package sightline.importer.nsys;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import sightline.importer.load.TableMapping;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.model.CudaResources;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.GpuMetric;
import sightline.model.TrackKey;

/** Maps the samples of GPU metrics. They belong to no process, so they go to the first one that uses a GPU. */
final class NsysGpuMetricsTable {
    static final String NAME = "GPU_METRICS";
    private static final String NAMES_TABLE = "TARGET_INFO_GPU_METRICS";

    /** The low byte of a {@code typeId} is the id of the GPU. */
    private static final int GPU_MASK = 0xFF;

    private final Map<TrackKey.MetricSeries, String> names = new HashMap<>();
    private final long pid;

    NsysGpuMetricsTable(Schema schema, CudaResources resources) {
        schema.selectRows(
                        NAMES_TABLE,
                        "typeId metricId metricName",
                        row -> Map.entry(createSeries(row.getLong(0), row.getInt(1)), row.getText(2)))
                .forEach(name -> names.put(name.getKey(), name.getValue()));
        pid = resources.devicesByPid().keySet().stream().min(Long::compare).orElse(0L);
    }

    private static TrackKey.MetricSeries createSeries(long typeId, int metricId) {
        return new TrackKey.MetricSeries((int) typeId & GPU_MASK, metricId);
    }

    TableMapping mapSamples(SourceTable source) {
        return new TableMapping(EventKind.GPU_METRICS, source, key -> {
                    TrackKey.MetricSeries series = createSeries(key.getRequiredLong("typeId"), key.getInt("metricId"));
                    return new TableMapping.DecodedKey(
                            pid, series, new GpuMetric(names.getOrDefault(series, "Metric " + series.metricId())));
                })
                .setTimeColumns("timestamp", "timestamp")
                .addKeyColumns("typeId metricId")
                .expectColumns("typeId metricId value")
                .addField(EventColumn.VALUE, "value", buildValueExpression());
    }

    /** The export has unsigned values of 8 or 32 bits as signed ones, and has Hz for a metric whose name says MHz. */
    private String buildValueExpression() {
        String unsigned =
                "CASE WHEN value >= 0 THEN value WHEN value >= -128 THEN value + 256 ELSE value + (1 << 32) END";
        String clocks = names.entrySet().stream()
                .filter(name -> name.getValue().endsWith("[MHz]"))
                .map(name -> "(metricId = " + name.getKey().metricId() + " AND typeId & " + GPU_MASK + " = "
                        + name.getKey().gpuIndex() + ")")
                .collect(Collectors.joining(" OR "));
        return clocks.isEmpty()
                ? unsigned
                : "iif(" + clocks + ", (" + unsigned + " + 500000) / 1000000, " + unsigned + ")";
    }
}
