package sightline.cli;

import java.io.Writer;
import java.util.Optional;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.analysis.steps.ProcessSteps;
import sightline.export.AtomicFileWriter.ContentWriter;
import sightline.model.Run;
import sightline.timeline.Timeline;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.draw.ExportLayout;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Overlays;
import sightline.timeline.draw.PathOverlay;
import sightline.timeline.draw.SvgExporter;
import sightline.timeline.rows.RowTree;
import sightline.timeline.select.NameQuery;
import sightline.timeline.select.SearchMatches;
import sightline.util.BadInputException;
import sightline.util.Progress;

/**
 * The options of a picture of the timeline.
 *
 * @param rowFilter what the names of the rows must contain
 * @param highlight what the names of the events that are not dimmed contain
 */
record TimelinePicture(
        int width,
        boolean isDark,
        boolean isCollapsed,
        String rowFilter,
        String highlight,
        boolean showsPath,
        boolean showsMessages) {
    ContentWriter<Writer> renderRun(Run run, Scope requested, Progress progress) {
        LoadedRun loaded = LoadedRun.loadRun(run.withRanks(requested.ranks()), progress);
        Scope scope = loaded.cache().resolveScope(requested, progress);
        Timeline timeline = Timeline.buildTimeline(loaded, progress);
        RowTree tree = new RowTree(timeline.getRoots());
        if (!tree.isDense()) {
            tree.expandAll();
        }
        tree.setFilter(rowFilter);
        if (isCollapsed) {
            tree.collapseAll();
        }
        FrameLayout frame = ExportLayout.createFrame(timeline, tree, scope, width);
        if (frame.getVisibleRows().isEmpty()) {
            throw new BadInputException(
                    timeline.getRun().getName() + " has no row with '" + rowFilter + "' in its name.");
        }
        Optional<SearchMatches> matches = highlight.isEmpty()
                ? Optional.empty()
                : Optional.of(new SearchMatches(timeline, NameQuery.compileQuery(highlight, false), progress));
        ProcessSteps steps = loaded.cache().findSteps(scope, progress).findFirstSteps(loaded.processes(), scope);
        Optional<PathOverlay> path = showsPath
                ? Optional.of(new PathOverlay(loaded.cache().traceCriticalPath(scope, progress), loaded.processes()))
                : Optional.empty();
        Overlays overlays = new Overlays(Optional.empty(), matches, Scope.ALL, showsMessages, steps, path);
        return out -> SvgExporter.writeSvg(frame, Palette.forTheme(isDark), overlays, ShadeCache.createByName(), out);
    }
}
