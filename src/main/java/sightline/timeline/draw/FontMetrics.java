package sightline.timeline.draw;

import java.util.function.IntFunction;

/** Measures and truncates text. */
public interface FontMetrics {
    /** The font size before scaling. */
    double FONT_SIZE = 11;

    /** Slightly wider than Helvetica and its substitutes, for SVG, where the viewer chooses the font. */
    FontMetrics ESTIMATED = (codePoint, bold) -> {
        double ems = " iljtfr.,:;!|'()[]/-".indexOf(codePoint) >= 0 ? 0.31 : 0.57;
        if (Character.isUpperCase(codePoint) || "mw@%…<>".indexOf(codePoint) >= 0) {
            ems = "MWm@%…".indexOf(codePoint) >= 0 ? 0.95 : 0.72;
        }
        return FONT_SIZE * (codePoint >= 0x2E80 ? 1 : ems) * (bold ? 1.08 : 1);
    };

    /** Returns the width in device pixels. */
    double measureWidth(int codePoint, boolean bold);

    default int measureWidth(String text, boolean bold) {
        return (int) Math.ceil(text.codePoints()
                .mapToDouble(codePoint -> measureWidth(codePoint, bold))
                .sum());
    }

    /** Stops measuring at {@code availableWidth}, so long text is cheap. */
    default boolean fitsWidth(String text, int availableWidth) {
        double remainingWidth = availableWidth;
        for (int index = 0;
                index < text.length() && remainingWidth >= 0;
                index += Character.charCount(text.codePointAt(index))) {
            remainingWidth -= measureWidth(text.codePointAt(index), false);
        }
        return remainingWidth >= 0;
    }

    /**
     * Returns one line, with an ellipsis if it is truncated, or the empty string if fewer than three characters fit.
     */
    default String truncateToWidth(String text, int availableWidth, boolean bold) {
        StringBuilder line = new StringBuilder();
        double remainingWidth = availableWidth;
        double ellipsis = measureWidth('…', bold);
        int beforeEllipsis = 0;
        for (int index = 0; index < text.length(); index += Character.charCount(text.codePointAt(index))) {
            int codePoint = isPrintable(text.codePointAt(index)) ? text.codePointAt(index) : ' ';
            remainingWidth -= measureWidth(codePoint, bold);
            if (remainingWidth < 0) {
                return beforeEllipsis < 3
                        ? ""
                        : line.substring(0, beforeEllipsis).stripTrailing() + "…";
            }
            line.appendCodePoint(codePoint);
            beforeEllipsis = remainingWidth >= ellipsis ? line.length() : beforeEllipsis;
        }
        return line.toString();
    }

    /** Returns a line from {@code abbreviator}, which takes a number of characters, that is about as long as fits. */
    default String abbreviateToWidth(IntFunction<String> abbreviator, int availableWidth) {
        double characterWidth = measureWidth('e', false);
        int maxLength = (int) (availableWidth / characterWidth) + 1;
        // A name of narrow characters fits although it has more of them.
        String longerText = abbreviator.apply(maxLength * 3 / 2);
        if (measureWidth(longerText, false) <= availableWidth) {
            return longerText;
        }
        String text = abbreviator.apply(maxLength);
        int excessWidth = measureWidth(text, false) - availableWidth;
        return truncateToWidth(
                excessWidth > 0
                        ? abbreviator.apply(maxLength - 1 - (int) Math.ceil(excessWidth / characterWidth))
                        : text,
                availableWidth,
                false);
    }

    /** Excludes characters that break lines, reorder text, or are invalid in XML. */
    private static boolean isPrintable(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
