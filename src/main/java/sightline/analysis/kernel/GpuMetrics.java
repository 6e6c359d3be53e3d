package sightline.analysis.kernel;

import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import sightline.analysis.interval.IntervalSet;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.Gpu;
import sightline.model.GpuMetric;
import sightline.model.TracedProcess;
import sightline.model.Track;

/** The sampled hardware metrics of each GPU. One file can have those of the GPUs of all ranks on its host. */
public final class GpuMetrics {
    private final Map<String, List<Series>> seriesByGpu = new HashMap<>();

    /** The samples of one metric of one GPU. */
    public record Series(String name, EventTable<GpuMetric> samples, Track track) {
        /** Summarizes the samples whose whole interval is inside {@code times}. */
        public LongSummaryStatistics summarizeValues(IntervalSet times) {
            LongSummaryStatistics values = new LongSummaryStatistics();
            int row = track.from();
            for (int index = 0; index < times.size(); index++) {
                row = samples.findFirstStartingAtOrAfter(track, times.getStartNs(index), row);
                for (; row < track.to() && samples.getEndNs(row) <= times.getEndNs(index); row++) {
                    values.accept(samples.getValue(EventColumn.VALUE, row));
                }
            }
            return values;
        }
    }

    /** If several files have the metrics of one GPU, the first counts. */
    public void addProcess(TracedProcess process) {
        EventTable<GpuMetric> samples = process.getEvents().getGpuMetrics();
        for (Gpu gpu : process.getInfo().machine().gpus()) {
            List<Series> series = samples.getTracks().stream()
                    .filter(track -> Objects.equals(process.findGpuIndex(track.key()), gpu.index()))
                    .map(track -> new Series(samples.getDescriptor(track.from()).name(), samples, track))
                    .toList();
            if (!series.isEmpty()) {
                seriesByGpu.putIfAbsent(gpu.identity(), series);
            }
        }
    }

    /** Returns none for a GPU that was not sampled. */
    public List<Series> getSeries(String gpuIdentity) {
        return seriesByGpu.getOrDefault(gpuIdentity, List.of());
    }

    public boolean isEmpty() {
        return seriesByGpu.isEmpty();
    }

    /** Returns a duration below which an interval on that GPU has no whole sample. */
    public long getMinSampledNs(String gpuIdentity) {
        return getSeries(gpuIdentity).stream()
                .mapToLong(series -> series.samples.getDurationNs(series.track.to() - 1) / 2)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
