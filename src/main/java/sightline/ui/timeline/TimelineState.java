package sightline.ui.timeline;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import sightline.analysis.scope.Scope;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.timeline.Timeline;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.Overlays;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.rows.RowLayout;
import sightline.timeline.rows.RowTree;
import sightline.timeline.select.EventFlow;
import sightline.timeline.view.ViewHistory;
import sightline.timeline.view.Viewport;
import sightline.ui.model.RunModel;
import sightline.ui.model.Signal;
import sightline.util.TimeRange;

/** The viewport, the row tree and the overlays of one timeline, with the operations that change them. */
final class TimelineState {
    private final RunModel model;
    private final Timeline timeline;
    private final RowTree tree;
    private final ViewHistory history = new ViewHistory();
    private final ObjectProperty<Viewport> viewport = new SimpleObjectProperty<>();
    private final ObjectProperty<TimeRange> bounds = new SimpleObjectProperty<>();
    private final BooleanProperty dark = new SimpleBooleanProperty();
    private final StringProperty filter = new SimpleStringProperty("");
    private final HighlightSearch highlightSearch;
    private final Signal<TimelineState> changes = new Signal<>();
    private Supplier<Geometry> geometry = () -> new Geometry(1, 1, 0, 1);
    private ShadeCache shades = ShadeCache.createByName();
    private RowLayout layout;
    private Optional<EventFlow> flow = Optional.empty();
    private Optional<TimeRange> dragged = Optional.empty();
    private double scroll;
    private boolean messages = true;

    TimelineState(RunModel model) {
        this.model = model;
        timeline = model.getTimeline();
        tree = new RowTree(timeline.getRoots());
        layout = new RowLayout(tree, 1);
        highlightSearch = new HighlightSearch(model, timeline);
        bounds.set(timeline.getBounds());
        viewport.set(
                Viewport.createAround(model.scopeProperty().get().timeRange().intersect(timeline.getBounds()))
                        .clampTo(timeline.getBounds()));
        Stream.<ObservableValue<?>>of(
                        viewport,
                        dark,
                        model.scopeProperty(),
                        model.stepsProperty(),
                        model.pathProperty(),
                        highlightSearch.matchesProperty())
                .forEach(property -> property.addListener((_, _, _) -> notifyListeners()));
        filter.addListener((_, _, text) -> updateTree(rows -> rows.setFilter(text)));
        model.selectionProperty().addListener((_, _, event) -> {
            flow = event.map(selected -> EventFlow.traceFlow(selected, timeline.getMessageIndex()));
            notifyListeners();
        });
        model.getTimeRequests()
                .addListener(times -> jumpTo(Viewport.createAround(times.intersect(timeline.getBounds()))));
        model.getEventRequests().addListener(this::navigateTo);
    }

    RunModel getModel() {
        return model;
    }

    Timeline getTimeline() {
        return timeline;
    }

    /** Returns the tree for reading. Changes must use {@link #updateTree}. */
    RowTree getTree() {
        return tree;
    }

    ObjectProperty<Viewport> viewportProperty() {
        return viewport;
    }

    ObjectProperty<TimeRange> boundsProperty() {
        return bounds;
    }

    BooleanProperty darkProperty() {
        return dark;
    }

    StringProperty filterProperty() {
        return filter;
    }

    HighlightSearch getHighlightSearch() {
        return highlightSearch;
    }

    void addChangeListener(Runnable listener) {
        changes.addListener(_ -> listener.run());
    }

    private void notifyListeners() {
        changes.emit(this);
    }

    void setGeometrySupplier(Supplier<Geometry> source) {
        geometry = source;
    }

    void setColorKey(Function<EventDescriptor, String> key) {
        shades = new ShadeCache(key);
        notifyListeners();
    }

    ShadeCache getShades() {
        return shades;
    }

    Palette getPalette() {
        return Palette.forTheme(dark.get());
    }

    FrameLayout computeFrame() {
        Geometry size = geometry.get();
        if (layout.getScale() != size.scale()) {
            layout = new RowLayout(tree, size.scale());
        }
        int maximum = new FrameLayout(timeline, layout, viewport.get(), size, 0).getMaxScroll();
        return new FrameLayout(timeline, layout, viewport.get(), size, (int) Math.min(scroll, maximum));
    }

    Overlays getOverlays() {
        Scope scope = model.scopeProperty().get();
        return new Overlays(
                flow,
                highlightSearch.matchesProperty().get(),
                dragged.map(scope::withTime).orElse(scope),
                messages,
                model.stepsProperty().get(),
                model.pathProperty().get());
    }

    void toggleMessages() {
        messages = !messages;
        notifyListeners();
    }

    void updateTree(Consumer<RowTree> change) {
        change.accept(tree);
        layout = new RowLayout(tree, layout.getScale());
        scrollBy(0);
    }

    /** Expands or collapses a row. A sticky header keeps its position on screen. */
    void toggleRow(RowBounds row) {
        updateTree(rows -> rows.toggleExpanded(row.row()));
        layout.findVisibleAncestor(row.row())
                .filter(rowBounds -> !rowBounds.pinned() && rowBounds.top() < row.top())
                .ifPresent(rowBounds ->
                        scrollBy((double) rowBounds.top() - computeFrame().scroll()));
    }

    /** {@code pixels} are device pixels. */
    void scrollBy(double pixels) {
        int maximum = computeFrame().getMaxScroll();
        scroll = Math.max(0, Math.min(maximum, Math.min(maximum, scroll) + pixels));
        notifyListeners();
    }

    /** Applies a small move. The history merges consecutive ones. */
    void moveViewport(UnaryOperator<Viewport> step) {
        Viewport next = step.apply(viewport.get()).clampTo(bounds.get());
        if (!next.equals(viewport.get())) {
            history.recordMove(viewport.get(), TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
            viewport.set(next);
        }
    }

    void jumpTo(Viewport target) {
        Viewport next = target.clampTo(bounds.get());
        if (!next.equals(viewport.get())) {
            history.recordJump(viewport.get());
            viewport.set(next);
        }
    }

    void goBack() {
        viewport.set(history.goBack(viewport.get()));
    }

    void goForward() {
        viewport.set(history.goForward(viewport.get()));
    }

    /** Selects {@code event}, expands its row and scrolls to it. */
    void navigateTo(EventRef event) {
        model.selectionProperty().set(Optional.of(event));
        jumpTo(viewport.get().revealRange(event.getTimeRange()));
        timeline.findLanePosition(event).ifPresent(position -> {
            if (!tree.passesFilter(position.row())) {
                filter.set("");
            }
            if (!tree.isPinned(position.row())) {
                updateTree(rows -> rows.revealLane(position));
                scrollBy(computeFrame().computeScrollDelta(position));
            }
        });
    }

    /** Shows a range during a drag. The tables are updated only by {@link #setScopeRange}. */
    void previewScope(TimeRange times) {
        dragged = Optional.of(times);
        notifyListeners();
    }

    boolean isDragging() {
        return dragged.isPresent();
    }

    void setScopeRange(TimeRange times) {
        dragged = Optional.empty();
        model.scopeProperty().set(model.scopeProperty().get().withTime(times));
        notifyListeners();
    }
}
