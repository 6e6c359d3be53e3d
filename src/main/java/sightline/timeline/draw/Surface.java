package sightline.timeline.draw;

/** A drawing target: device pixels, or an SVG document. Colors are {@code 0xRRGGBB}. */
public interface Surface {
    /** Restricts all further drawing to {@code area}. */
    void setClip(PixelRect area);

    void fillRect(int x, int y, int width, int height, int color);

    /** Fills {@code area}, and also hides the text in it. */
    default void coverRect(PixelRect area, int color) {
        fillRect(area, color);
    }

    /** Blends {@code color} over {@code area}. */
    void tintRect(PixelRect area, int color, double opacity);

    void drawLine(double fromX, double fromY, double toX, double toY, int color, double opacity);

    void drawText(Text text);

    FontMetrics getFontMetrics();

    /** One line of text, with its left edge at {@code x} and its vertical center at {@code y}. */
    record Text(String text, int x, int y, int color, boolean bold) {
        /** Returns the extent of glyphs above and below their center. */
        static int getHalfHeight(FontMetrics fontMetrics) {
            return (int) fontMetrics.measureWidth('n', false);
        }

        /** Text is never clipped: it is omitted if it does not fit vertically. */
        boolean fitsInside(PixelRect clip, FontMetrics fontMetrics) {
            int halfHeight = getHalfHeight(fontMetrics);
            return !text.isEmpty() && y - halfHeight >= clip.top() && y + halfHeight <= clip.bottom();
        }
    }

    default void fillRect(PixelRect area, int color) {
        fillRect(area.left(), area.top(), area.getWidth(), area.getHeight(), color);
    }

    /** Draws a border inside {@code area}. */
    default void strokeRect(PixelRect area, int thickness, int color) {
        fillRect(area.left(), area.top(), area.getWidth(), thickness, color);
        fillRect(area.left(), area.bottom() - thickness, area.getWidth(), thickness, color);
        fillRect(area.left(), area.top(), thickness, area.getHeight(), color);
        fillRect(area.right() - thickness, area.top(), thickness, area.getHeight(), color);
    }

    /** Draws a solid triangle with a base of twice {@code length}, pointing along one axis. */
    default void drawTriangle(int tipX, int tipY, int length, int directionX, int directionY, int color) {
        for (int back = 0; back < length; back++) {
            if (directionX != 0) {
                fillRect(tipX - back * directionX, tipY - back, 1, 2 * back + 1, color);
            } else {
                fillRect(tipX - back, tipY - back * directionY, 2 * back + 1, 1, color);
            }
        }
    }
}
