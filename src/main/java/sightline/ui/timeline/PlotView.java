package sightline.ui.timeline;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.geometry.Point2D;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.shape.Rectangle;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import sightline.model.EventRef;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.draw.PixelSurface;
import sightline.timeline.draw.RenderQuality;
import sightline.timeline.draw.TimelinePainter;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.rows.RowTree;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.select.EventDetails;
import sightline.timeline.view.Ticks;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;

/** The ruler, the rows and their headers, with the tooltip. */
final class PlotView extends Pane {
    private static final double TOOLTIP_OFFSET_PX = 14;

    /** A viewport that is unchanged for this long is repainted at full quality. */
    private static final Duration FULL_QUALITY_DELAY = Duration.millis(150);

    private final TimelineState state;
    private final PixelView pixels = new PixelView(this::paintFrame);
    private final Rectangle hoverOutline = new Rectangle();
    private final HoverCard card = new HoverCard();
    private final HBox rowButtons;
    private final TextField filter = new TextField();
    private final PauseTransition qualityTimer = new PauseTransition(FULL_QUALITY_DELAY);
    private Optional<FrameLayout> painted = Optional.empty();
    private Optional<Point2D> pointer = Optional.empty();
    private Optional<TimelineRow> hoveredRow = Optional.empty();

    PlotView(TimelineState state) {
        this.state = state;
        setId("timeline-plot");
        setFocusTraversable(true);
        setAccessibleText("Timeline");
        setMinSize(0, 0);
        hoverOutline.setFill(null);
        hoverOutline.setMouseTransparent(true);
        filter.setId("row-filter");
        filter.setPromptText("Filter rows");
        filter.textProperty().bindBidirectional(state.filterProperty());
        filter.setOnAction(_ -> requestFocus());
        filter.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                filter.clear();
                requestFocus();
                event.consume();
            }
        });
        rowButtons = Widgets.withStyle(
                new HBox(
                        createRowButton("pin-row", Feather.MAP_PIN, "Pin to the top, or unpin", RowTree::togglePinned),
                        createRowButton("hide-row", Feather.EYE_OFF, "Hide this row", RowTree::hideRow)),
                "row-buttons");
        getChildren().addAll(pixels, hoverOutline, rowButtons, filter, card);
        getChildren().forEach(child -> child.setManaged(false));
        qualityTimer.setOnFinished(_ -> pixels.requestRepaint());
        state.setGeometrySupplier(() -> pixels.getGeometry(Geometry.HEADER_WIDTH));
        state.addChangeListener(() -> {
            pixels.requestRepaint();
            requestLayout();
        });
    }

    private Button createRowButton(String id, Feather icon, String purpose, BiConsumer<RowTree, TimelineRow> change) {
        Button button = Widgets.createIconButton(
                icon, purpose, () -> hoveredRow.ifPresent(row -> state.updateTree(tree -> change.accept(tree, row))));
        button.setFocusTraversable(false);
        return Widgets.withId(id, button);
    }

    private void paintFrame(PixelSurface surface) {
        FrameLayout frame = state.computeFrame();
        boolean moving = painted.filter(last -> !last.view().equals(frame.view()) || last.scroll() != frame.scroll())
                        .isPresent()
                || state.isDragging();
        painted = Optional.of(frame);
        RenderQuality quality = moving ? RenderQuality.INTERACTIVE : RenderQuality.FULL;

        int binWidth = new TimelinePainter(frame, surface, state.getPalette(), state.getOverlays())
                .paintFrame(state.getShades(), quality);
        if (moving && binWidth > 1) {
            qualityTimer.playFromStart();
        }
    }

    PixelView getPixelView() {
        return pixels;
    }

    void focusFilter() {
        filter.requestFocus();
    }

    /** {@code point} is in device pixels. It is empty while the pointer is outside the plot, or is dragging. */
    void setPointer(Optional<Point2D> point) {
        pointer = point;
        requestLayout();
    }

    /** Returns the center of keyboard zooming: the pointer, or else the selection, or else the middle. */
    double getZoomPosition() {
        FrameLayout frame = state.computeFrame();
        DoublePredicate inView = position -> position >= 0 && position <= 1;
        return pointer.map(point -> frame.getPositionAt(point.getX()))
                .filter(inView::test)
                .or(() -> state.getModel()
                        .selectionProperty()
                        .get()
                        .map(EventRef::getTimeRange)
                        .map(timeNs -> frame.view().getPositionOf(timeNs.fromNs() + timeNs.getLengthNs() / 2)))
                .filter(inView::test)
                .orElse(0.5);
    }

    @Override
    protected void layoutChildren() {
        pixels.resizeRelocate(0, 0, getWidth(), getHeight());
        filter.resizeRelocate(0, 0, Geometry.HEADER_WIDTH - 1, Geometry.RULER_HEIGHT);
        Stream.of(hoverOutline, card, rowButtons).forEach(node -> node.setVisible(false));
        pointer.ifPresent(point -> {
            FrameLayout frame = state.computeFrame();
            if (point.getX() < frame.geometry().headerWidth()) {
                frame.findRowAt(point.getY()).ifPresent(row -> showRowButtons(frame, row));
            } else if (frame.geometry().getRulerRect().containsPoint(point.getX(), point.getY())) {
                showTimeTooltip(frame, point);
            } else {
                showEventTooltip(frame, point);
            }
            if (card.isVisible()) {
                card.autosize();
                card.relocate(
                        positionTooltip(point.getX() / pixels.getRenderScale(), card.getWidth(), getWidth()),
                        positionTooltip(point.getY() / pixels.getRenderScale(), card.getHeight(), getHeight()));
            }
        });
    }

    private void showRowButtons(FrameLayout frame, RowBounds row) {
        hoveredRow = Optional.of(row.row());
        PixelRect area = frame.getRect(row).intersect(frame.getContainerRect(row));
        double height = Math.min(Geometry.RULER_HEIGHT - 4, area.getHeight() / pixels.getRenderScale()) - 1;
        double width = rowButtons.prefWidth(-1);
        rowButtons.resizeRelocate(
                Geometry.HEADER_WIDTH - 1 - width, area.top() / pixels.getRenderScale() + 1, width, height);
        rowButtons.setVisible(true);
        String name = (row.title() + "  " + row.detail()).strip();
        if (!pixels.getFontMetrics().fitsWidth(name, TimelinePainter.getNameWidth(frame.geometry(), row))) {
            card.showProperties(name, List.of());
        }
    }

    private void showTimeTooltip(FrameLayout frame, Point2D point) {
        long timeNs = frame.view().getTimeAt(frame.getPositionAt(point.getX()));
        showOutline(frame.getTimeRect(frame.geometry().getPlotRect(), timeNs, timeNs), 0);
        card.showProperties(Ticks.formatExactTime(timeNs), List.of());
    }

    /** With a {@code margin} of 0, a rectangle of one pixel becomes a line. */
    private void showOutline(PixelRect area, double margin) {
        double scale = pixels.getRenderScale();
        hoverOutline.setX(area.left() / scale + 0.5 - margin);
        hoverOutline.setY(area.top() / scale + 0.5 - margin);
        hoverOutline.setWidth(Math.max(0, area.getWidth() / scale - 1) + 2 * margin);
        hoverOutline.setHeight(area.getHeight() / scale - 1 + 2 * margin);
        hoverOutline.setStroke(PixelView.toFxColor(state.getPalette().getMutedForeground()));
        hoverOutline.setVisible(true);
    }

    private void showEventTooltip(FrameLayout frame, Point2D point) {
        frame.findHitAt(point.getX(), point.getY()).ifPresent(hit -> {
            showOutline(hit.area().intersect(frame.geometry().getPlotRect()), 1);
            card.showProperties(hit.event().getDescriptor().getShortName(), EventDetails.describeBriefly(hit.event()));
        });
        frame.findRowAt(point.getY())
                .ifPresent(row -> row.row().findCounter().ifPresent(counter -> {
                    long level = counter.getPeak(frame.getTimeRangeAt(point.getX()));
                    card.showProperties(
                            row.row().getPath(),
                            List.of(new EventDetails.Property("Here", counter.formatLevel(level))));
                }));
    }

    /** Places the tooltip after the pointer if it fits, and otherwise before it. */
    private double positionTooltip(double pointerAt, double size, double availableWidth) {
        boolean fits = pointerAt + TOOLTIP_OFFSET_PX + size <= availableWidth;
        return snapPositionX(fits ? pointerAt + TOOLTIP_OFFSET_PX : Math.max(0, pointerAt - TOOLTIP_OFFSET_PX - size));
    }
}
