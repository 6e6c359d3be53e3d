package sightline.ui.chart;

import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.chart.StepChart;
import sightline.chart.StepSeries;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.PixelSurface;
import sightline.ui.model.RunModel;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;

/** Shows a {@link StepChart} of the steps in scope. A click zooms the timeline to a step, and a drag makes steps the scope. */
public final class StepChartView extends VBox {
    private static final String HINT =
            "Click a step to zoom the timeline to it, or drag to limit the tables to some steps.";

    private final RunModel model;
    private final ObservableValue<Boolean> dark;
    private final PixelView pixels = Widgets.withId("step-chart", new PixelView(this::paintChart));
    private final Region dragged = Widgets.withStyle(new Region(), "chart-selection");
    private final Label reading =
            Widgets.withId("step-reading", Widgets.createLabel(HINT, "muted", "small", "chart-reading"));
    private final InvalidationListener repaint = _ -> pixels.requestRepaint();
    private Optional<StepSeries> series = Optional.empty();
    private double pressX;

    public StepChartView(RunModel model, ObservableValue<Boolean> dark) {
        this.model = model;
        this.dark = dark;
        // The theme outlives this tab, so a strong listener would retain the run.
        dark.addListener(new WeakInvalidationListener(repaint));
        dragged.setManaged(false);
        dragged.setMouseTransparent(true);
        dragged.setVisible(false);
        pixels.setOnMouseMoved(move ->
                reading.setText(findHit(move).map(StepChart.Hit::description).orElse(HINT)));
        pixels.setOnMouseExited(_ -> reading.setText(HINT));
        pixels.setOnMousePressed(press -> pressX = press.getX());
        pixels.setOnMouseDragged(this::onDrag);
        pixels.setOnMouseReleased(this::onRelease);
        setMinSize(0, 0);
        getChildren().addAll(Widgets.fillParent(pixels), reading, dragged);
    }

    /** Computes the chart for the current scope in the background. */
    public void refresh() {
        Scope scope = model.scopeProperty().get();
        Widgets.setStale(this, true);
        // The table beside the chart shows the error.
        model.getTaskRunner()
                .startTask(
                        this,
                        progress -> StepSeries.computeSeries(model.getCache(), scope, progress),
                        this::showSeries,
                        _ -> showSeries(Optional.empty()));
    }

    private void showSeries(Optional<StepSeries> result) {
        series = result;
        Widgets.setStale(this, false);
        pixels.requestRepaint();
    }

    private Optional<StepChart> createChart() {
        return series.map(data -> new StepChart(data, pixels.getGeometry(0)));
    }

    private void paintChart(PixelSurface surface) {
        Palette palette = Palette.forTheme(dark.getValue());
        createChart()
                .ifPresentOrElse(
                        chart -> chart.paintChart(surface, palette),
                        () -> surface.fillRect(pixels.getGeometry(0).getBounds(), palette.getBackground()));
    }

    private Optional<StepChart.Hit> findHit(MouseEvent event) {
        return createChart()
                .map(chart ->
                        chart.findHit(event.getX() * pixels.getRenderScale(), event.getY() * pixels.getRenderScale()));
    }

    private Optional<StepRange> findDraggedSteps(MouseEvent event) {
        return createChart()
                .map(chart ->
                        chart.getStepRange(pressX * pixels.getRenderScale(), event.getX() * pixels.getRenderScale()));
    }

    private void onDrag(MouseEvent drag) {
        double x = Math.clamp(drag.getX(), 0, pixels.getWidth());
        dragged.setVisible(!drag.isStillSincePress());
        dragged.resizeRelocate(Math.min(pressX, x), 0, Math.abs(x - pressX), pixels.getHeight());
        findDraggedSteps(drag).ifPresent(range -> reading.setText("Steps " + range.formatRange()));
    }

    private void onRelease(MouseEvent release) {
        if (dragged.isVisible()) {
            dragged.setVisible(false);
            findDraggedSteps(release)
                    .ifPresent(range -> model.scopeProperty()
                            .set(model.scopeProperty().get().withStepRange(range)));
        } else {
            findHit(release).flatMap(StepChart.Hit::times).ifPresent(model.getTimeRequests()::emit);
        }
    }
}
