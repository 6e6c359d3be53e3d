package sightline.table;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sightline.util.Units;

/**
 * A column of a table. Users' scripts depend on its name.
 *
 * @param decimals the number of fraction digits of non-integer cells in machine-readable formats, or {@link #ALL_DECIMALS} */
public record Column(String name, Unit unit, int decimals, Role role) {
    public static final int ALL_DECIMALS = -1;

    private static final Pattern UNIT_SUFFIX = Pattern.compile(" \\((ns|MB|MB/s|bytes)\\)$");

    public static Column createName(String name) {
        return new Column(name, Unit.TEXT, 0, Role.NAME);
    }

    public static Column createText(String name) {
        return new Column(name, Unit.TEXT, 0, Role.METRIC);
    }

    public static Column createId(String name) {
        return new Column(name, Unit.ID, 0, Role.METRIC);
    }

    public static Column createCount(String name) {
        return new Column(name, Unit.COUNT, 1, Role.METRIC);
    }

    public static Column createDuration(String name) {
        return new Column(name, Unit.NANOSECONDS, 1, Role.METRIC);
    }

    public static Column createTimestamp(String name) {
        return new Column(name, Unit.TIMESTAMP, 0, Role.METRIC);
    }

    public static Column createBytes(String name) {
        return new Column(name, Unit.BYTES, 1, Role.BYTES);
    }

    public static Column createMegabytes(String name) {
        return new Column(name, Unit.MEGABYTES, 3, Role.METRIC);
    }

    public static Column createPercent(String name) {
        return new Column(name, Unit.PERCENT, 1, Role.METRIC);
    }

    public static Column createRatio(String name) {
        return new Column(name, Unit.RATIO, 3, Role.METRIC);
    }

    public Column withRole(Role newRole) {
        return new Column(name, unit, decimals, newRole);
    }

    /** Returns a key metric in this column's unit. Its name is {@code heading} with that unit. */
    public Column createSibling(String heading) {
        String suffix = switch (unit) {
            case NANOSECONDS -> " (ns)";
            case BYTES -> " (bytes)";
            case MEGABYTES -> " (MB)";
            default -> "";
        };
        return new Column(heading + suffix, unit, decimals, Role.KEY_METRIC);
    }

    /** Returns a computed value as a cell: a whole number, unless the unit needs a fraction. */
    public Number createCell(double value) {
        return unit == Unit.MEGABYTES || unit == Unit.RATIO ? (Number) value : (Number) Math.round(value);
    }

    public boolean isNumber() {
        return unit != Unit.TEXT;
    }

    public boolean sortsDescendingFirst() {
        return isNumber() && unit != Unit.ID && unit != Unit.TIMESTAMP;
    }

    /** Returns the name without its unit, for displays that have a unit in each cell. */
    public String getHeading() {
        return UNIT_SUFFIX.matcher(name).replaceFirst("").strip();
    }

    /** Returns text such as {@code 969.56 ms}, {@code 1.2 GB} or {@code 11,204}. Strings are not escaped. */
    public String formatForDisplay(@Nullable Object cell) {
        if (!(cell instanceof Number number)) {
            return Objects.toString(cell, "");
        }
        double value = number.doubleValue();
        return switch (unit) {
            case TEXT, ID -> number.toString();
            case COUNT ->
                number instanceof Double ? Units.formatFixed(value, 1) : Units.formatCount(number.longValue());
            case NANOSECONDS -> Units.formatDuration(value);
            case TIMESTAMP -> BigDecimal.valueOf(number.longValue(), 9).toPlainString() + " s";
            case BYTES -> Units.formatBytes(value);
            case MEGABYTES -> Units.formatBytes(value * Units.BYTES_PER_MEGABYTE);
            case MEGABYTES_PER_SECOND -> Units.formatBytes(value * Units.BYTES_PER_MEGABYTE) + "/s";
            case PERCENT -> Units.formatFixed(value, 1) + "%";
            case NUMBER -> formatRaw(number);
            case RATIO -> Units.formatFixed(value, 2);
        };
    }

    /** Returns the plain number or the unchanged string, for machine-readable formats. */
    public String formatRaw(@Nullable Object cell) {
        return switch (cell) {
            case Double value
            when decimals == ALL_DECIMALS -> BigDecimal.valueOf(value).toPlainString();
            case Double value -> Units.formatFixed(value, decimals);
            case BigDecimal value -> value.toPlainString();
            case null, default -> Objects.toString(cell, "");
        };
    }
}
