package sightline.timeline.rows;

import java.util.List;
import java.util.Map;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.NvtxProjection;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventColumns;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LanePacker;
import sightline.timeline.lanes.LaneSource;
import sightline.util.Progress;

/** Builds the lanes of the {@link NvtxProjection} on one GPU. */
final class ProjectedRanges {
    private ProjectedRanges() {}

    /** {@code streams} must be all tracks of one device. Returns no lanes if no range launched work on it. */
    static List<Lane> buildLanes(LaneSource rangeSource, List<Track> streams) {
        if (streams.isEmpty()) {
            return List.of();
        }
        int firstRow = streams.getFirst().from();
        int endRow = streams.getLast().to();
        ScopedProcess scoped = new ScopedProcess(rangeSource.getProcess(), Scope.ALL, new Progress());
        LongColumnBuilder origins = new LongColumnBuilder();
        LongColumnBuilder ends = new LongColumnBuilder();
        // With equal starts, a range stays above the nested ranges that launched the same work.
        PairSorter projectionsByStart = new PairSorter();
        NvtxProjection.projectRanges(
                scoped,
                () -> LaunchedWork.findRows(scoped, row -> row >= firstRow && row < endRow),
                (row, gpuStartNs, gpuEndNs, _) -> {
                    projectionsByStart.addPair(gpuStartNs, origins.size());
                    origins.add(row);
                    ends.add(gpuEndNs);
                });
        if (origins.size() == 0) {
            return List.of();
        }
        EventTable<?> ranges = rangeSource.getEvents();
        long originNs = ranges.getStartNs(0);
        EventColumns.Builder events = new EventColumns.Builder();
        LongColumnBuilder sortedOrigins = new LongColumnBuilder();
        projectionsByStart.forEachSorted((startNs, index) -> {
            int row = (int) origins.get((int) index);
            events.addEvent(startNs - originNs, ends.get((int) index) - originNs, ranges.getDescriptorId(row), false);
            sortedOrigins.add(row);
        });
        events.finishTrack(streams.getFirst().key());
        EventColumns columns = events.build(Map.of());
        return LanePacker.packLanes(
                rangeSource.withProjection(new LaneSource.Projection(columns, sortedOrigins.build())),
                columns.tracks().getFirst());
    }
}
