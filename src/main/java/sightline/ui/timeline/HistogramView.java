package sightline.ui.timeline;

import javafx.scene.control.Tooltip;
import javafx.scene.layout.StackPane;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.draw.Surface;
import sightline.ui.widget.PixelView;
import sightline.util.LogHistogram;
import sightline.util.Units;

/** Shows a histogram of durations with a marker at one of them. */
final class HistogramView extends StackPane {
    private static final double HEIGHT = 72;

    private final LogHistogram histogram;
    private final long marked;
    private final int color;
    private final Palette palette;
    private final PixelView pixels = new PixelView(this::paintHistogram);

    HistogramView(LogHistogram histogram, long marked, int color, Palette palette) {
        this.histogram = histogram;
        this.marked = marked;
        this.color = color;
        this.palette = palette;
        setId("histogram");
        setMinSize(0, HEIGHT);
        setPrefSize(0, HEIGHT);
        getChildren().add(pixels);
        Tooltip tooltip = new Tooltip();
        Tooltip.install(this, tooltip);
        setOnMouseMoved(event -> {
            int bin =
                    Math.min(histogram.getBinCount() - 1, (int) (event.getX() / getWidth() * histogram.getBinCount()));
            tooltip.setText(Units.formatCount(histogram.getCount(bin), "event") + " from "
                    + Units.formatDuration(histogram.getBinStart(bin)) + " to "
                    + Units.formatDuration(histogram.getBinStart(bin + 1)));
        });
    }

    private void paintHistogram(Surface surface) {
        Geometry geometry = pixels.getGeometry(0);
        PixelRect whole = geometry.getBounds();
        PixelRect bars = whole.withY(geometry.toPixels(7), whole.bottom() - geometry.toPixels(16));
        surface.fillRect(whole, palette.getBackground());
        for (int bin = 0; bin < histogram.getBinCount(); bin++) {
            int left = bin * bars.getWidth() / histogram.getBinCount();
            int right = (bin + 1) * bars.getWidth() / histogram.getBinCount() - 1;
            int height = (int) Math.ceil((double) bars.getHeight() * histogram.getCount(bin) / histogram.getMaxCount());
            surface.fillRect(left, bars.bottom() - height, right - left, height, color);
        }
        surface.fillRect(0, bars.bottom(), bars.getWidth(), 1, palette.getBorderColor());
        int x = (2 * histogram.getBinIndex(marked) + 1) * bars.getWidth() / (2 * histogram.getBinCount());
        surface.fillRect(x, bars.top(), 1, bars.getHeight(), palette.getForeground());
        surface.drawTriangle(x, bars.top() - 1, geometry.toPixels(5), 0, 1, palette.getForeground());
        int y = whole.bottom() - geometry.toPixels(7);
        String high = Units.formatDuration((double) histogram.getHigh());
        int highX = whole.right() - surface.getFontMetrics().measureWidth(high, false);
        surface.drawText(new Surface.Text(
                Units.formatDuration((double) histogram.getLow()), 0, y, palette.getMutedForeground(), false));
        surface.drawText(new Surface.Text(high, highX, y, palette.getMutedForeground(), false));
    }
}
