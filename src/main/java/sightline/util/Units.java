package sightline.util;

import java.math.BigDecimal;
import java.util.Locale;

/** Formats numbers with their units, independently of the locale. */
public final class Units {
    public static final double BYTES_PER_MEGABYTE = 1e6;

    private static final String[] BYTE_UNITS = {"B", "kB", "MB", "GB", "TB", "PB"};
    private static final long[] POWERS_OF_TEN = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000};

    private Units() {}

    public static String formatDuration(long durationNs) {
        return formatDuration((double) durationNs);
    }

    public static String formatDuration(double durationNs) {
        double size = Math.abs(durationNs);
        if (size < 999.5) {
            return formatFixed(durationNs, 0) + " ns";
        }
        if (size < 999_995) {
            return formatFixed(durationNs / 1e3, 2) + " µs";
        }
        return size < 999_995_000 ? formatFixed(durationNs / 1e6, 2) + " ms" : formatFixed(durationNs / 1e9, 2) + " s";
    }

    public static String formatBytes(long bytes) {
        return formatBytes((double) bytes);
    }

    /** Uses powers of 1000, as nsys does. */
    public static String formatBytes(double bytes) {
        int unit = 0;
        double scaled = bytes;
        while (Math.abs(scaled) >= 999.95 && unit + 1 < BYTE_UNITS.length) {
            scaled /= 1000;
            unit++;
        }
        return formatFixed(scaled, unit == 0 ? 0 : 1) + " " + BYTE_UNITS[unit];
    }

    public static String formatCount(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int comma = digits.length() - 3; comma > (count < 0 ? 1 : 0); comma -= 3) {
            digits.insert(comma, ',');
        }
        return digits.toString();
    }

    /** Returns text such as {@code 1 rank} or {@code 1,024 ranks}. */
    public static String formatCount(long count, String noun) {
        return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Equals {@code String.format(Locale.ROOT, "%.Nf", value)} except for ties and -0, and is 20 times as fast. */
    public static String formatFixed(double value, int decimals) {
        double scaled = value * POWERS_OF_TEN[decimals];
        return Math.abs(scaled) < 0x1p53
                ? BigDecimal.valueOf((long) Math.rint(scaled), decimals).toPlainString()
                : String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
