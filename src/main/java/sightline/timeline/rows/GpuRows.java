package sightline.timeline.rows;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.analysis.openacc.AsyncQueues;
import sightline.model.CounterDelta;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.Gpu;
import sightline.model.GpuMetric;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.timeline.lanes.CounterTrack;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LanePacker;
import sightline.timeline.lanes.LaneSource;

/** Builds the rows of a process's GPUs: streams, projected NVTX ranges, counters and device-level events. */
final class GpuRows {
    /** Deeply nested ranges must not push the streams off screen. */
    private static final int COLLAPSED_RANGE_LANES = 3;

    private final TracedProcess process;
    private final Function<EventKind, LaneSource> sources;
    private final LaneSource work;
    private final List<TimelineRow> rows = new ArrayList<>();
    private final List<Lane> activity;

    GpuRows(TracedProcess process, Function<EventKind, LaneSource> sources) {
        this.sources = sources;
        this.process = process;
        work = sources.apply(EventKind.KERNELS);
        Map<Integer, List<Track>> streams = work.getEvents().getTracks().stream()
                .collect(Collectors.groupingBy(track -> getStream(track).device(), TreeMap::new, Collectors.toList()));
        for (EventKind kind : EventKind.values()) {
            EventTable<?> table = process.getEvents().getTable(kind);
            if (kind.isCounter()) {
                table.getDescriptors()
                        .forEach(delta -> streams.putIfAbsent(((CounterDelta) delta).device(), List.of()));
            }
        }
        streams.forEach(this::addGpuRow);
        activity = mergeIntoActivityLanes(rows);
        addMetricRows();
    }

    private void addMetricRows() {
        EventTable<GpuMetric> samples = process.getEvents().getGpuMetrics();
        Map<String, List<TimelineRow>> countersByGpu = new LinkedHashMap<>();
        for (Track series : samples.getTracks()) {
            CounterTrack.createGpuMetric(process, series)
                    .ifPresent(counter -> countersByGpu
                            .computeIfAbsent(process.formatTrack(series.key()), _ -> new ArrayList<>())
                            .add(TimelineRow.createCounterRow(
                                    samples.getDescriptor(series.from()).getTitle(), process, counter)));
        }
        countersByGpu.forEach((gpu, counters) -> rows.add(TimelineRow.createGroupRow(
                TimelineRow.Kind.GROUP, gpu + " metrics", "", process, counters, List.of())));
    }

    private static TrackKey.GpuStream getStream(Track track) {
        return (TrackKey.GpuStream) track.key();
    }

    /** Unified Memory migrations belong to no stream. */
    private TimelineRow createStreamRow(Track track) {
        boolean hasOnlyMigrations = IntStream.range(track.from(), track.to())
                .allMatch(row ->
                        process.getEvents().getGpuWork().getDescriptor(row).isMigration());
        String title = hasOnlyMigrations
                ? "Unified memory"
                : EventKind.KERNELS.getTrackTitle() + " " + getStream(track).id();
        List<Lane> lanes = LanePacker.packLanes(work, track);
        return process.findStreamName(getStream(track))
                .map(name -> TimelineRow.createStreamRow(name, title, lanes))
                .orElseGet(() -> TimelineRow.createStreamRow(
                        title, AsyncQueues.describeQueue(process, track).orElse(""), lanes));
    }

    private void addGpuRow(int device, List<Track> streams) {
        List<TimelineRow> children = new ArrayList<>();
        for (Track track : streams) {
            children.add(createStreamRow(track));
        }
        List<Lane> busy = mergeIntoActivityLanes(children);
        List<Lane> ranges = ProjectedRanges.buildLanes(sources.apply(EventKind.NVTX), streams);
        if (!ranges.isEmpty()) {
            children.add(0, TimelineRow.createEventRow("NVTX on GPU", ranges, COLLAPSED_RANGE_LANES));
        }
        CounterTrack.createBytesInFlight(process, streams)
                .ifPresent(counter -> children.add(TimelineRow.createCounterRow("In flight", process, counter)));
        for (EventKind kind : EventKind.values()) {
            createDeviceRow(kind, device).ifPresent(children::add);
        }
        if (!children.isEmpty()) {
            Gpu gpu = process.getGpu(device);
            String model = gpu.name().replaceFirst("^NVIDIA ", "");
            rows.add(TimelineRow.createGroupRow(
                    TimelineRow.Kind.GROUP, "GPU " + gpu.index(), model, process, children, List.of(busy)));
        }
    }

    /** Returns the row of a counter, or of a kind whose events belong to the device as a whole. */
    private Optional<TimelineRow> createDeviceRow(EventKind kind, int device) {
        EventTable<?> table = process.getEvents().getTable(kind);
        return kind.isCounter()
                ? CounterTrack.createCounter(process, kind, device)
                        .map(counter -> TimelineRow.createCounterRow(kind.getTrackTitle(), process, counter))
                : Optional.ofNullable(table.findTrack(new TrackKey.GpuDevice(device)))
                        .map(track -> TimelineRow.createEventRow(
                                kind.getTrackTitle(), LanePacker.packLanes(sources.apply(kind), track), 1));
    }

    private static List<Lane> mergeIntoActivityLanes(List<TimelineRow> rows) {
        List<Lane> lanes = rows.stream()
                .flatMap(row -> row.getStrips().stream())
                .flatMap(List::stream)
                .toList();
        return lanes.isEmpty() ? lanes : List.of(LanePacker.mergeLanes(lanes));
    }

    List<TimelineRow> getRows() {
        return rows;
    }

    /** Returns one lane, or none if there is no GPU work. */
    List<Lane> getActivityLanes() {
        return activity;
    }
}
