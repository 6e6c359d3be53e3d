package sightline.timeline.draw;

/**
 * The regions of a frame, in device pixels.
 *
 * @param scale device pixels per layout pixel
 */
public record Geometry(int width, int height, int headerWidth, double scale) {
    public static final int HEADER_WIDTH = 190;
    public static final int RULER_HEIGHT = 26;

    public int toPixels(double length) {
        return Math.max(1, (int) Math.round(length * scale));
    }

    public PixelRect getBounds() {
        return new PixelRect(0, 0, width, height);
    }

    public PixelRect getRulerRect() {
        return getPlotRect().withY(0, toPixels(RULER_HEIGHT));
    }

    /** Returns the rows with their headers. */
    public PixelRect getRowsRect() {
        return getBounds().withY(toPixels(RULER_HEIGHT), height);
    }

    /** Returns the rows without their headers. */
    public PixelRect getPlotRect() {
        return getRowsRect().withX(headerWidth, Math.max(width, headerWidth + 1));
    }
}
