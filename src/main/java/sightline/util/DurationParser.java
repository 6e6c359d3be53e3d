package sightline.util;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses durations such as {@code 1.5s} and {@code 2500 ms}. Only 0 may omit the unit. */
public final class DurationParser {
    private static final Pattern TIME =
            Pattern.compile("\\s*(-?(?:\\d+\\.?\\d*|\\.\\d+))\\s*(ns|us|µs|μs|ms|s|min|h)?\\s*");
    private static final Map<String, Long> NS_PER_UNIT = Map.of(
            "ns",
            1L,
            "us",
            1000L,
            "µs",
            1000L,
            "μs",
            1000L,
            "ms",
            1_000_000L,
            "s",
            1_000_000_000L,
            "min",
            60_000_000_000L,
            "h",
            3_600_000_000_000L);
    private static final BigDecimal MAX_DURATION_NS = BigDecimal.valueOf(TimeRange.MAX_TIME_NS / 4);

    private DurationParser() {}

    /** Parses the bounds of a time range. A null bound is unbounded. */
    public static TimeRange parseTimeRange(@Nullable String from, @Nullable String to) {
        TimeRange range = new TimeRange(
                from == null ? TimeRange.UNBOUNDED.fromNs() : parseDurationNs(from),
                to == null ? TimeRange.UNBOUNDED.toNs() : parseDurationNs(to));
        if (range.getLengthNs() <= 0) {
            throw new BadInputException(
                    "Invalid time range: to (" + to + ") must be greater than from (" + from + ").");
        }
        return range;
    }

    public static long parseDurationNs(String text) {
        Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
        if (time.matches()) {
            BigDecimal number = new BigDecimal(time.group(1));
            if (number.signum() == 0) {
                return 0;
            }
            if (time.group(2) != null) {
                BigDecimal durationNs =
                        number.multiply(BigDecimal.valueOf(NS_PER_UNIT.getOrDefault(time.group(2), 1L)));
                return durationNs
                        .min(MAX_DURATION_NS)
                        .max(MAX_DURATION_NS.negate())
                        .setScale(0, RoundingMode.HALF_UP)
                        .longValue();
            }
        }
        throw new BadInputException("'" + text
                + "' is not a time with a unit, such as 1.5s or 2500ms. The units are ns, us, ms, s, min and h.");
    }
}
