package sightline.ui.timeline;

import java.util.List;
import java.util.Optional;
import javafx.event.Event;
import javafx.geometry.Point2D;
import javafx.geometry.VerticalDirection;
import javafx.scene.Node;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.MouseButton;
import sightline.model.EventRef;
import sightline.testing.TraceBuilder;
import sightline.timeline.Timelines;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.view.Viewport;
import sightline.ui.WindowTestBase;

/** Computes screen coordinates of timeline content, which has no scene graph nodes. */
abstract class TimelineTestBase extends WindowTestBase {
    static final String PLOT = "#timeline-plot";

    void openTimeline(TraceBuilder trace) {
        launchWindow(trace.writeTo(directory.resolve("trace.sqlite")));
    }

    FrameLayout getFrame() {
        return callOnFxThread(() -> ((TimelinePane) stage.getScene().lookup(".timeline")).getFrame());
    }

    Viewport getView() {
        return getFrame().view();
    }

    List<String> getRowTitles() {
        return Timelines.getTitles(getFrame());
    }

    EventRef findEvent(String caption, int number) {
        return Timelines.findEvents(getFrame().timeline(), caption).get(number);
    }

    Optional<EventRef> getSelection() {
        return callOnFxThread(getModel().selectionProperty()::get);
    }

    Point2D toScreenPoint(String selector, double x, double y) {
        Node node = lookup(selector).query();
        return callOnFxThread(() -> node.localToScreen(x, y));
    }

    Point2D getEventCenter(PixelRect area) {
        return toScreenPoint(PLOT, (area.left() + area.right()) / 2.0, area.getMiddleY());
    }

    Point2D getPointAt(EventRef event) {
        return getEventCenter(getFrame().getRect(event).orElseThrow());
    }

    /** Returns the screen position of a time in the first row. */
    Point2D getPointAt(long time) {
        return toScreenPoint(
                PLOT,
                Math.round(getFrame().getX(time)),
                getFrame().geometry().getPlotRect().top() + 8);
    }

    Point2D getHeaderPoint(String title) {
        FrameLayout frame = getFrame();
        PixelRect row = frame.getRect(frame.getVisibleRows().get(getRowTitles().indexOf(title)));
        return toScreenPoint(PLOT, 60, row.top() + 7);
    }

    /** Returns the duration of one pixel in nanoseconds. */
    long getNsPerPixel() {
        return (long) Math.ceil(
                getView().spanNs() / getFrame().geometry().getPlotRect().getWidth());
    }

    void clickAt(Point2D point) {
        clickOn(point);
        waitUntilIdle();
    }

    void dragBetween(Point2D from, Point2D to, MouseButton button) {
        moveTo(from).press(button).moveTo(to).release(button);
        waitUntilIdle();
    }

    /** Scrolls up for positive values. The headless platform inverts the wheel direction. */
    void scrollWheel(int notches) {
        scroll(Math.abs(notches), notches > 0 ? VerticalDirection.DOWN : VerticalDirection.UP);
        waitUntilIdle();
    }

    /** Fires the context menu request directly, because the headless platform does not generate it. */
    void selectMenuItem(Point2D point, String menuItem) {
        moveTo(point);
        PlotView plot = lookup(PLOT).query();
        interact(() -> {
            Point2D inScene = plot.localToScene(plot.screenToLocal(point));
            Event.fireEvent(
                    plot.getPixelView(),
                    new ContextMenuEvent(
                            ContextMenuEvent.CONTEXT_MENU_REQUESTED,
                            inScene.getX(),
                            inScene.getY(),
                            point.getX(),
                            point.getY(),
                            false,
                            null));
        });
        clickNode(menuItem);
    }
}
