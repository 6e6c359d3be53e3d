package sightline.ui.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sightline.timeline.Timelines.US;

import java.io.IOException;
import java.nio.file.Path;
import javafx.event.Event;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.input.PickResult;
import javafx.scene.input.ScrollEvent;
import javafx.scene.input.ZoomEvent;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sightline.model.EventRef;
import sightline.timeline.Svg;
import sightline.timeline.Timelines;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.view.Viewport;
import sightline.util.TimeRange;

class NavigationTest extends TimelineTestBase {
    private Viewport whole;

    @BeforeEach
    void openSteps() {
        openTimeline(Timelines.createSteps());
        whole = getView();
    }

    @Test
    void keysZoomAtPointerAndPan() {
        double x = getFrame().getX(1000 * US);
        moveTo(getPointAt(1000 * US));
        pressKeys(KeyCode.W);
        Viewport zoomed = getView();
        assertThat(zoomed.spanNs()).isLessThan(whole.spanNs() * 0.7);
        assertThat(zoomed.getTimeAt(getFrame().getPositionAt(Math.round(x))))
                .isCloseTo(whole.getTimeAt(getFrame().getPositionAt(Math.round(x))), within(1L));

        pressKeys(KeyCode.D);
        long later = getView().originNs();
        assertThat(later).isGreaterThan(zoomed.originNs());
        pressKeys(KeyCode.A);
        assertThat(getView().originNs()).isLessThan(later);
        assertThat(getView().spanNs()).isEqualTo(zoomed.spanNs());
        pressKeys(KeyCode.S);
        assertThat(getView().spanNs()).isGreaterThan(zoomed.spanNs());
        pressKeys(KeyCode.DIGIT0);
        assertThat(getView()).isEqualTo(whole);
    }

    @Test
    void heldKeyZoomsToNanoseconds() {
        Point2D pointer = getPointAt(1500 * US);
        long time =
                whole.getTimeAt(getFrame().getPositionAt(Math.round(getFrame().getX(1500 * US))));
        TimelinePane pane = lookup(".timeline").query();
        moveTo(pointer).press(KeyCode.W);
        waitUntil(() -> pane.viewportProperty().get().spanNs() == Viewport.MIN_SPAN_NS);
        release(KeyCode.W);
        assertThat(getPointAt(time).getX())
                .isCloseTo(
                        pointer.getX(),
                        within(getFrame().geometry().getPlotRect().getWidth()
                                / getView().spanNs()));
    }

    @Test
    void wheelZoomsWithControlAndPansWithShift() {
        double x = getFrame().getX(2000 * US);
        moveTo(getPointAt(2000 * US)).press(KeyCode.CONTROL);
        scrollWheel(4);
        release(KeyCode.CONTROL);
        Viewport zoomed = getView();
        assertThat(zoomed.spanNs()).isLessThan(whole.spanNs());
        assertThat(getFrame().getX(2000 * US)).isCloseTo(x, within(0.1));

        press(KeyCode.SHIFT);
        scrollWheel(-1);
        release(KeyCode.SHIFT);
        assertThat(getView().originNs()).isGreaterThan(zoomed.originNs());
        assertThat(getView().spanNs()).isEqualTo(zoomed.spanNs());
    }

    /** The robot cannot generate gestures, so the zoom event is fired directly. */
    @Test
    void pinchZoomsAtGestureCenter() {
        Node plot = lookup(PLOT).query();
        double x = getFrame().getX(2000 * US);
        interact(() -> {
            Point2D point = plot.localToScene(x, 60);
            Event.fireEvent(
                    plot,
                    new ZoomEvent(
                            ZoomEvent.ZOOM,
                            point.getX(),
                            point.getY(),
                            0,
                            0,
                            false,
                            false,
                            false,
                            false,
                            false,
                            false,
                            4,
                            4,
                            new PickResult(plot, point.getX(), point.getY())));
        });
        assertThat(getView().spanNs()).isEqualTo(whole.spanNs() / 4);
        assertThat(getFrame().getX(2000 * US)).isCloseTo(x, within(0.01));
    }

    @Test
    void horizontalSwipePans() {
        pressKeys(KeyCode.W);
        Viewport before = getView();
        Node plot = lookup(PLOT).query();
        interact(() -> Event.fireEvent(
                plot,
                new ScrollEvent(
                        ScrollEvent.SCROLL,
                        0,
                        0,
                        0,
                        0,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        -20,
                        2,
                        -20,
                        2,
                        ScrollEvent.HorizontalTextScrollUnits.NONE,
                        0,
                        ScrollEvent.VerticalTextScrollUnits.NONE,
                        0,
                        2,
                        null)));
        assertThat(getView().originNs()).isGreaterThan(before.originNs());
        assertThat(getView().spanNs()).isEqualTo(before.spanNs());
    }

    @Test
    void fitSelectionAndHistoryNavigationWork() {
        clickAt(getPointAt(findEvent("saxpy", 1)));
        pressKeys(KeyCode.F);
        assertThat(getView().getRange()).isEqualTo(new TimeRange(1380 * US, 1620 * US));

        pressKeys(KeyCode.ALT, KeyCode.LEFT);
        assertThat(getView()).isEqualTo(whole);
        pressKeys(KeyCode.ALT, KeyCode.RIGHT);
        assertThat(getView().getRange()).isEqualTo(new TimeRange(1380 * US, 1620 * US));
    }

    @Test
    void middleButtonDragPans() {
        clickAt(getPointAt(findEvent("saxpy", 1)));
        pressKeys(KeyCode.F);
        dragBetween(getPointAt(1500 * US), getPointAt(1400 * US), MouseButton.MIDDLE);
        assertThat(getView().originNs()).isCloseTo(1480 * US, within(2 * getNsPerPixel()));
        assertThat(getModel().scopeProperty().get().isUnrestricted()).isTrue();
    }

    @Test
    void minimapSelectsAndMovesViewRange() {
        dragBetween(getMinimapPoint(0.2), getMinimapPoint(0.4), MouseButton.PRIMARY);
        assertThat(whole.getPositionOf(getView().getRange().fromNs())).isCloseTo(0.2, within(0.005));
        assertThat(whole.getPositionOf(getView().getRange().toNs())).isCloseTo(0.4, within(0.005));

        dragBetween(getMinimapPoint(0.3), getMinimapPoint(0.8), MouseButton.PRIMARY);
        assertThat(whole.getPositionOf(getView().getRange().fromNs())).isCloseTo(0.7, within(0.005));
        assertThat(whole.getPositionOf(getView().getRange().toNs())).isCloseTo(0.9, within(0.005));
    }

    private Point2D getMinimapPoint(double position) {
        OverviewStrip strip = lookup("#timeline-overview").query();
        return callOnFxThread(() -> strip.localToScreen(position * strip.getWidth(), 15));
    }

    @Test
    void viewIsExportedAsPngAndSvg() throws IOException {
        Path png = directory.resolve("view.png");
        picker.setResult(png);
        pressKeys(KeyCode.SHORTCUT, KeyCode.S);
        EventRef kernel = findEvent("saxpy", 1);
        PixelRect box = getFrame().getRect(kernel).orElseThrow();
        assertThat(ImageIO.read(png.toFile()).getRGB(box.left() + 1, box.top() + 1) & 0xFFFFFF)
                .isEqualTo(Palette.LIGHT.getColor(kernel.getDescriptor()));

        Path svg = directory.resolve("view.svg");
        picker.setResult(svg);
        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.S);
        assertThat(Svg.parseFile(svg).getTexts()).containsAll(getRowTitles()).contains("saxpy");
    }
}
