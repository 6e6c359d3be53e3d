package sightline.timeline.rows;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sightline.model.TracedProcess;
import sightline.timeline.lanes.CounterTrack;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LaneSource;

/** The stored form of {@link ProcessRows}, without the process's own row, whose title depends on the run. */
record RowIndex(
        List<LaneSource.Index> sources,
        List<StoredRow> rows,
        List<StoredLane> host,
        List<StoredLane> gpu,
        boolean isWorker) {
    /** {@code source} is an index into {@link RowIndex#sources}. */
    record StoredLane(int source, Lane.Index index) {}

    record StoredRow(
            TimelineRow.Kind kind,
            String title,
            String detail,
            List<StoredRow> children,
            List<List<StoredLane>> strips,
            Optional<CounterTrack.Index> counter,
            int collapsedLaneCount) {}

    static RowIndex fromRows(ProcessRows process) {
        Map<LaneSource, Integer> sourceIds = new LinkedHashMap<>();
        List<StoredRow> rows = storeRows(process.row().getChildren(), sourceIds);
        List<StoredLane> host = storeLanes(process.host(), sourceIds);
        List<StoredLane> gpu = storeLanes(process.gpu(), sourceIds);
        return new RowIndex(
                sourceIds.keySet().stream().map(LaneSource::getIndex).toList(), rows, host, gpu, process.isWorker());
    }

    private static List<StoredRow> storeRows(List<TimelineRow> rows, Map<LaneSource, Integer> sourceIds) {
        return rows.stream()
                .map(row -> new StoredRow(
                        row.getKind(),
                        row.getTitle(),
                        row.getDetail(),
                        storeRows(row.getChildren(), sourceIds),
                        row.getStrips().stream()
                                .map(strip -> storeLanes(strip, sourceIds))
                                .toList(),
                        row.findCounter().map(CounterTrack::getIndex),
                        row.getCollapsedLaneCount()))
                .toList();
    }

    private static List<StoredLane> storeLanes(List<Lane> lanes, Map<LaneSource, Integer> sourceIds) {
        return lanes.stream()
                .map(lane -> new StoredLane(
                        sourceIds.computeIfAbsent(lane.getSource(), _ -> sourceIds.size()), lane.getIndex()))
                .toList();
    }

    ProcessRows restoreRows(TracedProcess process) {
        List<LaneSource> laneSources =
                sources.stream().map(source -> new LaneSource(process, source)).toList();
        return ProcessRows.createForProcess(
                process,
                restoreRows(rows, process, laneSources),
                restoreLanes(host, laneSources),
                restoreLanes(gpu, laneSources),
                isWorker);
    }

    private static List<TimelineRow> restoreRows(
            List<StoredRow> rows, TracedProcess process, List<LaneSource> sources) {
        return rows.stream()
                .map(row -> new TimelineRow(
                        row.kind,
                        row.title,
                        row.detail,
                        process,
                        restoreRows(row.children, process, sources),
                        row.strips.stream()
                                .map(strip -> restoreLanes(strip, sources))
                                .toList(),
                        row.counter
                                .map(counter -> new CounterTrack(process, counter))
                                .orElse(null),
                        row.collapsedLaneCount))
                .toList();
    }

    private static List<Lane> restoreLanes(List<StoredLane> lanes, List<LaneSource> sources) {
        return lanes.stream()
                .map(lane -> new Lane(sources.get(lane.source), lane.index))
                .toList();
    }
}
