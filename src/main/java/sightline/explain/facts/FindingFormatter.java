package sightline.explain.facts;

import java.util.List;
import sightline.report.TimeColumns;
import sightline.util.Units;

/** Formats values for the messages of findings. */
public final class FindingFormatter {
    private FindingFormatter() {}

    /** Returns text such as {@code a, b and c}. */
    public static String formatList(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    public static String capitalizeText(String message) {
        return Character.toUpperCase(message.charAt(0)) + message.substring(1);
    }

    public static String formatPercent(long part, long whole) {
        return Units.formatFixed(TimeColumns.computePercent(part, whole), 0) + "%";
    }

    public static String formatRate(long bytes, long durationNs) {
        return Units.formatBytes(1e9 * (double) bytes / (double) Math.max(1, durationNs)) + "/s";
    }
}
