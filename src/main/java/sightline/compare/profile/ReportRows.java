package sightline.compare.profile;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import sightline.analysis.calltree.CallLabel;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowHierarchy;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.table.Unit;

/** Reads the rows of a summary as keys and measurements, by the roles of its columns. */
final class ReportRows {
    private final Table table;
    private final int nameIndex;
    private final int metricIndex;
    /** Whether the metric is a mean, which is multiplied by the count. */
    private final boolean isMean;

    private final OptionalInt countIndex;
    private final OptionalInt stdDevIndex;
    private final int[] qualifiers;
    private final int[] secondaryMetrics;

    /** A tree compares the first of these that a node has: its total, or its GPU time if it has no host time. */
    private final int[] inclusiveMetrics;

    private ReportRows(Table table) {
        this.table = table;
        nameIndex = table.findColumn(Role.NAME).orElseThrow();
        countIndex = table.findColumn(Role.COUNT);
        inclusiveMetrics = table.findColumns(Role.INCLUSIVE).toArray();
        OptionalInt total = table.findColumn(inclusiveMetrics.length > 0 ? Role.INCLUSIVE : Role.TOTAL);
        isMean = total.isEmpty() && countIndex.isPresent();
        metricIndex = total.orElseGet(() -> (isMean
                        ? table.findColumn(Role.MEAN)
                        : table.findColumns(Unit.RATIO).findFirst())
                .orElseThrow());
        stdDevIndex = table.findColumn(Role.STDDEV);
        qualifiers = table.findColumns(Role.QUALIFIER).toArray();
        secondaryMetrics = Stream.of(Role.INCLUSIVE, Role.KEY_METRIC, Role.BYTES)
                .flatMapToInt(table::findColumns)
                .filter(index -> getColumn(index).role() == Role.INCLUSIVE
                        || Set.of(Unit.NANOSECONDS, Unit.BYTES)
                                .contains(getColumn(index).unit()))
                .toArray();
    }

    /** Divides the totals by {@code stepCount}. */
    static ReportProfile readReport(Report report, Table table, double stepCount, Anonymizer anonymizer) {
        boolean comparesEachMetric = report.kind() == Report.Kind.METRICS
                && table.findColumn(Role.COUNT).isEmpty();
        ReportRows rows = new ReportRows(comparesEachMetric ? MetricRows.transposeTable(table) : table);
        return new ReportProfile(
                rows.getMetricColumn(),
                comparesEachMetric,
                rows.countIndex.isPresent(),
                Arrays.stream(rows.qualifiers).mapToObj(rows::getColumn).toList(),
                Arrays.stream(rows.secondaryMetrics).mapToObj(rows::getColumn).toList(),
                MeasuredRows.fromMap(rows.readMeasurements(stepCount, anonymizer)),
                TreePath.isTree(table)
                        ? table.rows().stream()
                                .map(row -> new ReportProfile.Node(
                                        RowHierarchy.getPath(row).listNames(),
                                        row.findKey(CallLabel.class).orElseThrow()))
                                .toList()
                        : List.of(),
                table.diagnostics());
    }

    private Column getColumn(int index) {
        return table.columns().get(index);
    }

    private double readMetric(Row row) {
        for (int index : inclusiveMetrics) {
            if (row.getDouble(index) != 0) {
                return row.getDouble(index);
            }
        }
        return row.getDouble(metricIndex);
    }

    /** Returns the column that is compared. */
    private Column getMetricColumn() {
        return isMean ? Column.createDuration("Total Time (ns)") : getColumn(metricIndex);
    }

    /** Returns the heading of a numeric name column, such as {@code Rank}, or the empty string. */
    private String getNamePrefix() {
        return getColumn(nameIndex).isNumber() ? getColumn(nameIndex).getHeading() + " " : "";
    }

    /** Pools the rows that differ only in a process or thread id, since those differ between runs. An unknown ratio has no row. */
    private Map<MeasurementKey, Measurement> readMeasurements(double divisor, Anonymizer anonymizer) {
        Map<MeasurementKey, Measurement> measurements = new LinkedHashMap<>();
        // Interns the qualifier lists, of which there are few.
        Map<List<String>, List<String>> internedQualifiers = new HashMap<>();
        String prefix = getNamePrefix();
        for (Row row : table.rows()) {
            if (row.getCell(metricIndex) == null && getColumn(metricIndex).unit() == Unit.RATIO) {
                continue;
            }
            String rowName = row.getText(nameIndex);
            double calls = countIndex.isPresent() ? row.getDouble(countIndex.getAsInt()) : 0;
            double deviation = stdDevIndex.isPresent() ? row.getDouble(stdDevIndex.getAsInt()) : 0;
            double[] sums = Arrays.stream(secondaryMetrics)
                    .mapToDouble(index -> row.getCell(index) == null ? Double.NaN : row.getDouble(index))
                    .toArray();
            measurements.merge(
                    new MeasurementKey(
                            prefix.isEmpty() ? rowName : prefix + rowName,
                            internedQualifiers.computeIfAbsent(
                                    Arrays.stream(qualifiers)
                                            .mapToObj(row::getText)
                                            .toList(),
                                    anonymizer::anonymizeQualifiers)),
                    new Measurement(
                            readMetric(row) * (isMean ? calls : 1), calls, calls * deviation * deviation, 1, sums),
                    Measurement::mergeWith);
        }
        if (divisor != 1 && getMetricColumn().unit() != Unit.RATIO) {
            measurements.replaceAll((_, measurement) -> measurement.divideByCount(divisor));
        }
        return measurements;
    }
}
