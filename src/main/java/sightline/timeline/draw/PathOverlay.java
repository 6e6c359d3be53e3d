package sightline.timeline.draw;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.path.CriticalPath;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.timeline.color.Palette;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LaneSource;
import sightline.timeline.rows.TimelineRow;
import sightline.util.TimeRange;

/** The times of the critical path for each row of the timeline. */
public final class PathOverlay {
    private static final double DIMMED_OPACITY = 0.8;

    /** The number of distinct opacities. Few of them give long runs of equal pixels. */
    private static final int LEVEL_COUNT = 4;

    private final Map<TracedProcess, Map<TrackKey, IntervalSet>> timesByProcess = new HashMap<>();

    public PathOverlay(CriticalPath path, List<TracedProcess> processes) {
        processes.forEach(process -> timesByProcess.put(
                process,
                path.getProcessPath(process)
                        .findTimesByTrack(process.getEvents().getGpuWork())));
    }

    /** A strip of a group row stands for all its threads, or for all its streams. */
    private List<IntervalSet> findTimes(TimelineRow row, List<Lane> strip) {
        LaneSource source = strip.getFirst().getSource();
        Map<TrackKey, IntervalSet> timesByTrack = timesByProcess.getOrDefault(source.getProcess(), Map.of());
        TrackKey track = source.getEvents().getTrack(strip.getFirst().getRow(0)).key();
        boolean isSummary = row.getKind() == TimelineRow.Kind.PROCESS || (row.isGroup() && source.isGpuWork());
        return timesByTrack.entrySet().stream()
                .filter(entry -> isSummary
                        ? entry.getKey().getClass() == track.getClass()
                        : entry.getKey().equals(track))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Returns true if the path is not on the track of an event at {@code timeNs}. */
    boolean isDimmed(LaneSource source, int row, long timeNs) {
        return !timesByProcess
                .getOrDefault(source.getProcess(), Map.of())
                .getOrDefault(source.getEvents().getTrack(row).key(), IntervalSet.NONE)
                .contains(timeNs);
    }

    /** Dims each column of a strip by the share of its time that is off the path, and underlines the others. */
    void paintStrip(
            Surface surface, FrameLayout frame, Palette palette, TimelineRow row, List<Lane> strip, PixelRect area) {
        List<IntervalCursor> cursors =
                findTimes(row, strip).stream().map(IntervalCursor::new).toList();
        int runStart = area.left();
        int runLevel = 0;
        for (int x = area.left(); x <= area.right() && !cursors.isEmpty(); x++) {
            int level = x == area.right() ? -1 : measureLevel(cursors, frame.getTimeRangeAt(x));
            if (level != runLevel) {
                paintRun(surface, frame, palette, area.withX(runStart, x), runLevel);
                runStart = x;
                runLevel = level;
            }
        }
        paintRun(surface, frame, palette, area.withX(runStart, area.right()), 0);
    }

    private static int measureLevel(List<IntervalCursor> cursors, TimeRange column) {
        long onPathNs = 0;
        for (IntervalCursor cursor : cursors) {
            onPathNs += cursor.getOverlapNs(column.fromNs(), column.toNs());
        }
        return (int) Math.round((double) LEVEL_COUNT * onPathNs / column.getLengthNs());
    }

    private static void paintRun(Surface surface, FrameLayout frame, Palette palette, PixelRect run, int level) {
        if (run.isEmpty()) {
            return;
        }
        if (level < LEVEL_COUNT) {
            surface.tintRect(run, palette.getBackground(), DIMMED_OPACITY * (LEVEL_COUNT - level) / LEVEL_COUNT);
        }
        if (level > 0) {
            surface.fillRect(
                    run.withY(run.bottom() - frame.geometry().toPixels(2), run.bottom()),
                    Palette.mixColors(palette.getBackground(), palette.getForeground(), (double) level / LEVEL_COUNT));
        }
    }
}
