package sightline.timeline.draw;

import java.util.Arrays;
import java.util.function.ToIntFunction;
import sightline.model.EventCategory;
import sightline.timeline.color.Palette;
import sightline.timeline.lanes.BusyTimeBins;
import sightline.timeline.lanes.TimeBins;

/** Paints {@link BusyTimeBins} as bars whose height is the busy fraction. */
final class BarPainter {
    private static final EventCategory[] CATEGORIES = EventCategory.values();

    /** A bin is isolated if at most one other bin within this distance has events. */
    private static final int ISOLATION_RADIUS_BINS = 4;

    private static final double ISOLATED_TINT_ALPHA = 0.6;

    private final Surface surface;
    private final BarColors dense;
    private final BarColors isolated;

    /** The colors of the bar and of the full-height tint behind it, by category ordinal. */
    private record BarColors(int[] solid, int[] tint) {
        BarColors(Palette palette, ToIntFunction<EventCategory> color, double alpha, double tintAlpha) {
            this(blendColors(palette, color, alpha), blendColors(palette, color, alpha * tintAlpha));
        }

        private static int[] blendColors(Palette palette, ToIntFunction<EventCategory> color, double alpha) {
            return Arrays.stream(CATEGORIES)
                    .mapToInt(category -> Palette.mixColors(palette.getBackground(), color.applyAsInt(category), alpha))
                    .toArray();
        }
    }

    /**
     * Creates a painter for one opacity.
     *
     * @param alpha the opacity of the bars, from 0 to 1
     * @param tintAlpha the opacity of the tint, which marks bins with events regardless of their duration
     */
    BarPainter(Surface surface, Palette palette, double alpha, double tintAlpha) {
        this.surface = surface;
        dense = new BarColors(palette, palette::getColor, alpha, tintAlpha);
        isolated = new BarColors(palette, palette::getLineColor, alpha, Math.max(tintAlpha, ISOLATED_TINT_ALPHA));
    }

    void paintBars(BusyTimeBins busyTimeBins, TimeBins bins, PixelRect strip) {
        int count = bins.getBinCount();
        int[] nonEmptyCounts = countNonEmptyBins(busyTimeBins, count);
        int minHeight = Math.max(1, strip.getHeight() / 8);
        for (int bin = 0; bin < count; bin++) {
            if (busyTimeBins.isEmpty(bin)) {
                continue;
            }
            int x = strip.left() + bin * strip.getWidth() / count;
            int width = strip.left() + (bin + 1) * strip.getWidth() / count - x;
            boolean isIsolated = nonEmptyCounts[Math.min(count, bin + ISOLATION_RADIUS_BINS + 1)]
                            - nonEmptyCounts[Math.max(0, bin - ISOLATION_RADIUS_BINS)]
                    <= 2;
            BarColors colors = isIsolated ? isolated : dense;
            long totalNs = busyTimeBins.getTotalNs(bin);
            int dominant = busyTimeBins.getDominantCategory(bin).ordinal();
            double scale = (double) strip.getHeight() / Math.max(1, Math.max(totalNs, bins.getLengthNs(bin)));
            int height = (int) Math.round(totalNs * scale);
            if (height <= minHeight) {
                // An isolated instant event is a full line. Dense ones have the minimum height, so that they do not
                // look busy.
                height = totalNs == 0 && isIsolated ? strip.getHeight() : minHeight;
                surface.fillRect(x, strip.bottom() - height, width, height, colors.solid[dominant]);
            } else {
                paintStack(busyTimeBins, bin, x, width, strip.bottom(), scale, colors.solid);
            }
            surface.fillRect(x, strip.top(), width, strip.getHeight() - height, colors.tint[dominant]);
        }
    }

    /** Returns the prefix count of the non-empty bins. */
    private static int[] countNonEmptyBins(BusyTimeBins busyTimeBins, int count) {
        int[] nonEmptyCounts = new int[count + 1];
        for (int bin = 0; bin < count; bin++) {
            nonEmptyCounts[bin + 1] = nonEmptyCounts[bin] + (busyTimeBins.isEmpty(bin) ? 0 : 1);
        }
        return nonEmptyCounts;
    }

    private void paintStack(
            BusyTimeBins busyTimeBins, int bin, int x, int width, int bottom, double scale, int[] solid) {
        long below = 0;
        int y = bottom;
        for (EventCategory category : CATEGORIES) {
            long busy = busyTimeBins.getBusyNs(bin, category);
            if (busy > 0) {
                below += busy;
                int top = bottom - (int) Math.round(below * scale);
                surface.fillRect(x, top, width, y - top, solid[category.ordinal()]);
                y = top;
            }
        }
    }
}
