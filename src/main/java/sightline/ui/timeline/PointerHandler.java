package sightline.ui.timeline;

import java.util.Optional;
import java.util.OptionalLong;
import javafx.geometry.Point2D;
import javafx.scene.Cursor;
import javafx.scene.control.ContextMenu;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.input.ZoomEvent;
import sightline.model.EventRef;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.OffscreenIndicator;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.rows.RowTree;
import sightline.timeline.view.Viewport;
import sightline.ui.widget.PixelView;
import sightline.util.TimeRange;

/** Handles mouse and trackpad input on the plot. */
final class PointerHandler {
    private static final double DRAG_THRESHOLD = 4;

    /** One notch of the wheel is 40 pixels, and zooms by a factor of 4/3. */
    private static final double ZOOM_PER_PIXEL = Math.log(4 / 3.0) / 40;

    private static final double PAN_SPEED = 2;

    private final TimelineState state;
    private final PlotView plot;
    private final ContextMenu menu = new ContextMenu();
    private Point2D pressed = Point2D.ZERO;
    private Point2D last = Point2D.ZERO;
    private long anchor;
    private boolean dragging;
    private boolean isPanning;

    private PointerHandler(TimelineState state, PlotView plot) {
        this.state = state;
        this.plot = plot;
    }

    static void installHandlers(TimelineState state, PlotView plot) {
        PointerHandler input = new PointerHandler(state, plot);
        PixelView pixels = plot.getPixelView();
        pixels.setOnMousePressed(input::handlePress);
        pixels.setOnMouseDragged(input::handleDrag);
        pixels.setOnMouseReleased(input::handleRelease);
        pixels.setOnContextMenuRequested(input::showContextMenu);
        plot.setOnMouseMoved(input::handleMove);
        plot.setOnMouseExited(_ -> plot.setPointer(Optional.empty()));
        plot.setOnScroll(input::handleScroll);
        plot.setOnZoom(input::handlePinch);
    }

    private Point2D toDevicePoint(double x, double y) {
        return new Point2D(x, y).multiply(plot.getPixelView().getRenderScale());
    }

    private void handleMove(MouseEvent event) {
        Point2D point = toDevicePoint(event.getX(), event.getY());
        plot.setPointer(Optional.of(point));
        plot.getPixelView().setCursor(findOppositeScopeEdge(point).isPresent() ? Cursor.H_RESIZE : null);
    }

    /** If {@code point} is on an edge of the scope, returns the time of the other edge. */
    private OptionalLong findOppositeScopeEdge(Point2D point) {
        TimeRange scope = state.getModel().scopeProperty().get().timeRange();
        FrameLayout frame = state.computeFrame();
        double tolerance = frame.geometry().toPixels(DRAG_THRESHOLD);
        if (scope.isUnbounded() || frame.getPositionAt(point.getX()) < 0) {
            return OptionalLong.empty();
        }
        if (Math.abs(frame.getX(scope.toNs()) - point.getX()) < tolerance) {
            return OptionalLong.of(scope.fromNs());
        }
        return Math.abs(frame.getX(scope.fromNs()) - point.getX()) < tolerance
                ? OptionalLong.of(scope.toNs())
                : OptionalLong.empty();
    }

    private void handlePress(MouseEvent event) {
        plot.requestFocus();
        menu.hide();
        pressed = toDevicePoint(event.getX(), event.getY());
        last = pressed;
        dragging = false;
        isPanning = event.getButton() == MouseButton.MIDDLE || event.isShiftDown();
        anchor = findOppositeScopeEdge(pressed).orElse(getTimeAt(pressed));
    }

    private long getTimeAt(Point2D point) {
        FrameLayout frame = state.computeFrame();
        return frame.view().getTimeAt(Math.max(0, Math.min(1, frame.getPositionAt(point.getX()))));
    }

    private void handleDrag(MouseEvent event) {
        Point2D point = toDevicePoint(event.getX(), event.getY());
        Geometry geometry = state.computeFrame().geometry();
        dragging |= event.getButton() != MouseButton.SECONDARY
                && pressed.getX() >= geometry.headerWidth()
                && point.distance(pressed) >= geometry.toPixels(DRAG_THRESHOLD);
        if (!dragging) {
            return;
        }
        plot.setPointer(Optional.empty());
        if (isPanning) {
            Point2D moved = last.subtract(point);
            state.moveViewport(
                    view -> view.panBy(moved.getX() / geometry.getPlotRect().getWidth()));
            state.scrollBy(moved.getY());
            last = point;
        } else {
            state.previewScope(getDraggedRange(point));
        }
    }

    private TimeRange getDraggedRange(Point2D point) {
        long timeNs = getTimeAt(point);
        return new TimeRange(Math.min(anchor, timeNs), Math.max(anchor, timeNs));
    }

    private void handleRelease(MouseEvent event) {
        if (dragging && !isPanning) {
            TimeRange times = getDraggedRange(toDevicePoint(event.getX(), event.getY()));
            state.setScopeRange(times.getLengthNs() > 0 ? times : TimeRange.UNBOUNDED);
        } else if (!dragging && event.getButton() == MouseButton.PRIMARY) {
            handleClick(event.getClickCount());
        } else if (event.getButton() == MouseButton.BACK) {
            state.goBack();
        } else if (event.getButton() == MouseButton.FORWARD) {
            state.goForward();
        }
    }

    private void handleClick(int count) {
        FrameLayout frame = state.computeFrame();
        Optional<RowBounds> row = frame.findRowAt(pressed.getY());
        if (pressed.getX() < frame.geometry().headerWidth()) {
            row.filter(rowBounds -> RowTree.canExpand(rowBounds.row())).ifPresent(state::toggleRow);
            return;
        }
        Optional<OffscreenIndicator> indicator = state.getOverlays().flow().stream()
                .flatMap(flow ->
                        OffscreenIndicator.createIndicators(
                                frame, flow, plot.getPixelView().getFontMetrics())
                                .stream())
                .filter(item -> item.area().containsPoint(pressed.getX(), pressed.getY()))
                .findFirst();
        Optional<EventRef> event =
                frame.findHitAt(pressed.getX(), pressed.getY()).map(FrameLayout.Hit::event);
        if (indicator.isPresent()) {
            state.navigateTo(indicator.get().target());
        } else if (pressed.getY() >= frame.geometry().getRulerRect().bottom()) {
            state.getModel().selectionProperty().set(event);
            event.filter(_ -> count == 2)
                    .ifPresent(selected -> state.jumpTo(Viewport.createAround(selected.getTimeRange())));
        }
    }

    private void handleScroll(ScrollEvent event) {
        Point2D delta = toDevicePoint(event.getDeltaX(), event.getDeltaY());
        double width = state.computeFrame().geometry().getPlotRect().getWidth();
        if (event.isControlDown() || event.isShortcutDown()) {
            zoomAt(Math.exp(event.getDeltaY() * ZOOM_PER_PIXEL), event.getX());
        } else if (event.isShiftDown() || Math.abs(delta.getX()) > Math.abs(delta.getY())) {
            // Only some systems swap the wheel's axis while Shift is down.
            double distance = delta.getX() != 0 ? delta.getX() : delta.getY();
            state.moveViewport(view -> view.panBy(-distance * PAN_SPEED / width));
        } else {
            state.scrollBy(-delta.getY());
        }
        event.consume();
    }

    private void handlePinch(ZoomEvent event) {
        if (event.getZoomFactor() > 0) {
            zoomAt(event.getZoomFactor(), event.getX());
        }
        event.consume();
    }

    private void zoomAt(double factor, double x) {
        double position = Math.max(
                0, state.computeFrame().getPositionAt(toDevicePoint(x, 0).getX()));
        state.moveViewport(view -> view.zoomBy(factor, position));
    }

    private void showContextMenu(ContextMenuEvent event) {
        Point2D point = toDevicePoint(event.getX(), event.getY());
        FrameLayout frame = state.computeFrame();
        Optional<EventRef> hit = frame.findHitAt(point.getX(), point.getY()).map(FrameLayout.Hit::event);
        hit.ifPresent(_ -> state.getModel().selectionProperty().set(hit));
        plot.setPointer(Optional.empty());
        menu.getItems()
                .setAll(new ContextMenuBuilder(state)
                        .buildMenu(hit, frame.findRowAt(point.getY()).map(RowBounds::row)));
        menu.show(plot, event.getScreenX(), event.getScreenY());
        event.consume();
    }
}
