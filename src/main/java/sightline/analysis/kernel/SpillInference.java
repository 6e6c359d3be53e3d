package sightline.analysis.kernel;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import sightline.model.EventTable;
import sightline.model.Gpu;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;

/**
 * Infers the local memory per thread of the kernels of a process.
 *
 * <p>A trace has only the total for all threads that the GPU can hold. That includes a stack, which grows when libraries
 * load and never shrinks. So a kernel's own part is at least the excess over the lowest total of any later launch.
 */
public final class SpillInference {
    private final EventTable<GpuOp> work;
    private final Map<Integer, int[]> spillBytesByDevice = new HashMap<>();

    public SpillInference(TracedProcess process) {
        work = process.getEvents().getGpuWork();
        long[] totals = work.getDescriptors().stream()
                .mapToLong(op -> op instanceof GpuOp.Kernel kernel && kernel.launchConfig() != null
                        ? kernel.launchConfig().localTotal()
                        : 0)
                .toArray();
        if (LongStream.of(totals).filter(total -> total > 0).distinct().count() > 1) {
            work.getTracks().stream()
                    .collect(Collectors.groupingBy(SpillInference::getDevice))
                    .forEach((device, streams) ->
                            spillBytesByDevice.put(device, inferSpills(process.getGpu(device), streams, totals)));
        }
    }

    private static int getDevice(Track stream) {
        return ((TrackKey.GpuStream) stream.key()).device();
    }

    /** {@code totals} and the result are by descriptor id. */
    private int[] inferSpills(Gpu gpu, List<Track> streams, long[] totals) {
        long[] firstStartsNs = new long[totals.length];
        long[] lastStartsNs = new long[totals.length];
        Arrays.fill(firstStartsNs, Long.MAX_VALUE);
        Arrays.fill(lastStartsNs, Long.MIN_VALUE);
        for (Track stream : streams) {
            for (int row = stream.from(); row < stream.to(); row++) {
                int id = work.getDescriptorId(row);
                firstStartsNs[id] = Math.min(firstStartsNs[id], work.getStartNs(row));
                lastStartsNs[id] = Math.max(lastStartsNs[id], work.getStartNs(row));
            }
        }
        NavigableMap<Long, Long> lastStartsByTotal = new TreeMap<>();
        IntStream.range(0, totals.length)
                .filter(id -> totals[id] > 0)
                .forEach(id -> lastStartsByTotal.merge(totals[id], lastStartsNs[id], Math::max));
        long threadCount = (long) gpu.multiprocessors() * gpu.multiprocessor().getMaxThreads();
        return IntStream.range(0, totals.length)
                .map(id -> lastStartsByTotal.headMap(totals[id]).entrySet().stream()
                        .filter(lower -> threadCount > 0 && lower.getValue() > firstStartsNs[id])
                        .mapToInt(lower -> (int) ((totals[id] - lower.getKey()) / threadCount))
                        .findFirst()
                        .orElse(0))
                .toArray();
    }

    /** Returns 0 if no local memory can be inferred for the kernel at {@code row}. */
    int getSpillBytes(int row) {
        int[] spillBytes = spillBytesByDevice.get(getDevice(work.getTrack(row)));
        return spillBytes == null ? 0 : spillBytes[work.getDescriptorId(row)];
    }
}
