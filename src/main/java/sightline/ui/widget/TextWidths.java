package sightline.ui.widget;

import javafx.scene.text.Font;
import javafx.scene.text.Text;
import sightline.util.NameAbbreviator;

/** Measures text as JavaFX draws it. */
public final class TextWidths {
    private TextWidths() {}

    public static double measureText(String text, Font font) {
        Text measured = new Text(text);
        measured.setFont(font);
        return Math.ceil(measured.getLayoutBounds().getWidth());
    }

    /** Returns as much of {@code name} as fits, with the parts that tell it from the other names of {@code abbreviator}. */
    public static String abbreviateToWidth(NameAbbreviator abbreviator, String name, Font font, double availableWidth) {
        int maxLength = Widgets.MAX_LINE_LENGTH;
        while (true) {
            String fitted = abbreviator.abbreviateName(name, maxLength);
            String line = Widgets.toSingleLine(fitted);
            double width = measureText(line, font);
            if (width <= availableWidth || fitted.length() <= 1) {
                return line;
            }
            maxLength = (int) Math.max(0, fitted.length() * availableWidth / width);
        }
    }
}
