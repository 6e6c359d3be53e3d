package sightline.ui.timeline;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.scope.Scope;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.NvtxRange;
import sightline.report.events.EventSubset;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.rows.RowTree;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.select.Captions;
import sightline.timeline.select.SameNameStats;
import sightline.timeline.view.Viewport;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Builds the timeline's context menu, with actions on the event, the scope and the row. */
final class ContextMenuBuilder {
    private static final int MAX_NAME_LENGTH = 240;

    private final TimelineState state;
    private final RunModel model;

    ContextMenuBuilder(TimelineState state) {
        this.state = state;
        model = state.getModel();
    }

    List<MenuItem> buildMenu(Optional<EventRef> event, Optional<TimelineRow> row) {
        return joinSections(List.of(
                event.map(this::createEventActions).orElse(List.of()),
                createScopeActions(event, row),
                row.map(this::createRowActions).orElse(List.of())));
    }

    /** Puts a separator between the sections. */
    static List<MenuItem> joinSections(List<List<Action>> sections) {
        List<MenuItem> items = new ArrayList<>();
        for (List<Action> section : sections) {
            if (!items.isEmpty() && !section.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            section.forEach(action -> items.add(Widgets.createMenuItem(action)));
        }
        return items;
    }

    private List<Action> createEventActions(EventRef event) {
        List<Action> actions = new ArrayList<>();
        actions.add(Action.createAction(
                "Zoom to this event", () -> state.jumpTo(Viewport.createAround(event.getTimeRange()))));
        actions.add(Action.createAction("Highlight all of this name", () -> highlightSameName(model, event)));
        EventOrigins.findSourceLocation(event)
                .ifPresent(site -> actions.add(Action.createAction(
                        "Show " + site, () -> model.getSourceRequests().emit(site))));
        actions.add(Action.createAction(
                "Copy name", () -> Widgets.copyToClipboard(event.getDescriptor().getShortName())));
        return actions;
    }

    static void highlightSameName(RunModel model, EventRef event) {
        EventDescriptor descriptor = event.getDescriptor();
        model.highlightProperty()
                .set(Optional.of(new RunModel.Highlight(
                        Captions.formatCaption(descriptor), SameNameStats.createNameFilter(descriptor))));
    }

    private List<Action> createScopeActions(Optional<EventRef> event, Optional<TimelineRow> row) {
        Scope scope = model.scopeProperty().get();
        List<Action> actions = new ArrayList<>();
        event.map(EventRef::getTimeRange)
                .filter(time -> time.getLengthNs() > 0)
                .ifPresent(time -> actions.add(createScopeAction("Scope to this event's time", scope.withTime(time))));
        if (event.map(EventRef::getDescriptor).map(scope::normalizeDescriptor).orElse(null) instanceof NvtxRange range
                && range.isRange()) {
            String name = FontMetrics.ESTIMATED.truncateToWidth(range.getShortName(), MAX_NAME_LENGTH, false);
            actions.add(createScopeAction("Scope to every range “" + name + "”", scope.withNvtx(range.getShortName())));
        }
        row.flatMap(TimelineRow::getProcess)
                .ifPresent(process -> process.getRank().ifPresent(rank -> {
                    actions.add(createScopeAction("Scope to rank " + rank, scope.withRanks(Set.of(rank))));
                    Set<Integer> ranks = new TreeSet<>(scope.ranks());
                    if (ranks.add(rank) && ranks.size() > 1) {
                        actions.add(createScopeAction("Add rank " + rank + " to the scope", scope.withRanks(ranks)));
                    }
                }));
        if (!scope.isUnrestricted()) {
            actions.add(createScopeAction("Scope to the whole run", Scope.ALL.withFoldCounters(scope.foldCounters())));
        }
        return actions;
    }

    private Action createScopeAction(String title, Scope scope) {
        return Action.createAction(title, () -> model.scopeProperty().set(scope));
    }

    private List<Action> createRowActions(TimelineRow row) {
        List<Action> actions = new ArrayList<>();
        if (row.getKind() != TimelineRow.Kind.COUNTER) {
            actions.add(Action.createAction(
                    "Show events",
                    () -> model.getEventListRequests().emit(new RunModel.EventListRequest(selectEvents(row), ""))));
        }
        actions.add(createTreeAction(
                state.getTree().isPinned(row) ? "Unpin row" : "Pin row", tree -> tree.togglePinned(row)));
        actions.add(createTreeAction("Hide row", tree -> tree.hideRow(row)));
        if (row.getKind() != TimelineRow.Kind.PROCESS
                && state.getTimeline().getRoots().size() > 1) {
            actions.add(createTreeAction(
                    "Hide “" + row.getTitle() + "” everywhere", tree -> tree.hideRowsWithSameTitle(row)));
        }
        if (state.getTree().getHiddenCount() > 0) {
            actions.add(createTreeAction(
                    "Show " + Units.formatCount(state.getTree().getHiddenCount(), "hidden row"), RowTree::showHidden));
        }
        return actions;
    }

    /** The ranges that a GPU's row projects are on the tracks of the threads that pushed them. */
    private static EventSubset selectEvents(TimelineRow row) {
        Set<List<Object>> tracks = new HashSet<>();
        row.streamSubtree()
                .filter(child -> child.getKind() == TimelineRow.Kind.EVENTS)
                .flatMap(child -> child.getStrips().stream())
                .map(List::getFirst)
                .forEach(lane -> {
                    EventRef first = lane.getEvent(0);
                    if (first.table() == lane.getSource().getEvents()) {
                        tracks.add(List.of(first.table(), first.getTrackKey()));
                    } else if (!row.isGroup()) {
                        first.table().getTracks().forEach(track -> tracks.add(List.of(first.table(), track.key())));
                    }
                });
        return new EventSubset(row.getPath(), (table, key) -> tracks.contains(List.of(table, key)), Optional.empty());
    }

    private Action createTreeAction(String title, Consumer<RowTree> change) {
        return Action.createAction(title, () -> state.updateTree(change));
    }
}
