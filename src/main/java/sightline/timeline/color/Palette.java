package sightline.timeline.color;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.HexFormat;
import sightline.model.EventCategory;
import sightline.model.EventDescriptor;
import sightline.model.NvtxRange;

/** The colors of one theme, as {@code 0xRRGGBB}. Each category has a hue, and each name has a shade of that hue. */
public enum Palette {
    LIGHT(0xFFFFFF, 0x1F2328, 0x0969DA),
    DARK(0x0D1117, 0xE6EDF3, 0x58A6FF);

    /** The lightness offsets from the category's color. */
    private static final double[] SHADES = {0, 0.13, -0.06, 0.26, -0.11};

    /** NVTX ranges differ only by name, so they have muted tones instead of shades. */
    private static final int[] RANGE_TONES = {0x8F88C9, 0x7C9CB8, 0xA88FB5, 0x7FA6A3, 0xA59A8C};

    /** The minimum brightness difference, out of 255. */
    private static final int THIN_LINE_CONTRAST = 120;

    private static final int WHITE = 0xFFFFFF;
    private static final int NEAR_BLACK = 0x10141A;

    private final int background;
    private final int foreground;
    private final int accent;

    Palette(int background, int foreground, int accent) {
        this.background = background;
        this.foreground = foreground;
        this.accent = accent;
    }

    public static Palette forTheme(boolean dark) {
        return dark ? DARK : LIGHT;
    }

    public int getBackground() {
        return background;
    }

    /** Returns the background of the headers and the ruler. */
    public int getPanelColor() {
        return mixColors(background, foreground, 0.04);
    }

    public int getGridColor() {
        return mixColors(background, foreground, 0.08);
    }

    public int getBorderColor() {
        return mixColors(background, foreground, 0.18);
    }

    public int getForeground() {
        return foreground;
    }

    public int getMutedForeground() {
        return mixColors(background, foreground, 0.66);
    }

    public int getAccentColor() {
        return accent;
    }

    /** The hues also differ in lightness, so that color-blind users can distinguish them. */
    public int getColor(EventCategory category) {
        boolean dark = this == DARK;
        return switch (category) {
            case KERNEL -> dark ? 0x3580DC : 0x2A70C8;
            case LAUNCH -> dark ? 0x86C5EE : 0x8CCBF2;
            case UPLOAD -> dark ? 0x2DB596 : 0x22AD8E;
            case DOWNLOAD -> dark ? 0xA8468F : 0x96357F;
            case DATA -> dark ? 0xE3D683 : 0xE8D97E;
            case WAIT -> dark ? 0xE89B1C : 0xEB9C14;
            case MPI -> dark ? 0xCC452B : 0xC8402A;
            case RUNTIME -> dark ? 0x8A939E : 0xA3ABB5;
            case NVTX -> getRangeTone(0);
            case SYSTEM -> dark ? 0x4A525C : 0xCDD2D8;
        };
    }

    /** Returns the color of a heat map's cell, for a {@code fraction} from 0 to 1. */
    public int getHeatColor(double fraction) {
        return mixColors(background, this == DARK ? 0xD9501C : 0xEE7338, 0.12 + 0.88 * fraction);
    }

    /** Returns gray for a {@code change} of 0, red up to 1, and blue down to -1. */
    public int getChangeColor(double change) {
        return mixColors(
                getColor(EventCategory.SYSTEM),
                getColor(change > 0 ? EventCategory.MPI : EventCategory.KERNEL),
                Math.abs(change));
    }

    /** Returns the category's color with enough contrast to the background for a one-pixel line. */
    public int getLineColor(EventCategory category) {
        int color = getColor(category);
        double contrastDeficit = THIN_LINE_CONTRAST - computeContrast(color, background);
        int extremeColor = this == DARK ? WHITE : 0;
        return contrastDeficit > 0
                ? mixColors(color, extremeColor, contrastDeficit / computeContrast(color, extremeColor))
                : color;
    }

    /** Returns a color that is equal for a name in every rank and run. */
    public int getColor(EventDescriptor descriptor) {
        return getColor(descriptor.getCategory(), getShadeIndex(getColorKey(descriptor)));
    }

    public int getColor(EventCategory category, int shade) {
        if (category == EventCategory.NVTX) {
            return getRangeTone(shade);
        }
        return mixColors(getColor(category), SHADES[shade] > 0 ? WHITE : 0, Math.abs(SHADES[shade]));
    }

    private int getRangeTone(int shade) {
        return mixColors(RANGE_TONES[shade], background, this == DARK ? 0.38 : 0.45);
    }

    /** Returns the default key of a descriptor's shade: its name, with counters folded. */
    public static String getColorKey(EventDescriptor descriptor) {
        return descriptor instanceof NvtxRange range ? range.foldCounters().name() : descriptor.name();
    }

    public static int getShadeIndex(String key) {
        return Math.floorMod(HashCommon.murmurHash3(key.hashCode()), SHADES.length);
    }

    /** Returns a legible text color for the background {@code color}. */
    public static int getTextColorOn(int color) {
        return computeContrast(color, 0) > 126 ? NEAR_BLACK : WHITE;
    }

    /** Returns the difference in brightness, from 0 to 255. */
    public static double computeContrast(int color, int other) {
        return Math.abs(computeBrightness(color) - computeBrightness(other));
    }

    private static double computeBrightness(int color) {
        return 0.299 * (color >> 16 & 0xFF) + 0.587 * (color >> 8 & 0xFF) + 0.114 * (color & 0xFF);
    }

    /** Interpolates from {@code color} to {@code other} by {@code fraction}. */
    public static int mixColors(int color, int other, double fraction) {
        int weight = (int) (fraction * 256);
        int redAndBlue = (color & 0xFF00FF) * (256 - weight) + (other & 0xFF00FF) * weight;
        int green = (color & 0xFF00) * (256 - weight) + (other & 0xFF00) * weight;
        return (redAndBlue >>> 8 & 0xFF00FF) | (green >>> 8 & 0xFF00);
    }

    /** Returns text such as {@code #2a70c8}, for CSS and SVG. */
    public static String formatHex(int color) {
        return "#" + HexFormat.of().toHexDigits(color).substring(2);
    }
}
