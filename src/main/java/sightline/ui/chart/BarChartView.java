package sightline.ui.chart;

import java.util.OptionalInt;
import java.util.function.IntConsumer;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.beans.value.ObservableValue;
import javafx.scene.Cursor;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.StackPane;
import sightline.chart.BarChart;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.PixelSurface;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;

/** Shows a {@link BarChart} at its full height, and reports clicks on its bars. */
public final class BarChartView extends StackPane {
    private final BarChart chart;
    private final ObservableValue<Boolean> dark;
    private final ObservableValue<OptionalInt> selectedBar;
    private final PixelView pixels = Widgets.withStyle(new PixelView(this::paintChart), "bar-chart");
    private final InvalidationListener repaint = _ -> pixels.requestRepaint();

    public BarChartView(
            BarChart chart,
            ObservableValue<Boolean> dark,
            ObservableValue<OptionalInt> selectedBar,
            IntConsumer onClick) {
        this.chart = chart;
        this.dark = dark;
        this.selectedBar = selectedBar;
        dark.addListener(new WeakInvalidationListener(repaint));
        selectedBar.addListener(repaint);
        pixels.setOnMouseClicked(click -> findBar(click).ifPresent(onClick));
        pixels.setOnMouseMoved(move -> setCursor(findBar(move).isPresent() ? Cursor.HAND : null));
        pixels.widthProperty()
                .addListener(_ -> setPrefHeight(
                        chart.computeHeight(pixels.getGeometry(0), pixels.getFontMetrics()) / pixels.getRenderScale()));
        setPrefWidth(0);
        getChildren().add(pixels);
    }

    private OptionalInt findBar(MouseEvent event) {
        return chart.findBar(pixels.getGeometry(0), event.getY() * pixels.getRenderScale());
    }

    private void paintChart(PixelSurface surface) {
        chart.paintChart(surface, pixels.getGeometry(0), Palette.forTheme(dark.getValue()), selectedBar.getValue());
    }
}
