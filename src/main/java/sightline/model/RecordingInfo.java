package sightline.model;

import java.util.List;
import java.util.Map;
import java.util.Set;
import sightline.util.FileStamp;

/**
 * The metadata of a file. Reading it takes constant time.
 *
 * @param file the input file, which can be a report that was exported for reading
 * @param records the row count of each event kind that has rows
 * @param programs the program names of the traced processes, by process id
 */
public record RecordingInfo(
        FileStamp file,
        Session session,
        Machine machine,
        Map<EventKind, RecordCount> records,
        Map<Gpu.Key, Gpu> devices,
        CudaResources cudaResources,
        Map<Long, String> programs,
        Map<ThreadInfo.Key, ThreadInfo> threads,
        List<Communicator> communicators,
        SchemaCoverage coverage) {

    /** For a large table the count is not exact: it is the row id range, which is too high if rows were deleted. */
    public record RecordCount(long rowCount, boolean exact) {}

    public String getFileName() {
        return String.valueOf(file.path().getFileName());
    }

    public RecordingInfo withFile(FileStamp newFile) {
        return new RecordingInfo(
                newFile, session, machine, records, devices, cudaResources, programs, threads, communicators, coverage);
    }

    public boolean hasData(EventKind kind) {
        return records.containsKey(kind);
    }

    public boolean hasData(Api api) {
        return api.getEventKinds().stream().anyMatch(this::hasData);
    }

    public long getRowCount(Set<EventKind> requirements) {
        return records.entrySet().stream()
                .filter(entry -> requirements.contains(entry.getKey()))
                .mapToLong(entry -> entry.getValue().rowCount())
                .sum();
    }

    /** Returns the GPU that has the CUDA device number {@code device} in process {@code pid}. */
    public Gpu getGpu(long pid, int device) {
        Gpu known = devices.getOrDefault(new Gpu.Key(pid, device), devices.get(new Gpu.Key(0, device)));
        return known != null
                ? known
                : new Gpu(machine.host() + "/" + device, device, "", "", 0, Multiprocessor.UNKNOWN);
    }

    /** Returns a key that is equal for files that share a clock. A file without a host name has its own clock. */
    public String getClockId() {
        return machine.host().isEmpty() ? file.path().toString() : machine.host();
    }
}
