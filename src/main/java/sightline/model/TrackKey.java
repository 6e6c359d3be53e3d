package sightline.model;

import java.util.Arrays;
import java.util.Comparator;

/** Identifies a thread, device or stream within a process. */
public sealed interface TrackKey {

    Comparator<TrackKey> ORDER = Comparator.comparing(TrackKey::getSortKey, Arrays::compare);

    private long[] getSortKey() {
        return switch (this) {
            case HostThread thread -> new long[] {-1, thread.id()};
            case GpuDevice gpu -> new long[] {gpu.device()};
            case MetricSeries series -> new long[] {series.gpuIndex(), series.metricId()};
            case GpuStream stream -> new long[] {stream.device(), stream.id(), stream.context(), stream.greenContext()};
        };
    }

    /** A thread. Events of the whole process are on {@link #NONE}. */
    record HostThread(long id) implements TrackKey {
        public static final HostThread NONE = new HostThread(0);
    }

    /** A CUDA stream; {@code device} is the CUDA device ordinal. Unknown contexts are 0. */
    record GpuStream(int device, long id, long context, long greenContext) implements TrackKey {}

    /** A device as a whole. Its events are on the host's clock. */
    record GpuDevice(int device) implements TrackKey {}

    /** One metric of the GPU with the {@link Gpu#index} {@code gpuIndex}, which the process need not use. */
    record MetricSeries(int gpuIndex, int metricId) implements TrackKey {}
}
