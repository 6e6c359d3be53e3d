package sightline.timeline.draw;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import sightline.model.EventTable;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.lanes.CounterTrack;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LaneSource;
import sightline.timeline.lanes.TimeBins;
import sightline.timeline.rows.RowBounds;
import sightline.timeline.select.Captions;
import sightline.timeline.select.SearchMatches;
import sightline.util.Units;

/** Paints the content of rows: boxes for events that are wide enough, bars for the others, and counters. */
final class RowPainter {
    private static final double TINT_ALPHA = 0.26;
    private static final double MATCH_TINT_ALPHA = 0.6;
    private static final double DIMMED_ALPHA = 0.25;

    private final FrameLayout frame;
    private final Surface surface;
    private final Palette palette;
    private final ShadeCache shades;
    private final Optional<SearchMatches> matches;
    private final Optional<PathOverlay> path;
    private final TimeBins bins;
    private final Iterator<BinnedStrip> strips;
    private final BarPainter bars;
    private final BarPainter matchBars;

    RowPainter(
            FrameLayout frame,
            Surface surface,
            Palette palette,
            ShadeCache shades,
            Overlays overlays,
            int columnWidth) {
        this.frame = frame;
        this.surface = surface;
        this.palette = palette;
        this.shades = shades;
        matches = overlays.matches();
        path = overlays.path();
        int width = frame.geometry().getPlotRect().getWidth();
        bins = new TimeBins(frame.view(), Math.max(1, width / columnWidth));
        strips = BinnedStrip.binVisibleStrips(frame, bins);
        bars = new BarPainter(surface, palette, matches.isPresent() ? DIMMED_ALPHA : 1, TINT_ALPHA);
        matchBars = new BarPainter(surface, palette, 1, MATCH_TINT_ALPHA);
    }

    /** Must be called for each visible row, in order. */
    void paintRow(RowBounds row) {
        surface.setClip(frame.getContainerRect(row).intersect(frame.geometry().getPlotRect()));
        row.row().findCounter().ifPresent(counter -> paintCounter(counter, frame.getRect(row)));
        for (int strip : frame.getVisibleStrips(row).toArray()) {
            BinnedStrip binned = strips.next();
            List<Lane> matching = findMatchingLanes(row, binned.lanes());
            PixelRect area = frame.getRect(row, strip);
            boolean showsLabels = area.getHeight() >= frame.geometry().toPixels(14);
            // Text is above all pixels, so in a group row it would show through the matches.
            paintLanes(
                    binned,
                    area,
                    matches.isPresent(),
                    bars,
                    showsLabels && (matching.isEmpty() || !row.row().isGroup()),
                    matching);
            if (!matching.isEmpty()) {
                paintLanes(
                        BinnedStrip.binLanes(matching, bins),
                        area,
                        false,
                        matchBars,
                        showsLabels && !row.row().isGroup(),
                        List.of());
            }
            path.ifPresent(overlay -> overlay.paintStrip(surface, frame, palette, row.row(), binned.lanes(), area));
        }
    }

    /** In a group row, the host strip has the matches of all threads, and the GPU strip those of all streams. */
    private List<Lane> findMatchingLanes(RowBounds row, List<Lane> strip) {
        if (matches.isEmpty()) {
            return List.of();
        }
        if (!row.row().isGroup()) {
            return matches.get().getMatchesIn(strip.getFirst());
        }
        boolean onGpu = strip.getFirst().getSource().isGpuWork();
        return matches.get().getMatchesBelow(row.row()).stream()
                .filter(lane -> lane.getSource().isGpuWork() == onGpu)
                .toList();
    }

    private void paintLanes(
            BinnedStrip binned,
            PixelRect strip,
            boolean dimmed,
            BarPainter style,
            boolean showsLabels,
            List<Lane> highlightedLanes) {
        style.paintBars(binned.busyTimes(), bins, strip);
        for (int laneIndex = binned.lanes().size() - 1; laneIndex >= 0; laneIndex--) {
            Lane lane = binned.lanes().get(laneIndex);
            binned.wideEventsByLane()
                    .get(laneIndex)
                    .forEach(index -> paintBox(lane, index, strip, dimmed, showsLabels, highlightedLanes));
        }
    }

    private void paintBox(
            Lane lane, int index, PixelRect strip, boolean dimmed, boolean showsLabels, List<Lane> highlightedLanes) {
        Geometry geometry = frame.geometry();
        EventTable<?> table = lane.getSource().getEvents();
        int row = lane.getRow(index);
        int baseColor = palette.getColor(lane.getCategory(index), shades.getShadeIndex(table, row));
        int color = dimmed ? Palette.mixColors(palette.getBackground(), baseColor, DIMMED_ALPHA) : baseColor;
        PixelRect whole = frame.getTimeRect(strip, lane.getStartNs(index), lane.getEndNs(index));
        PixelRect box = whole.intersect(strip);
        surface.fillRect(box, color);
        if (box.getWidth() >= geometry.toPixels(4) && box.right() == whole.right()) {
            surface.fillRect(
                    box.withX(box.right() - 1, box.right()), Palette.mixColors(color, palette.getBackground(), 0.6));
        }
        int availableWidth = box.getWidth() - geometry.toPixels(7);
        if (showsLabels
                && availableWidth >= geometry.toPixels(16)
                && (highlightedLanes.isEmpty() || highlightedLanes.getFirst().indexOf(row) == EventTable.NONE)) {
            String text = formatCaption(lane.getSource(), row, availableWidth);
            long labelNs =
                    frame.getTimeRangeAt(box.left() + geometry.toPixels(12)).fromNs();
            boolean isOffPath = path.isPresent() && path.get().isDimmed(lane.getSource(), row, labelNs);
            int foreground = dimmed || isOffPath ? palette.getMutedForeground() : Palette.getTextColorOn(color);
            surface.drawText(
                    new Surface.Text(text, box.left() + geometry.toPixels(4), box.getMiddleY(), foreground, false));
        }
    }

    /** To fit the width, it omits the duration first, then the size, and then truncates the name. */
    private String formatCaption(LaneSource source, int row, int availableWidth) {
        EventTable<?> table = source.getEvents();
        FontMetrics fontMetrics = surface.getFontMetrics();
        String caption = Captions.formatCaption(table, row);
        if (!fontMetrics.fitsWidth(caption, availableWidth)) {
            return fontMetrics.abbreviateToWidth(
                    maxLength -> Captions.formatShortCaption(source.getProcess(), table.getDescriptor(row), maxLength),
                    availableWidth);
        }
        String timed = caption + "  ·  " + Units.formatDuration((double) table.getDurationNs(row));
        return fontMetrics.truncateToWidth(
                fontMetrics.fitsWidth(timed, availableWidth) ? timed : caption, availableWidth, false);
    }

    /**
     * Paints the mean of each bin solid and its peak as a tint, so that bursts are visible and distinct from a steady
     * level.
     */
    private void paintCounter(CounterTrack counter, PixelRect row) {
        PixelRect area = frame.geometry()
                .getPlotRect()
                .withY(
                        row.top() + frame.geometry().toPixels(3),
                        row.bottom() - frame.geometry().toPixels(1));
        int solid = Palette.mixColors(
                palette.getBackground(), palette.getMutedForeground(), matches.isPresent() ? DIMMED_ALPHA : 0.5);
        int tint = Palette.mixColors(palette.getBackground(), solid, 0.45);
        double scale = (double) area.getHeight() / counter.getPeak();
        counter.forEachBin(bins, (column, peak, mean) -> {
            if (peak > 0) {
                int x = area.left() + column * area.getWidth() / bins.getBinCount();
                int width = area.left() + (column + 1) * area.getWidth() / bins.getBinCount() - x;
                int low = (int) Math.max(1, Math.round(mean * scale));
                int high = (int) Math.round(peak * scale);
                surface.fillRect(x, area.bottom() - high, width, high - low, tint);
                surface.fillRect(x, area.bottom() - low, width, low, solid);
            }
        });
    }
}
