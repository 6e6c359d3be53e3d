package sightline.compare.profile;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * The rows of a summary or of a list of costs.
 *
 * @param omittedTotal the largest total among the rows that a baseline has no room for, or 0
 */
public record MeasuredRows(List<MeasuredRow> rows, double omittedTotal) {
    public static final MeasuredRows EMPTY = new MeasuredRows(List.of(), 0);

    private static final Comparator<MeasuredRow> BY_KEY = Comparator.comparing(MeasuredRow::name)
            .thenComparing(row -> row.qualifiers().toString());

    static MeasuredRows fromMap(Map<MeasurementKey, Measurement> measurements) {
        return new MeasuredRows(
                measurements.entrySet().stream()
                        .map(entry -> new MeasuredRow(
                                entry.getKey().name(), entry.getKey().qualifiers(), entry.getValue()))
                        .toList(),
                0);
    }

    /** Returns a modifiable map. */
    public Map<MeasurementKey, Measurement> toMap() {
        Map<MeasurementKey, Measurement> measurements = LinkedHashMap.newLinkedHashMap(rows.size());
        rows.forEach(row -> measurements.put(new MeasurementKey(row.name(), row.qualifiers()), row.measurement()));
        return measurements;
    }

    public MeasuredRows mapMeasurements(Function<MeasuredRow, Measurement> mapper) {
        return new MeasuredRows(
                rows.stream()
                        .map(row -> new MeasuredRow(row.name(), row.qualifiers(), mapper.apply(row)))
                        .toList(),
                omittedTotal);
    }

    /** Returns the means over the runs of both, in which a row that a run lacks counts as 0. */
    MeasuredRows poolRuns(int runCount, MeasuredRows other, int otherRunCount) {
        Map<MeasurementKey, Measurement> pooled = toMap();
        Map<MeasurementKey, Measurement> others = other.toMap();
        pooled.replaceAll((key, own) ->
                own.poolRuns(Objects.requireNonNullElseGet(others.remove(key), () -> own.createZero(otherRunCount))));
        others.forEach((key, measurement) ->
                pooled.put(key, measurement.createZero(runCount).poolRuns(measurement)));
        return new MeasuredRows(fromMap(pooled).rows, Math.max(omittedTotal, other.omittedTotal));
    }

    /** Returns the {@code maxCount} rows with the largest totals, in the order of their keys. */
    MeasuredRows selectLargest(int maxCount) {
        List<MeasuredRow> sorted = rows.stream()
                .sorted(Comparator.comparingDouble(
                                (MeasuredRow row) -> -row.measurement().total())
                        .thenComparing(BY_KEY))
                .toList();
        return new MeasuredRows(
                sorted.stream().limit(maxCount).sorted(BY_KEY).toList(),
                Math.max(
                        omittedTotal,
                        sorted.size() > maxCount
                                ? sorted.get(maxCount).measurement().total()
                                : 0));
    }

    public double sumTotals() {
        return rows.stream().mapToDouble(row -> row.measurement().total()).sum();
    }
}
