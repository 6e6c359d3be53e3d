package sightline.util;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses sizes such as {@code 20GB}, {@code 20G} and {@code 1.5 TiB}. */
public final class SizeParser {
    private static final String PREFIXES = "kmgt";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) *(?:([" + PREFIXES + "])(i?)b?|b)");

    private SizeParser() {}

    /** {@code subject} starts the error message. */
    public static long parseBytes(String subject, String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT).replaceFirst("^0$", "0b"));
        if (!size.matches()) {
            throw new BadInputException(subject + " '" + text
                    + "' is not a size with a unit, such as 500MB. The units are B, kB, MB, GB, TB, and KiB to TiB.");
        }
        int exponent = size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
        return Math.round(
                Double.parseDouble(size.group(1)) * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, exponent));
    }
}
