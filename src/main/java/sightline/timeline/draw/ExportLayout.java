package sightline.timeline.draw;

import java.util.Optional;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.timeline.Timeline;
import sightline.timeline.rows.RowLayout;
import sightline.timeline.rows.RowTree;
import sightline.timeline.view.Viewport;
import sightline.util.BadInputException;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** Lays out a frame for export: as high as its rows, and limited to the times and ranks of a scope. */
public final class ExportLayout {
    private ExportLayout() {}

    /** Hides the ranks outside {@code scope} in {@code tree}. The scope must be resolved. */
    public static FrameLayout createFrame(Timeline timeline, RowTree tree, Scope scope, int width) {
        timeline.getRoots().stream()
                .filter(row -> !row.getProcess()
                        .map(scope::includesProcess)
                        .orElse(scope.ranks().isEmpty()))
                .forEach(tree::hideRow);
        RowLayout layout = new RowLayout(tree, 1);
        Geometry geometry =
                new Geometry(width, Geometry.RULER_HEIGHT + layout.getScrollingHeight() + 1, Geometry.HEADER_WIDTH, 1);
        return new FrameLayout(timeline, layout, Viewport.fromRange(getTimeRange(timeline, scope)), geometry, 0);
    }

    private static TimeRange getTimeRange(Timeline timeline, Scope scope) {
        TimeRange requested = scope.timeRange();
        TimeRange bounds = timeline.getBounds();
        if (timeline.isEmpty() || requested.intersect(bounds).getLengthNs() == 0) {
            throw new BadInputException(timeline.getRun().getName() + " has no events to draw"
                    + (requested.isUnbounded() ? "." : " at those times."));
        }
        if (!scope.selectsRanges()) {
            return new TimeRange(
                    requested.fromNs() == TimeRange.UNBOUNDED.fromNs() ? bounds.fromNs() : requested.fromNs(),
                    requested.toNs() == TimeRange.UNBOUNDED.toNs() ? bounds.toNs() : requested.toNs());
        }
        return timeline.getLoadedRun().processes().stream()
                .filter(scope::includesProcess)
                .flatMap(process -> findNamedSpan(new ScopedProcess(process, scope, new Progress())).stream())
                .reduce(TimeRange::spanWith)
                .orElseThrow(() -> new BadInputException(timeline.getRun().getName()
                        + (scope.nvtxName().isEmpty()
                                ? " has none of those steps at those times."
                                : " has no NVTX range named '" + scope.nvtxName()
                                        + "' to draw: the report nvtx_sum lists the names that it has.")));
    }

    /** Returns the span of the selected NVTX ranges or steps, and of the GPU work that they launched. */
    private static Optional<TimeRange> findNamedSpan(ScopedProcess scoped) {
        return scoped.getTimesInScope()
                .union(scoped.findBusyIntervals(scoped.getEvents().getGpuWork(), _ -> true))
                .findTimeSpan();
    }
}
