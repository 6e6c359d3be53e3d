package sightline.timeline.rows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LanePacker;
import sightline.timeline.lanes.LaneSource;

/** Builds the rows of one thread, one per event kind, and its activity summary. */
final class ThreadRows {
    /** Another thread represents the process only if it has this many times the events of the main thread. */
    private static final int MAIN_THREAD_WEIGHT = 10;

    private final TrackKey.HostThread thread;
    private final Function<EventKind, LaneSource> sources;
    private final TracedProcess process;
    private final List<TimelineRow> rows = new ArrayList<>();
    private final List<Lane> activity = new ArrayList<>();
    private final long weight;

    ThreadRows(TracedProcess process, TrackKey.HostThread thread, Function<EventKind, LaneSource> sources) {
        this.process = process;
        this.thread = thread;
        this.sources = sources;
        ProcessEvents events = process.getEvents();
        addNvtx(events.getNvtxRanges());
        Optional<Lane> ranges =
                rows.stream().findFirst().map(row -> row.getStrips().getFirst().getFirst());
        Map<EventKind, Lane> outermostLanes = new EnumMap<>(EventKind.class);
        for (EventKind kind : EventKind.values()) {
            Track track = events.getTable(kind).findTrack(thread);
            if (track != null && kind != EventKind.NVTX && !kind.isCounter()) {
                List<Lane> lanes = LanePacker.packLanes(sources.apply(kind), track);
                rows.add(
                        kind == EventKind.OVERHEAD
                                ? TimelineRow.createEventRow(kind.getTrackTitle(), lanes, 1)
                                : TimelineRow.createEventRow(kind.getTrackTitle(), lanes));
                outermostLanes.put(kind, lanes.getFirst());
            }
        }
        Stream.of(EventKind.MPI, EventKind.OPENACC, EventKind.CUDA_CALLS, EventKind.OPENMP)
                .map(outermostLanes::get)
                .filter(Objects::nonNull)
                .forEach(this::addActivity);
        if (activity.isEmpty()) {
            ranges.or(() -> Optional.ofNullable(outermostLanes.get(EventKind.OS_CALLS)))
                    .ifPresent(activity::add);
        }
        weight = Stream.of(
                                        events.getNvtxRanges(),
                                        events.getOpenAcc(),
                                        events.getTable(EventKind.OPENMP),
                                        events.getCudaCalls(),
                                        events.getMpiCalls())
                                .flatMap(table -> Stream.ofNullable(table.findTrack(thread)))
                                .mapToLong(Track::size)
                                .sum()
                        * (thread.id() == process.getPid() ? MAIN_THREAD_WEIGHT : 1)
                + (outermostLanes.containsKey(EventKind.MPI) ? Long.MAX_VALUE / 2 : 0);
    }

    /** Each domain and style has its own row, since their ranges do not nest in each other. */
    private void addNvtx(EventTable<NvtxRange> nvtx) {
        Track track = nvtx.findTrack(thread);
        if (track == null) {
            return;
        }
        GroupMap<NvtxRow, LongColumnBuilder> groups = new GroupMap<>(LongColumnBuilder::new);
        for (int row = track.from(); row < track.to(); row++) {
            NvtxRange range = nvtx.getDescriptor(row);
            groups.getOrCreate(new NvtxRow(range.domain(), range.style())).add(row);
        }
        groups.asMap().keySet().stream()
                .sorted(Comparator.comparing(NvtxRow::domain).thenComparing(NvtxRow::style))
                .forEach(key -> {
                    LongColumn members = groups.getOrCreate(key).build();
                    rows.add(TimelineRow.createEventRow(
                            getNvtxTitle(key.domain(), key.style()),
                            LanePacker.packLanes(sources.apply(EventKind.NVTX), members.size(), members::getInt)));
                });
    }

    private record NvtxRow(String domain, NvtxRange.Style style) {}

    private static String getNvtxTitle(String domain, NvtxRange.Style style) {
        String title = EventKind.NVTX.getTrackTitle() + (domain.isEmpty() ? "" : " " + domain);
        return switch (style) {
            case PUSH_POP -> title;
            case START_END -> title + " start/end";
            case MARK -> title + " marks";
        };
    }

    /** A CUDA call inside a directive or an MPI call is part of it, and must not count twice. */
    private void addActivity(Lane lane) {
        Lane exclusiveLane = activity.stream().reduce(lane, LanePacker::excludeOverlapping);
        if (exclusiveLane.size() > 0) {
            activity.add(exclusiveLane);
        }
    }

    List<TimelineRow> getRows() {
        return rows;
    }

    List<Lane> getActivityLanes() {
        return activity;
    }

    /** Returns a score that is highest for the thread that represents its process, and 0 for one with only OS calls. */
    long getWeight() {
        return weight;
    }

    TimelineRow toGroupRow(TimelineRow.Kind kind) {
        String name = process.getThreadInfo(thread.id()).name();
        String title = thread.equals(TrackKey.HostThread.NONE) ? "No thread" : "Thread " + thread.id();
        return TimelineRow.createGroupRow(
                kind,
                name.isEmpty() ? title : name,
                name.isEmpty() ? "" : Long.toString(thread.id()),
                process,
                rows,
                List.of(activity));
    }
}
