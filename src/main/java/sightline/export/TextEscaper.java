package sightline.export;

import java.util.Locale;
import java.util.regex.Pattern;

/** Escapes text from a trace, so that no destination interprets it. */
public final class TextEscaper {
    private static final String FORMULA_STARTS = "=+-@\t\r";
    /** An underscore between alphanumeric characters is not emphasis, and needs no escape. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\`*\\[\\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|(?<=www)\\.");

    private TextEscaper() {}

    /** Prepends an apostrophe to text that a spreadsheet would evaluate as a formula. */
    public static String escapeForSpreadsheet(String text) {
        return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    }

    public static String escapeForMarkdown(String text) {
        return MARKUP.matcher(escapeForTerminal(text)).replaceAll("\\\\$0");
    }

    /** The result is for the content of an element, and not for an attribute. */
    public static String escapeForHtml(String text) {
        return escapeForTerminal(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    /** Replaces control and bidirectional characters with escapes such as {@code \x1b}. */
    public static String escapeForTerminal(String text) {
        if (text.chars().noneMatch(TextEscaper::isControl)) {
            return text;
        }
        StringBuilder safe = new StringBuilder();
        text.chars().forEach(c -> safe.append(isControl(c) ? escapeCharacter(c) : Character.toString(c)));
        return safe.toString();
    }

    public static boolean isControl(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String escapeCharacter(int c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(Locale.ROOT, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        };
    }
}
