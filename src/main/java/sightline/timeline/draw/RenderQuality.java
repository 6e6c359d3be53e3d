package sightline.timeline.draw;

import java.util.Arrays;
import java.util.List;
import sightline.timeline.lanes.Lane;
import sightline.util.TimeRange;

/** The work budget of a frame. A frame above it has wider bins: the fractions stay exact, at a lower resolution. */
public enum RenderQuality {
    /** While the view moves. */
    INTERACTIVE(160_000, 24),
    FULL(6_000_000, 4);

    /** Drawing a bin or a box takes about as long as reading this many events. */
    private static final int DRAW_COST_IN_EVENTS = 12;

    private final int budget;
    private final int maxBinWidth;

    RenderQuality(int budget, int maxBinWidth) {
        this.budget = budget;
        this.maxBinWidth = maxBinWidth;
    }

    /** Returns the width in device pixels. */
    public int computeBinWidth(FrameLayout frame) {
        TimeRange times = frame.view().getRange();
        int[] counts = frame.getVisibleRows().stream()
                .flatMap(row -> frame.getVisibleStrips(row).mapToObj(row.strips()::get))
                .flatMap(List::stream)
                .mapToInt(lane -> lane.countEventsIn(times))
                .toArray();
        int width = 1;
        while (width < frame.geometry().toPixels(maxBinWidth)
                && estimateCost(counts, frame.geometry().getPlotRect().getWidth() / width) > budget) {
            width++;
        }
        return width;
    }

    private static long estimateCost(int[] counts, int columns) {
        return Arrays.stream(counts)
                .mapToLong(count -> Math.min(count, Lane.BLOCK_SIZE * columns)
                        + (long) DRAW_COST_IN_EVENTS * Math.min(count, columns))
                .sum();
    }
}
