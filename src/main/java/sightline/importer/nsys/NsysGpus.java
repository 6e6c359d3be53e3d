package sightline.importer.nsys;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.importer.load.CuptiMappings;
import sightline.importer.sqlite.RowCursor;
import sightline.importer.sqlite.Schema;
import sightline.model.CudaResources;
import sightline.model.Gpu;

/** Reads the GPUs of an export, and the CUDA device numbers that each process used for them. */
final class NsysGpus {

    private final Map<Integer, Gpu> byId = new TreeMap<>();
    private final Map<Gpu.Key, Gpu> devices = new HashMap<>();

    NsysGpus(Schema schema, String host) {
        String id = schema.getTable("TARGET_INFO_GPU").hasColumn("id") ? "id" : "deviceId";
        schema.selectRows(
                        "TARGET_INFO_GPU",
                        id
                                + " uuid busLocation name smCount computeMajor computeMinor maxWarpsPerSm maxBlocksPerSm maxRegistersPerSm maxShmemPerSm",
                        row -> readGpu(row, host))
                .forEach(gpu -> byId.put(gpu.index(), gpu));
        // Until 2021 the properties were in a separate table, per process.
        schema.selectRows(
                        "TARGET_INFO_CUDA_GPU",
                        "deviceId uuid pciBusId name " + CuptiMappings.MULTIPROCESSOR_COLUMNS,
                        row -> readGpu(row, host))
                .forEach(gpu -> byId.put(gpu.index(), gpu));
        byId.forEach((index, gpu) -> devices.put(new Gpu.Key(0, index), gpu));
        // Up to 2024.6, cuDevice is the only mapping. It is 0 for adapters that are no CUDA device, which have no SMs.
        schema
                .selectRows(
                        "TARGET_INFO_GPU",
                        "cuDevice " + id,
                        row -> Map.entry(row.getText(0).isEmpty() ? -1 : row.getInt(0), row.getInt(1)))
                .stream()
                .filter(device -> device.getKey() >= 0)
                .flatMap(device ->
                        Stream.ofNullable(byId.get(device.getValue())).map(gpu -> Map.entry(device.getKey(), gpu)))
                .filter(device -> device.getValue().multiprocessors() > 0)
                .collect(Collectors.groupingBy(Map.Entry::getKey))
                .forEach((number, candidates) -> {
                    if (candidates.size() == 1) {
                        devices.put(
                                new Gpu.Key(0, number), candidates.getFirst().getValue());
                    }
                });
        schema.selectRows(
                        "TARGET_INFO_CUDA_DEVICE",
                        "pid cudaId gpuId",
                        row -> Map.entry(new Gpu.Key(row.getLong(0), row.getInt(1)), row.getInt(2)))
                .forEach(device -> Optional.ofNullable(byId.get(device.getValue()))
                        .ifPresent(gpu -> devices.put(device.getKey(), gpu)));
    }

    private static Gpu readGpu(RowCursor row, String host) throws SQLException {
        String uuid = row.getText(1);
        String bus = row.getText(2);
        return new Gpu(
                uuid.isEmpty() ? host + "/" + (bus.isEmpty() ? row.getText(0) : bus) : uuid,
                row.getInt(0),
                bus,
                row.getText(3).strip(),
                row.getInt(4),
                CuptiMappings.readMultiprocessor(row, 5));
    }

    List<Gpu> getGpus() {
        return List.copyOf(byId.values());
    }

    /** Returns the GPUs by process and device number. The pid 0 is the default for all processes. */
    Map<Gpu.Key, Gpu> getDevices() {
        return devices;
    }

    static CudaResources readResources(Schema schema) {
        Map<CudaResources.StreamKey, CudaResources.StreamKind> streams = new HashMap<>();
        CudaResources.StreamKind[] kinds = CudaResources.StreamKind.values();
        schema
                .selectRows(
                        "TARGET_INFO_CUDA_STREAM",
                        "processId streamId flag",
                        row -> Map.entry(new CudaResources.StreamKey(row.getLong(0), row.getLong(1)), row.getInt(2)))
                .stream()
                .filter(stream -> stream.getValue() >= 0 && stream.getValue() < kinds.length)
                .forEach(stream -> streams.put(stream.getKey(), kinds[stream.getValue()]));
        // Older exports list a context by its default stream.
        Map<Long, List<Integer>> devices = Stream.of("TARGET_INFO_CUDA_CONTEXT_INFO", "TARGET_INFO_CUDA_NULL_STREAM")
                .flatMap(table ->
                        schema
                                .selectRows(
                                        table, "processId deviceId", row -> new Gpu.Key(row.getLong(0), row.getInt(1)))
                                .stream())
                .distinct()
                .collect(Collectors.groupingBy(Gpu.Key::pid, Collectors.mapping(Gpu.Key::device, Collectors.toList())));
        Map<CudaResources.StreamKey, String> names = new HashMap<>();
        schema.selectRows(
                        "TARGET_INFO_NVTX_CUDA_STREAM",
                        "processId streamId name",
                        row -> Map.entry(
                                new CudaResources.StreamKey(row.getLong(0), row.getLong(1)),
                                row.getText(2).strip()))
                .forEach(name -> names.put(name.getKey(), name.getValue()));
        names.values().removeIf(String::isEmpty);
        return new CudaResources(streams, names, devices);
    }
}
