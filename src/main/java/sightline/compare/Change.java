package sightline.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sightline.compare.profile.Measurement;

/**
 * One row of a diff. {@code before} or {@code after} is null if only one run has it.
 *
 * @param name the name in the after run, or in the before run for a removed row
 * @param beforeName empty for an added row
 * @param qualifiers distinguish changes with the same name
 */
public record Change(
        String name,
        String beforeName,
        List<String> qualifiers,
        List<String> beforeQualifiers,
        @Nullable Measurement before,
        @Nullable Measurement after,
        ChangeStatus status) {

    public static final Comparator<Change> LARGEST_FIRST = Comparator.comparingDouble(
                    (Change change) -> -Math.abs(change.getDifference()))
            .thenComparingDouble(change -> -change.getAfterTotal())
            .thenComparing(Change::name)
            .thenComparing(change -> change.qualifiers().toString());

    private static final Pattern LOCATION_PATTERN = Pattern.compile("(.*:)(\\d+)(?: \\((.*)\\))?");

    /** Compares a time metric that both runs have. */
    static Change compareMeasurements(String name, Measurement before, Measurement after) {
        return compareMeasurements(name, before, after, SignificanceThreshold.TIME);
    }

    static Change compareMeasurements(
            String name, Measurement before, Measurement after, SignificanceThreshold threshold) {
        return new Change(name, name, List.of(), List.of(), before, after, threshold.classifyChange(before, after));
    }

    public double getBeforeTotal() {
        return before == null ? 0 : before.total();
    }

    public double getAfterTotal() {
        return after == null ? 0 : after.total();
    }

    public double getDifference() {
        return getAfterTotal() - getBeforeTotal();
    }

    /** Returns null if the before total is 0 and the after total is not. */
    public @Nullable Double getPercentChange() {
        if (getBeforeTotal() == 0) {
            return before != null && getAfterTotal() == 0 ? Double.valueOf(0) : null;
        }
        return 100 * getDifference() / getBeforeTotal();
    }

    /** Returns empty without repeats. A row that one side lacks is exactly 0 there. */
    public Optional<ConfidenceInterval> findInterval() {
        Measurement present = Objects.requireNonNull(before == null ? after : before);
        Measurement zero = new Measurement(0, 0, 0, present.runCount(), present.secondaryMetrics());
        return ConfidenceInterval.computeInterval(
                Objects.requireNonNullElse(before, zero), Objects.requireNonNullElse(after, zero));
    }

    /** Combines both names, as in {@code heat.c:24 → 31}. */
    public String formatDisplayName() {
        return formatRename(beforeName, name);
    }

    public static String formatRename(String from, String to) {
        if (from.isEmpty() || from.equals(to)) {
            return to;
        }
        Matcher a = LOCATION_PATTERN.matcher(from);
        Matcher b = LOCATION_PATTERN.matcher(to);
        if (!a.matches() || !b.matches() || !a.group(1).equals(b.group(1))) {
            return from + " → " + to;
        }
        String detail = formatRename(Objects.toString(a.group(3), ""), Objects.toString(b.group(3), ""));
        return a.group(1) + formatRename(a.group(2), b.group(2)) + (detail.isEmpty() ? "" : " (" + detail + ")");
    }
}
