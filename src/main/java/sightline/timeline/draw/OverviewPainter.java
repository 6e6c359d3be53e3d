package sightline.timeline.draw;

import sightline.model.EventCategory;
import sightline.timeline.Timeline;
import sightline.timeline.color.Palette;
import sightline.timeline.rows.ActivityOverview;
import sightline.timeline.view.Viewport;
import sightline.util.TimeRange;

/** Paints the activity of the whole run: a band for the hosts, one for the GPUs, and the search matches below. */
public final class OverviewPainter {
    private OverviewPainter() {}

    public static void paintOverview(
            Timeline timeline, Geometry geometry, Surface surface, Palette palette, Overlays overlays) {
        PixelRect whole = geometry.getBounds();
        surface.setClip(whole);
        surface.fillRect(whole, palette.getBackground());
        ActivityOverview activity = timeline.getActivity();
        int margin = geometry.toPixels(3);
        int height = (whole.getHeight() - margin) / Math.max(1, activity.getBandCount());
        for (int band = 0; band < activity.getBandCount(); band++) {
            paintBand(activity, band, whole.withY(margin + band * height, (band + 1) * height), surface, palette);
        }
        Viewport all = Viewport.fromRange(timeline.getBounds());
        overlays.matches().ifPresent(matches -> {
            for (int x = 0; x < whole.getWidth(); x++) {
                int from = x * ActivityOverview.BIN_COUNT / whole.getWidth();
                if (matches.hasMatchInBins(
                        from, Math.max(from + 1, (x + 1) * ActivityOverview.BIN_COUNT / whole.getWidth()))) {
                    surface.fillRect(x, whole.bottom() - margin, geometry.toPixels(2), margin, palette.getForeground());
                }
            }
        });
        if (!overlays.scope().timeRange().isUnbounded()) {
            TimeRange scope = overlays.scope().timeRange().intersect(timeline.getBounds());
            int left = (int) (all.getPositionOf(scope.fromNs()) * whole.getWidth());
            int right = (int) (all.getPositionOf(scope.toNs()) * whole.getWidth());
            surface.fillRect(left, 0, Math.max(margin, right - left), margin, palette.getAccentColor());
        }
    }

    private static void paintBand(
            ActivityOverview activity, int band, PixelRect area, Surface surface, Palette palette) {
        for (int x = 0; x < area.getWidth(); x++) {
            int from = x * ActivityOverview.BIN_COUNT / area.getWidth();
            int to = Math.max(from + 1, (x + 1) * ActivityOverview.BIN_COUNT / area.getWidth());
            double below = 0;
            int y = area.bottom();
            for (EventCategory category : EventCategory.values()) {
                below += activity.getBusyFraction(band, category, from, to);
                int top = area.bottom() - (int) Math.ceil(Math.min(1, below) * area.getHeight());
                surface.fillRect(x, top, 1, y - top, palette.getColor(category));
                y = top;
            }
        }
    }
}
