package sightline.chart;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import sightline.model.EventCategory;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.draw.Surface;
import sightline.util.NameAbbreviator;

/** Horizontal stacked bars on one scale, each with a label and a value, above a legend. */
public record BarChart(String title, List<Bar> bars) {
    private static final int ROW_HEIGHT = 24;
    private static final int MARGIN = 10;
    private static final int SWATCH_SIZE = 10;

    /** {@code title} is the entry in the legend, or the empty string for none. */
    public record Segment(String title, EventCategory category, double value) {}

    /** {@code marker} is a value to mark with a line, such as an ideal. */
    public record Bar(String label, List<Segment> segments, String valueText, OptionalDouble marker) {
        private double getExtent() {
            return Math.max(
                    marker.orElse(0),
                    segments.stream().mapToDouble(Segment::value).sum());
        }
    }

    private record LegendEntry(Segment segment, int x, int row) {}

    /** Returns the height that shows everything. */
    public int computeHeight(Geometry geometry, FontMetrics fontMetrics) {
        int rowCount = layOutLegend(geometry, fontMetrics).stream()
                        .mapToInt(LegendEntry::row)
                        .max()
                        .orElse(bars.size())
                + 1;
        return rowCount * geometry.toPixels(ROW_HEIGHT) + geometry.toPixels(MARGIN / 2.0);
    }

    /** Returns the index of the bar at the device pixel {@code y}. */
    public OptionalInt findBar(Geometry geometry, double y) {
        int index = (int) Math.floor(y / geometry.toPixels(ROW_HEIGHT)) - 1;
        return index >= 0 && index < bars.size() ? OptionalInt.of(index) : OptionalInt.empty();
    }

    public void paintChart(Surface surface, Geometry geometry, Palette palette, OptionalInt selectedBar) {
        FontMetrics fontMetrics = surface.getFontMetrics();
        int margin = geometry.toPixels(MARGIN);
        surface.fillRect(geometry.getBounds(), palette.getBackground());
        drawText(surface, title, getRowRect(geometry, 0), palette.getForeground(), true);
        int labelWidth = Math.min(geometry.width() / 3, measureLongest(fontMetrics, Bar::label) + margin);
        int left = margin + labelWidth + margin / 2;
        double scale = Math.max(1, geometry.width() - left - 2 * margin - measureLongest(fontMetrics, Bar::valueText))
                / Math.max(
                        Double.MIN_NORMAL,
                        bars.stream().mapToDouble(Bar::getExtent).max().orElse(0));
        NameAbbreviator labels = new NameAbbreviator(bars.stream().map(Bar::label));
        for (int index = 0; index < bars.size(); index++) {
            Bar bar = bars.get(index);
            PixelRect row = getRowRect(geometry, index + 1);
            if (selectedBar.equals(OptionalInt.of(index))) {
                surface.fillRect(
                        row.withX(0, geometry.width()),
                        Palette.mixColors(palette.getBackground(), palette.getAccentColor(), 0.18));
            }
            drawText(
                    surface,
                    fontMetrics.abbreviateToWidth(length -> labels.abbreviateName(bar.label, length), labelWidth),
                    row,
                    palette.getForeground(),
                    false);
            paintBar(surface, geometry, palette, bar, row.withX(left, geometry.width()), scale);
        }
        int size = geometry.toPixels(SWATCH_SIZE);
        for (LegendEntry entry : layOutLegend(geometry, fontMetrics)) {
            PixelRect row = getRowRect(geometry, entry.row);
            surface.fillRect(
                    entry.x, row.getMiddleY() - size / 2, size, size, palette.getColor(entry.segment.category));
            drawText(
                    surface,
                    entry.segment.title,
                    row.withX(entry.x + size * 3 / 2, row.right()),
                    palette.getMutedForeground(),
                    false);
        }
    }

    private static void paintBar(
            Surface surface, Geometry geometry, Palette palette, Bar bar, PixelRect row, double scale) {
        PixelRect area = row.withY(row.top() + geometry.toPixels(4), row.bottom() - geometry.toPixels(4));

        double stacked = 0;
        for (Segment segment : bar.segments) {
            surface.fillRect(
                    area.withX(
                            row.left() + (int) (stacked * scale),
                            row.left() + (int) Math.ceil((stacked + segment.value) * scale)),
                    palette.getColor(segment.category));
            stacked += segment.value;
        }
        bar.marker.ifPresent(value -> surface.fillRect(
                row.left() + (int) (value * scale),
                row.top() + geometry.toPixels(1),
                geometry.toPixels(2),
                row.getHeight() - geometry.toPixels(2),
                palette.getForeground()));
        drawText(
                surface,
                bar.valueText,
                row.withX(row.left() + (int) (bar.getExtent() * scale) + geometry.toPixels(6), row.right()),
                palette.getMutedForeground(),
                false);
    }

    private int measureLongest(FontMetrics fontMetrics, Function<Bar, String> text) {
        return bars.stream()
                .map(text)
                .mapToInt(line -> fontMetrics.measureWidth(line, false))
                .max()
                .orElse(0);
    }

    private static PixelRect getRowRect(Geometry geometry, int row) {
        int height = geometry.toPixels(ROW_HEIGHT);
        return new PixelRect(geometry.toPixels(MARGIN), row * height, geometry.width(), (row + 1) * height);
    }

    private static void drawText(Surface surface, String text, PixelRect area, int color, boolean bold) {
        surface.drawText(new Surface.Text(
                surface.getFontMetrics().truncateToWidth(text, area.getWidth(), bold),
                area.left(),
                area.getMiddleY(),
                color,
                bold));
    }

    private List<LegendEntry> layOutLegend(Geometry geometry, FontMetrics fontMetrics) {
        Set<String> shownTitles = bars.stream()
                .flatMap(bar -> bar.segments.stream())
                .filter(segment -> segment.value > 0 && !segment.title.isEmpty())
                .map(Segment::title)
                .collect(Collectors.toCollection(HashSet::new));
        List<LegendEntry> entries = new ArrayList<>();
        int x = geometry.toPixels(MARGIN);
        int row = bars.size() + 1;
        for (Segment segment :
                bars.stream().flatMap(bar -> bar.segments.stream()).toList()) {
            if (shownTitles.remove(segment.title)) {
                int width = geometry.toPixels(3 * SWATCH_SIZE) + fontMetrics.measureWidth(segment.title, false);
                if (x + width > geometry.width()) {
                    x = geometry.toPixels(MARGIN);
                    row++;
                }
                entries.add(new LegendEntry(segment, x, row));
                x += width;
            }
        }
        return entries;
    }
}
