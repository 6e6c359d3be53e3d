package sightline.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The CUDA streams and contexts that the processes of a file created, as far as the export lists them.
 *
 * @param streamNames the names that the program gave, or else the numbers of OpenACC queues
 * @param devicesByPid the CUDA device numbers on which each process has a context
 */
public record CudaResources(
        Map<StreamKey, StreamKind> streamKinds,
        Map<StreamKey, String> streamNames,
        Map<Long, List<Integer>> devicesByPid) {

    public record StreamKey(long pid, long streamId) {}

    /** The ordinals are the values in a trace. */
    public enum StreamKind {
        UNKNOWN,
        /** Waits for the legacy default stream, and makes it wait. */
        BLOCKING,
        NON_BLOCKING,
        LEGACY_DEFAULT
    }

    public StreamKind getStreamKind(long pid, long streamId) {
        return streamKinds.getOrDefault(new StreamKey(pid, streamId), StreamKind.UNKNOWN);
    }

    public Optional<String> findStreamName(long pid, long streamId) {
        return Optional.ofNullable(streamNames.get(new StreamKey(pid, streamId)));
    }
}
