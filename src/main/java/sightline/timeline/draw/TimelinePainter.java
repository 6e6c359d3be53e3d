package sightline.timeline.draw;

import java.util.List;
import java.util.Optional;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.rows.RowTree;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.view.Ticks;
import sightline.util.TimeRange;
import sightline.util.Units;

/** Paints a complete frame of the timeline, for the GUI and for export. */
public final class TimelinePainter {
    private static final int INDENT = 12;
    private static final int NAME_HEIGHT = 21;
    private static final int TICK_DISTANCE = 110;

    private final FrameLayout frame;
    private final Geometry geometry;
    private final Surface surface;
    private final Palette palette;
    private final Overlays overlays;

    public TimelinePainter(FrameLayout frame, Surface surface, Palette palette, Overlays overlays) {
        this.frame = frame;
        this.surface = surface;
        this.palette = palette;
        this.overlays = overlays;
        geometry = frame.geometry();
    }

    /** Returns the width of a bin in pixels. Above 1, a higher quality can show more detail. */
    public int paintFrame(ShadeCache shades, RenderQuality quality) {
        int binWidth = quality.computeBinWidth(frame);
        List<RowBounds> rows = frame.getVisibleRows();
        Ticks ticks = Ticks.computeTicks(
                frame.view(), (double) geometry.getPlotRect().getWidth() / geometry.toPixels(TICK_DISTANCE));
        surface.setClip(geometry.getBounds());
        surface.fillRect(geometry.getBounds().withX(0, geometry.headerWidth()), palette.getPanelColor());
        surface.fillRect(geometry.getPlotRect(), palette.getBackground());
        surface.fillRect(geometry.getRulerRect(), palette.getPanelColor());
        for (int tick = 0; tick < ticks.count(); tick++) {
            surface.fillRect(
                    frame.getTimeRect(geometry.getPlotRect(), ticks.getTimeNs(tick), ticks.getTimeNs(tick)),
                    palette.getGridColor());
        }
        RowPainter content = new RowPainter(frame, surface, palette, shades, overlays, binWidth);
        for (RowBounds row : rows) {
            paintHeader(row);
            content.paintRow(row);
        }
        frame.findStickyHeader().ifPresent(row -> {
            surface.setClip(frame.getScrollingRect());
            surface.coverRect(frame.getRect(row), palette.getPanelColor());
            paintHeader(row);
        });
        paintBorders();
        StepRulerPainter.paintSteps(
                frame,
                surface,
                palette,
                overlays.steps(),
                overlays.scope().steps().range());
        paintRuler(ticks, paintScope());
        new LinkPainter(frame, surface, palette).paintLinks(overlays);
        return binWidth;
    }

    /** Returns the width that is available for a row's title and detail together. */
    public static int getNameWidth(Geometry geometry, RowBounds row) {
        return geometry.headerWidth() - geometry.toPixels(14 + INDENT * (row.depth() + 1));
    }

    private void paintHeader(RowBounds row) {
        PixelRect area = frame.getRect(row);
        boolean isProcess = row.row().getKind() == TimelineRow.Kind.PROCESS;
        surface.setClip(frame.getContainerRect(row));
        if (row.row().isGroup() && row.strips().isEmpty()) {
            surface.fillRect(area, isProcess ? palette.getGridColor() : palette.getPanelColor());
        }
        surface.fillRect(
                area.withY(area.top(), area.top() + 1),
                row.depth() == 0 ? palette.getBorderColor() : palette.getGridColor());

        int x = geometry.toPixels(6 + INDENT * row.depth());
        int y = getNameCenterY(row, area);
        if (RowTree.canExpand(row.row()) && !(row.pinned() && row.row().isGroup())) {
            int size = geometry.toPixels(4);
            if (row.expanded()) {
                surface.drawTriangle(x + size, y + size / 2 - 1, size, 0, 1, palette.getMutedForeground());
            } else {
                surface.drawTriangle(x + size + size / 2, y - 1, size, 1, 0, palette.getMutedForeground());
            }
        }
        x += geometry.toPixels(INDENT + 1);
        boolean isMuted = row.row().getKind() == TimelineRow.Kind.AUXILIARY
                || !row.row()
                        .getProcess()
                        .map(overlays.scope()::includesProcess)
                        .orElse(true);
        FontMetrics fontMetrics = surface.getFontMetrics();
        int right = x + getNameWidth(geometry, row);
        String title = fontMetrics.truncateToWidth(row.title(), right - x, isProcess);
        surface.drawText(new Surface.Text(
                title, x, y, isMuted ? palette.getMutedForeground() : palette.getForeground(), isProcess));
        int availableWidth = right - x - fontMetrics.measureWidth(title, isProcess) - geometry.toPixels(8);
        String detail = fontMetrics.truncateToWidth(row.detail(), availableWidth, false);
        surface.drawText(new Surface.Text(
                detail, right - fontMetrics.measureWidth(detail, false), y, palette.getMutedForeground(), false));
    }

    /** Keeps the name of a row with several lanes on screen while any of its lanes is. */
    private int getNameCenterY(RowBounds row, PixelRect area) {
        if (row.row().isGroup() || row.pinned() || row.strips().isEmpty()) {
            return area.top() + (row.row().isGroup() ? area.getHeight() : geometry.toPixels(NAME_HEIGHT)) / 2 + 1;
        }
        int height = geometry.toPixels(NAME_HEIGHT);
        return Math.min(Math.max(area.top(), frame.getRectBelowHeader().top()), area.bottom() - height)
                + height / 2
                + 1;
    }

    private void paintBorders() {
        surface.setClip(geometry.getBounds());
        int header = geometry.headerWidth();
        int end = frame.getScrollingRect().top() + frame.layout().getScrollingHeight() - frame.scroll();
        surface.fillRect(header - 1, 0, 1, geometry.height(), palette.getBorderColor());
        surface.fillRect(0, geometry.getRowsRect().top(), geometry.width(), 1, palette.getBorderColor());
        surface.fillRect(0, end, geometry.width(), 1, palette.getGridColor());
        if (!frame.getPinnedRect().isEmpty()) {
            surface.fillRect(
                    0,
                    frame.getPinnedRect().bottom() - 1,
                    geometry.width(),
                    geometry.toPixels(2),
                    palette.getMutedForeground());
        }
    }

    /** Paints the scope's time range and its duration. Returns the part of the ruler that the duration covers. */
    private Optional<PixelRect> paintScope() {
        if (overlays.scope().timeRange().isUnbounded()) {
            return Optional.empty();
        }
        TimeRange time = overlays.scope().timeRange().intersect(frame.timeline().getBounds());
        PixelRect column = geometry.getPlotRect().withY(0, geometry.height());
        PixelRect band = frame.getTimeRect(column, time.fromNs(), time.toNs());
        PixelRect visible = band.intersect(geometry.getRulerRect());
        if (visible.isEmpty()) {
            return Optional.empty();
        }
        surface.setClip(column);
        surface.tintRect(band.intersect(column), palette.getAccentColor(), 0.1);
        surface.fillRect(band.withX(band.left(), band.left() + geometry.toPixels(1)), palette.getAccentColor());
        surface.fillRect(band.withX(band.right() - geometry.toPixels(1), band.right()), palette.getAccentColor());
        surface.fillRect(
                visible.withY(visible.bottom() - geometry.toPixels(2), visible.bottom()), palette.getAccentColor());
        String length = Units.formatDuration((double) time.getLengthNs());
        int width = surface.getFontMetrics().measureWidth(length, true) + geometry.toPixels(14);
        int left = Math.min((visible.left() + visible.right() - width) / 2, column.right() - width);
        left = Math.max(column.left(), left);
        PixelRect label =
                new PixelRect(left, geometry.toPixels(4), left + width, visible.bottom() - geometry.toPixels(4));
        surface.coverRect(label, palette.getAccentColor());
        surface.drawText(new Surface.Text(
                length, left + geometry.toPixels(7), label.getMiddleY(), palette.getBackground(), true));
        return Optional.of(label);
    }

    private void paintRuler(Ticks ticks, Optional<PixelRect> reservedRect) {
        PixelRect whole = geometry.getRulerRect();
        PixelRect ruler = overlays.steps().isEmpty()
                ? whole
                : whole.withY(0, whole.bottom() - geometry.toPixels(StepRulerPainter.BAND_HEIGHT));
        surface.setClip(whole.withY(0, ruler.bottom() + 1));
        int nextFreeX = ruler.left();
        for (int tick = 0; tick < ticks.count(); tick++) {
            int x = (int) Math.round(frame.getX(ticks.getTimeNs(tick)));
            String text = ticks.formatLabel(tick);
            PixelRect label = ruler.withX(
                    x, x + geometry.toPixels(8) + surface.getFontMetrics().measureWidth(text, false));
            if (x >= nextFreeX
                    && reservedRect
                            .filter(area -> !area.intersect(label).isEmpty())
                            .isEmpty()) {
                surface.fillRect(x, ruler.getHeight() / 3, 1, ruler.getHeight(), palette.getBorderColor());
                if (label.right() <= ruler.right()) {
                    int foreground = text.startsWith("+") ? palette.getMutedForeground() : palette.getForeground();
                    surface.drawText(new Surface.Text(
                            text, x + geometry.toPixels(5), ruler.getMiddleY() + 1, foreground, false));
                }
                nextFreeX = label.right();
            }
        }
    }
}
