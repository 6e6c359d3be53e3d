package sightline.chart;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.analysis.scope.StepRange;
import sightline.analysis.time.TimeCategory;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.draw.Surface;
import sightline.timeline.view.Ticks;
import sightline.timeline.view.Viewport;
import sightline.util.TimeRange;
import sightline.util.Units;

/**
 * Draws the duration of each step as a stacked bar and, for several processes, a heat map of rank against step. Where
 * steps share a bar, it is that of the slowest.
 */
public final class StepChart {
    private static final int AXIS_WIDTH = 62;
    private static final int RIGHT_MARGIN = 10;
    private static final int LINE_HEIGHT = 20;
    private static final int SWATCH_SIZE = 10;
    private static final int MIN_BAR_WIDTH = 2;
    private static final int MAX_HEAT_ROW_HEIGHT = 16;
    private static final int DURATION_TICK_DISTANCE = 32;
    private static final int STEP_TICK_DISTANCE = 70;

    /** Few levels let an SVG document merge neighboring cells. */
    private static final double HEAT_LEVELS = 24;

    private final StepSeries series;
    private final Geometry geometry;
    private final PixelRect bars;
    private final PixelRect heatMap;
    private final int binCount;
    private final int heatRowCount;

    /** The step under a point: its times, and a line of text on it. */
    public record Hit(Optional<TimeRange> times, String description) {}

    public StepChart(StepSeries series, Geometry geometry) {
        this.series = series;
        this.geometry = geometry;
        int line = geometry.toPixels(LINE_HEIGHT);
        int left = geometry.toPixels(AXIS_WIDTH);
        PixelRect plot = new PixelRect(
                left,
                line * 3 / 2,
                Math.max(left + 1, geometry.width() - geometry.toPixels(RIGHT_MARGIN)),
                Math.max(3 * line, geometry.height() - line));
        int heatHeight = series.getProcessCount() == 1
                ? 0
                : Math.min(
                        series.getProcessCount() * geometry.toPixels(MAX_HEAT_ROW_HEIGHT),
                        (plot.getHeight() - line) / 2);
        heatMap = plot.withY(plot.bottom() - heatHeight, plot.bottom());
        bars = plot.withY(plot.top(), heatHeight == 0 ? plot.bottom() : heatMap.top() - line);
        binCount = Math.clamp(plot.getWidth() / geometry.toPixels(MIN_BAR_WIDTH), 1, series.getStepCount());
        heatRowCount = Math.min(series.getProcessCount(), heatHeight);
    }

    /** Divides {@code total} into {@code count} nearly equal parts, and returns the start of the part {@code index}. */
    private static int getPartStart(int index, int count, int total) {
        return (int) ((long) index * total / count);
    }

    private int getFirstStep(int bin) {
        return getPartStart(bin, binCount, series.getStepCount());
    }

    private PixelRect getBinRect(PixelRect area, int bin) {
        int left = getPartStart(bin, binCount, area.getWidth());
        int right = getPartStart(bin + 1, binCount, area.getWidth());
        return area.withX(
                area.left() + left, area.left() + right - (area.getWidth() / binCount >= geometry.toPixels(5) ? 1 : 0));
    }

    private int getBin(double x) {
        return Math.clamp((long) ((x - bars.left()) * binCount / bars.getWidth()), 0, binCount - 1);
    }

    /** Returns the steps between two x coordinates, in either order. */
    public StepRange getStepRange(double x, double otherX) {
        return new StepRange(
                series.getNumber(getFirstStep(getBin(Math.min(x, otherX)))),
                series.getNumber(getFirstStep(getBin(Math.max(x, otherX)) + 1) - 1));
    }

    public Hit findHit(double x, double y) {
        int bin = getBin(x);
        int step = series.findSlowestStep(getFirstStep(bin), getFirstStep(bin + 1));
        String title = "Step " + Units.formatCount(series.getNumber(step));
        if (y >= heatMap.top() && y < heatMap.bottom()) {
            int process = (int) ((y - heatMap.top()) * series.getProcessCount() / heatMap.getHeight());
            return new Hit(
                    series.findTimeRange(process, step),
                    title + ", " + series.getProcessTitle(process)
                            + series.findWorkNs(process, step).stream()
                                    .mapToObj(workNs -> ": " + Units.formatDuration(workNs) + " outside MPI")
                                    .findAny()
                                    .orElse(""));
        }
        return new Hit(
                series.findTimeRange(0, step),
                IntStream.range(0, series.getCategories().size())
                        .filter(category -> series.getPartNs(category, step) > 0)
                        .mapToObj(
                                category -> series.getCategories().get(category).getTitle() + " "
                                        + Units.formatDuration(series.getPartNs(category, step)))
                        .collect(Collectors.joining(
                                ", ", title + ": " + Units.formatDuration(series.getDurationNs(step)) + ". ", "")));
    }

    public void paintChart(Surface surface, Palette palette) {
        surface.setClip(geometry.getBounds());
        surface.fillRect(geometry.getBounds(), palette.getBackground());
        double maxNs = Math.max(1, series.getDurationNs(series.findSlowestStep(0, series.getStepCount())));
        paintLegend(surface, palette);
        paintAxes(surface, palette, maxNs);
        for (int bin = 0; bin < binCount; bin++) {
            paintBar(
                    surface,
                    palette,
                    getBinRect(bars, bin),
                    series.findSlowestStep(getFirstStep(bin), getFirstStep(bin + 1)),
                    bars.getHeight() / maxNs);
        }
        if (heatRowCount > 0) {
            paintHeatMap(surface, palette);
        }
    }

    private void paintBar(Surface surface, Palette palette, PixelRect column, int step, double pixelsPerNs) {
        double stackedNs = 0;
        int bottom = column.bottom();
        for (int category = 0; category < series.getCategories().size(); category++) {
            stackedNs += series.getPartNs(category, step);
            int top = column.bottom() - (int) Math.ceil(stackedNs * pixelsPerNs);
            surface.fillRect(
                    column.withY(top, bottom),
                    palette.getColor(series.getCategories().get(category).getEventCategory()));
            bottom = top;
        }
    }

    private void paintLegend(Surface surface, Palette palette) {
        int size = geometry.toPixels(SWATCH_SIZE);
        int y = geometry.toPixels(LINE_HEIGHT) * 2 / 3;
        String title = series.getProcessCount() == 1
                ? "Step duration"
                : "Step duration, mean of " + Units.formatCount(series.getProcessCount(), "rank");
        int x = bars.left() + drawLabel(surface, title, bars.left(), y, palette.getForeground()) + 2 * size;
        for (TimeCategory category : series.getCategories()) {
            surface.fillRect(x, y - size / 2, size, size, palette.getColor(category.getEventCategory()));
            x += 3 * size + drawLabel(surface, category.getTitle(), x + size * 3 / 2, y, palette.getMutedForeground());
        }
    }

    /** Returns the width of the text. */
    private static int drawLabel(Surface surface, String text, int x, int y, int color) {
        surface.drawText(new Surface.Text(text, x, y, color, false));
        return surface.getFontMetrics().measureWidth(text, false);
    }

    private void drawAxisLabel(Surface surface, Palette palette, String text, int y) {
        int right = bars.left() - geometry.toPixels(6);
        String label = surface.getFontMetrics().truncateToWidth(text, right, false);
        drawLabel(
                surface,
                label,
                right - surface.getFontMetrics().measureWidth(label, false),
                y,
                palette.getMutedForeground());
    }

    private void paintAxes(Surface surface, Palette palette, double maxNs) {
        Ticks durations = Ticks.computeTicks(
                new Viewport(0, 0, maxNs), (double) bars.getHeight() / geometry.toPixels(DURATION_TICK_DISTANCE));
        for (int tick = 0; tick < durations.count(); tick++) {
            int y = bars.bottom() - (int) Math.round(durations.getTimeNs(tick) * bars.getHeight() / maxNs);
            surface.fillRect(bars.withY(y, y + 1), palette.getGridColor());
            drawAxisLabel(surface, palette, durations.formatLabel(tick), y);
        }
        int y = heatMap.bottom() + geometry.toPixels(LINE_HEIGHT) / 2;
        drawAxisLabel(surface, palette, "Step", y + geometry.toPixels(2));
        Ticks numbers = Ticks.computeTicks(
                new Viewport(series.getNumber(0), 0, series.getStepCount()),
                (double) bars.getWidth() / geometry.toPixels(STEP_TICK_DISTANCE));
        for (int tick = 0; tick < numbers.count(); tick++) {
            String label = Units.formatCount(numbers.getTimeNs(tick));
            int x = bars.left()
                    + (int) ((numbers.getTimeNs(tick) - series.getNumber(0) + 0.5)
                            * bars.getWidth()
                            / series.getStepCount());
            int width = surface.getFontMetrics().measureWidth(label, false);
            surface.fillRect(x, heatMap.bottom(), 1, geometry.toPixels(3), palette.getMutedForeground());
            drawLabel(
                    surface,
                    label,
                    Math.min(x - width / 2, geometry.width() - width),
                    y + geometry.toPixels(2),
                    palette.getMutedForeground());
        }
    }

    private void paintHeatMap(Surface surface, Palette palette) {
        double minNs = series.getMinHeatNs();
        double rangeNs = Math.max(1, series.getMaxHeatNs() - minNs);
        int line = geometry.toPixels(LINE_HEIGHT);
        drawLabel(
                surface,
                "Time outside MPI, from " + Units.formatDuration(minNs) + " (faint) to "
                        + Units.formatDuration(series.getMaxHeatNs()) + " (strong)",
                heatMap.left(),
                heatMap.top() - line / 2 + 1,
                palette.getForeground());
        int nextLabelY = heatMap.top();
        for (int row = 0; row < heatRowCount; row++) {
            int process = getPartStart(row, heatRowCount, series.getProcessCount());
            int nextProcess = getPartStart(row + 1, heatRowCount, series.getProcessCount());
            PixelRect strip = heatMap.withY(
                    heatMap.top() + getPartStart(row, heatRowCount, heatMap.getHeight()),
                    heatMap.top() + getPartStart(row + 1, heatRowCount, heatMap.getHeight()));
            for (int bin = 0; bin < binCount; bin++) {
                double fraction =
                        (series.getHeatNs(process, nextProcess, getFirstStep(bin), getFirstStep(bin + 1)) - minNs)
                                / rangeNs;
                surface.fillRect(
                        getBinRect(strip, bin),
                        palette.getHeatColor(Math.round(HEAT_LEVELS * Math.clamp(fraction, 0, 1)) / HEAT_LEVELS));
            }
            if (strip.getMiddleY() >= nextLabelY) {
                drawAxisLabel(surface, palette, series.getProcessTitle(process), strip.getMiddleY());
                nextLabelY = strip.getMiddleY() + line * 2 / 3;
            }
        }
    }
}
