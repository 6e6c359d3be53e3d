package sightline.timeline.view;

import java.math.BigDecimal;

/** The ticks of the ruler, at multiples of 1, 2 or 5 times a power of ten. */
public record Ticks(long first, long step, int count) {
    private static final String[] UNITS = {"ns", "µs", "ms", "s"};

    public static Ticks computeTicks(Viewport view, double maxCount) {
        long step = 1;
        for (int i = 0; step * Math.max(1, maxCount) < view.spanNs(); i++) {
            step = i % 3 == 1 ? step / 2 * 5 : step * 2;
        }
        long first = -Math.floorDiv(-view.getFirstTimeAtOrAfter(0), step) * step;
        return new Ticks(first, step, (int) Math.floorDiv(view.getFirstTimeAtOrAfter(1) - 1 - first, step) + 1);
    }

    public long getTimeNs(int index) {
        return first + index * step;
    }

    /** At a high zoom, only the first tick has the absolute time, and the others have their offset from it. */
    public String formatLabel(int index) {
        boolean far = Math.abs(first) >= 100 * step;
        if (far && index > 0) {
            return "+" + formatExactTime(index * step, step * Math.max(1, count - 1));
        }
        return formatExactTime(getTimeNs(index), Math.max(Math.abs(first), Math.abs(getTimeNs(count - 1))));
    }

    /** Returns all digits, as in {@code 1.112 000 45 s}. */
    public static String formatExactTime(long timeNs) {
        return formatExactTime(timeNs, Math.abs(timeNs));
    }

    private static String formatExactTime(long timeNs, long largest) {
        int unit = Math.min(UNITS.length - 1, (Long.toString(largest).length() - 1) / 3);
        StringBuilder digits = new StringBuilder(
                BigDecimal.valueOf(timeNs, 3 * unit).stripTrailingZeros().toPlainString());
        int point = digits.indexOf(".");
        for (int gap = point + 4; point >= 0 && gap < digits.length(); gap += 4) {
            digits.insert(gap, ' ');
        }
        return digits + " " + UNITS[unit];
    }
}
