package sightline.timeline.draw;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sightline.timeline.color.Palette;

/** Draws into an array of opaque ARGB pixels. Text is only collected, for the GUI to render. */
public final class PixelSurface implements Surface {
    private static final int OPAQUE = 0xFF000000;

    private final int[] pixels;
    private final int stride;
    private final PixelRect bounds;
    private final FontMetrics fontMetrics;
    private final List<Text> texts = new ArrayList<>();
    private PixelRect clip;

    public PixelSurface(int[] pixels, int width, int height, FontMetrics fontMetrics) {
        this.pixels = pixels;
        this.fontMetrics = fontMetrics;
        stride = width;
        bounds = new PixelRect(0, 0, width, height);
        clip = bounds;
    }

    public List<Text> getTexts() {
        return texts;
    }

    @Override
    public FontMetrics getFontMetrics() {
        return fontMetrics;
    }

    @Override
    public void setClip(PixelRect area) {
        clip = area.intersect(bounds);
    }

    @Override
    public void fillRect(int x, int y, int width, int height, int color) {
        int left = Math.max(x, clip.left());
        int right = Math.min(x + width, clip.right());
        int from = Math.max(y, clip.top()) * stride;
        int to = Math.min(y + height, clip.bottom()) * stride;
        if (right - left == 1) {
            for (int index = from + left; index < to; index += stride) {
                pixels[index] = color | OPAQUE;
            }
        } else if (right > left) {
            for (int line = from; line < to; line += stride) {
                Arrays.fill(pixels, line + left, line + right, color | OPAQUE);
            }
        }
    }

    @Override
    public void coverRect(PixelRect area, int color) {
        fillRect(area, color);
        int reach = Text.getHalfHeight(fontMetrics);
        texts.removeIf(text -> text.y() > area.top() - reach
                && text.y() < area.bottom() + reach
                && text.x() < area.right()
                && text.x() + fontMetrics.measureWidth(text.text(), text.bold()) > area.left());
    }

    @Override
    public void tintRect(PixelRect area, int color, double opacity) {
        PixelRect visible = area.intersect(clip);
        for (int y = visible.top(); y < visible.bottom(); y++) {
            for (int index = y * stride + visible.left(); index < y * stride + visible.right(); index++) {
                pixels[index] = Palette.mixColors(pixels[index], color, opacity) | OPAQUE;
            }
        }
    }

    /** Draws an antialiased line: each step along the major axis is distributed over two pixels. */
    @Override
    public void drawLine(double fromX, double fromY, double toX, double toY, int color, double opacity) {
        boolean steep = Math.abs(toY - fromY) > Math.abs(toX - fromX);
        double from = steep ? fromY : fromX;
        double to = steep ? toY : toX;
        double slope = from == to ? 0 : (steep ? toX - fromX : toY - fromY) / (to - from);
        int first = (int) Math.max(Math.min(from, to), steep ? clip.top() : clip.left());
        int last = (int) Math.min(Math.max(from, to), (steep ? clip.bottom() : clip.right()) - 1);
        for (int along = first; along <= last; along++) {
            double across = (steep ? fromX : fromY) + slope * (along + 0.5 - from) - 0.5;
            int near = (int) Math.floor(across);
            for (int side = 0; side < 2; side++) {
                double cover = Math.min(1, 1.3 * (1 - Math.abs(across - near - side)));
                blendPixel(steep ? near + side : along, steep ? along : near + side, color, opacity * cover);
            }
        }
    }

    private void blendPixel(int x, int y, int color, double opacity) {
        if (clip.containsPoint(x, y)) {
            pixels[y * stride + x] = Palette.mixColors(pixels[y * stride + x], color, opacity) | OPAQUE;
        }
    }

    @Override
    public void drawText(Text text) {
        if (text.fitsInside(clip, fontMetrics)) {
            texts.add(text);
        }
    }
}
