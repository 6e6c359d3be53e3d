package sightline.ui.timeline;

import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Cursor;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import sightline.timeline.draw.OverviewPainter;
import sightline.timeline.draw.PixelSurface;
import sightline.timeline.view.Viewport;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;
import sightline.util.TimeRange;

/** Shows the whole run with the viewport marked. Dragging moves or resizes the viewport, or selects a new one. */
final class OverviewStrip extends Pane {
    private static final double HEIGHT = 36;
    private static final double HANDLE_WIDTH_PX = 5;

    private final TimelineState state;
    private final PixelView pixels = new PixelView(this::paintOverview);
    private final Region before = Widgets.withStyle(new Region(), "veil");
    private final Region after = Widgets.withStyle(new Region(), "veil");
    private final Region window = Widgets.withStyle(new Region(), "visible-part");
    private DoubleConsumer onDrag = _ -> {};

    OverviewStrip(TimelineState state) {
        this.state = state;
        setId("timeline-overview");
        setMinSize(0, HEIGHT);
        setPrefSize(0, HEIGHT);
        getChildren().addAll(pixels, before, after, window);
        getChildren().forEach(child -> child.setManaged(false));
        Stream.<ObservableValue<?>>of(
                        state.darkProperty(),
                        state.getModel().scopeProperty(),
                        state.getHighlightSearch().matchesProperty())
                .forEach(property -> property.addListener((_, _, _) -> pixels.requestRepaint()));
        state.viewportProperty().addListener((_, _, _) -> requestLayout());
        setOnMouseMoved(event -> setCursor(getCursorAt(event.getX())));
        setOnMousePressed(event -> onDrag = startDrag(event.getX()));
        setOnMouseDragged(event -> {
            if (!event.isStillSincePress()) {
                onDrag.accept(event.getX());
            }
        });
        setOnMouseClicked(event -> {
            if (event.isStillSincePress()) {
                state.jumpTo(state.viewportProperty().get().centerOn(getTimeAt(event.getX())));
            }
        });
        setOnScroll(event -> state.moveViewport(view -> view.zoomBy(Math.pow(1.007, event.getDeltaY()), 0.5)));
    }

    private void paintOverview(PixelSurface surface) {
        OverviewPainter.paintOverview(
                state.getTimeline(), pixels.getGeometry(0), surface, state.getPalette(), state.getOverlays());
    }

    private Viewport getFullViewport() {
        return Viewport.fromRange(state.getTimeline().getBounds());
    }

    private long getTimeAt(double x) {
        return getFullViewport().getTimeAt(Math.max(0, Math.min(1, x / getWidth())));
    }

    private double getX(long timeNs) {
        return Math.max(0, Math.min(1, getFullViewport().getPositionOf(timeNs))) * getWidth();
    }

    private Cursor getCursorAt(double x) {
        double left = window.getLayoutX();
        double right = left + window.getWidth();
        if (x < left - HANDLE_WIDTH_PX || x > right + HANDLE_WIDTH_PX) {
            return Cursor.TEXT;
        }
        if (window.getWidth() > 3 * HANDLE_WIDTH_PX && (x < left + HANDLE_WIDTH_PX || x > right - HANDLE_WIDTH_PX)) {
            return x < left + HANDLE_WIDTH_PX ? Cursor.W_RESIZE : Cursor.E_RESIZE;
        }
        return window.getWidth() >= getWidth() - 1 ? Cursor.TEXT : Cursor.OPEN_HAND;
    }

    private DoubleConsumer startDrag(double start) {
        Viewport view = state.viewportProperty().get();
        Cursor cursor = getCursorAt(start);
        if (cursor.equals(Cursor.OPEN_HAND)) {
            return x -> state.moveViewport(_ -> view.shiftBy(getTimeAt(x) - getTimeAt(start)));
        }
        TimeRange range = view.getRange();
        long anchor = cursor.equals(Cursor.TEXT)
                ? getTimeAt(start)
                : cursor.equals(Cursor.W_RESIZE) ? range.toNs() : range.fromNs();
        return x -> state.moveViewport(
                _ -> Viewport.fromRange(new TimeRange(Math.min(anchor, getTimeAt(x)), Math.max(anchor, getTimeAt(x)))));
    }

    @Override
    protected void layoutChildren() {
        TimeRange range = state.viewportProperty().get().getRange();
        double left = snapPositionX(Math.min(getX(range.fromNs()), getWidth() - 3));
        double right = snapPositionX(Math.max(getX(range.toNs()), left + 3));
        pixels.resizeRelocate(0, 0, getWidth(), getHeight());
        before.resizeRelocate(0, 0, left, getHeight());
        window.resizeRelocate(left, 0, right - left, getHeight());
        after.resizeRelocate(right, 0, getWidth() - right, getHeight());
    }
}
