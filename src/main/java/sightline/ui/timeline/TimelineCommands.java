package sightline.ui.timeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import sightline.analysis.steps.ProcessSteps;
import sightline.model.EventRef;
import sightline.timeline.rows.RowTree;
import sightline.timeline.select.EventFlow;
import sightline.timeline.view.Viewport;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.util.TimeRange;

/** The actions of the timeline, for the menus and the keyboard. */
final class TimelineCommands {
    private static final String MENU = "Timeline";
    private static final double ZOOM_STEP = 1.5;
    private static final double PAN_STEP = 0.12;

    private final TimelineState state;
    private final PlotView plot;
    private final RunModel model;
    private final RankSorter sorting;

    TimelineCommands(TimelineState state, PlotView plot) {
        this.state = state;
        this.plot = plot;
        model = state.getModel();
        sorting = new RankSorter(state);
    }

    List<Action.Group> createActionGroups(Runnable focusSearch) {
        return List.of(
                new Action.Group(
                        MENU,
                        "Time navigation",
                        List.of(
                                Action.createAction("Zoom in", "W", () -> zoomBy(1)),
                                Action.createAction("Zoom out", "S", () -> zoomBy(-1)),
                                Action.createAction("Earlier", "A", () -> panBy(-1)),
                                Action.createAction("Later", "D", () -> panBy(1)),
                                Action.createAction("Zoom to selection", "F", this::zoomToSelection),
                                Action.createAction("Whole run", "0", this::showAll),
                                Action.createAction("Next step", "T", () -> goToStep(1)),
                                Action.createAction("Previous step", "Shift+T", () -> goToStep(-1)),
                                Action.createAction("Back", "Alt+Left", state::goBack),
                                Action.createAction("Forward", "Alt+Right", state::goForward))),
                new Action.Group(
                        MENU,
                        "Selection",
                        List.of(
                                Action.createAction("Previous event in row", "Comma", () -> goToNeighbor(-1)),
                                Action.createAction("Next event in row", "Period", () -> goToNeighbor(1)),
                                Action.createAction(
                                        "Go to correlated call",
                                        "Open Bracket",
                                        () -> followFlow(EventFlow::findPrevious)),
                                Action.createAction(
                                        "Go to correlated GPU work or receive",
                                        "Close Bracket",
                                        () -> followFlow(EventFlow::findNext)),
                                Action.createAction("Set scope to selection", "M", this::setScopeToSelection),
                                Action.createAction("Clear selection, then range", "Esc", this::clearSelection))),
                new Action.Group(
                        MENU,
                        "Search",
                        List.of(
                                Action.createAction("Find events (/)", "Shortcut+F", focusSearch),
                                Action.createAction("Next match", "N", () -> goToMatch(1)),
                                Action.createAction("Previous match", "Shift+N", () -> goToMatch(-1)),
                                Action.createAction("Longest match", "L", this::goToLongest))),
                new Action.Group("View", "Rows", createRowActions()),
                new Action.Group("View", "Ranks", createRankActions()));
    }

    List<Action> createRowActions() {
        return List.of(
                Action.createAction("Expand all rows", "E", () -> state.updateTree(RowTree::expandAll)),
                Action.createAction("Collapse all rows", "C", () -> state.updateTree(RowTree::collapseAll)),
                Action.createAction("Filter rows", "Shortcut+R", plot::focusFilter),
                Action.createAction(
                        "Show or hide the critical path",
                        "P",
                        () -> model.showsPathProperty()
                                .set(!model.showsPathProperty().get())),
                Action.createAction("Show hidden rows", () -> state.updateTree(RowTree::showHidden)));
    }

    List<Action> createRankActions() {
        List<Action> actions = new ArrayList<>();
        if (state.getTimeline().getMessageIndex().size() > 0) {
            actions.add(Action.createAction("Show or hide messages", "G", state::toggleMessages));
        }
        actions.addAll(sorting.createActions());
        return actions;
    }

    void zoomBy(double steps) {
        double position = plot.getZoomPosition();
        state.moveViewport(view -> view.zoomBy(Math.pow(ZOOM_STEP, steps), position));
    }

    void panBy(double steps) {
        state.moveViewport(view -> view.panBy(PAN_STEP * steps));
    }

    void showAll() {
        state.jumpTo(Viewport.fromRange(state.boundsProperty().get()));
    }

    /** Zooms to the selected event, or else to the scope, or else to the whole run. */
    private void zoomToSelection() {
        TimeRange scope = model.scopeProperty()
                .get()
                .timeRange()
                .intersect(state.boundsProperty().get());
        state.jumpTo(Viewport.createAround(
                model.selectionProperty().get().map(EventRef::getTimeRange).orElse(scope)));
    }

    /** Zooms to the neighbor of the step that fills the view, or else to the first step that starts after or before the view's start. */
    private void goToStep(int direction) {
        ProcessSteps steps = model.stepsProperty().get();
        if (steps.isEmpty()) {
            return;
        }
        Viewport view = state.viewportProperty().get();
        int current = Math.max(0, steps.findLastStarted(view.getTimeAt(0.5)));
        int target = Viewport.createAround(steps.getTimeRange(current))
                        .clampTo(state.boundsProperty().get())
                        .equals(view)
                ? current + direction
                : steps.findLastStarted(view.originNs() - 1) + Math.max(0, direction);
        state.jumpTo(Viewport.createAround(steps.getTimeRange(Math.clamp(target, 0, steps.size() - 1))));
    }

    private void goToNeighbor(int offset) {
        followFlow(flow -> state.getTimeline()
                .findLanePosition(flow.getEvent())
                .flatMap(position -> position.findNeighbor(offset)));
    }

    private void followFlow(Function<EventFlow, Optional<EventRef>> link) {
        state.getOverlays().flow().flatMap(link).ifPresent(state::navigateTo);
    }

    private void setScopeToSelection() {
        model.selectionProperty()
                .get()
                .map(EventRef::getTimeRange)
                .filter(time -> time.getLengthNs() > 0)
                .ifPresent(state::setScopeRange);
    }

    private void clearSelection() {
        if (model.selectionProperty().get().isPresent()
                || model.highlightProperty().get().isPresent()) {
            model.selectionProperty().set(Optional.empty());
            model.highlightProperty().set(Optional.empty());
        } else {
            state.setScopeRange(TimeRange.UNBOUNDED);
        }
    }

    void goToMatch(int direction) {
        state.getHighlightSearch()
                .runWhenFound(matches -> matches.findAdjacentMatch(
                                model.selectionProperty().get(),
                                state.viewportProperty().get().originNs(),
                                direction)
                        .ifPresent(state::navigateTo));
    }

    void goToLongest() {
        state.getHighlightSearch()
                .runWhenFound(matches -> matches.getLongestEvent().ifPresent(state::navigateTo));
    }
}
