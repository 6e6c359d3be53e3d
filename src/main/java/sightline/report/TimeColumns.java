package sightline.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.util.Distribution;

/** The statistics columns that most summaries start with, and their cells. */
public final class TimeColumns {
    private TimeColumns() {}

    /** Returns the share, total, count and distribution columns, followed by {@code additional}. */
    public static List<Column> createColumns(String countName, Column... additional) {
        List<Column> columns = new ArrayList<>(List.of(
                Column.createPercent("Time (%)").withRole(Role.SHARE),
                Column.createDuration("Total Time (ns)").withRole(Role.TOTAL),
                Column.createCount(countName).withRole(Role.COUNT)));
        columns.addAll(createDistributionColumns("", Role.STDDEV));
        Collections.addAll(columns, additional);
        return columns;
    }

    public static Row createCells(Distribution times, long allTotals) {
        return Row.fromCells(computePercent(times.getTotal(), allTotals), times.getTotal(), times.getCount())
                .appendCells(createDistributionCells(times));
    }

    public static List<Column> createDistributionColumns(String prefix, Role deviationRole) {
        return List.of(
                Column.createDuration(prefix + "Avg (ns)").withRole(Role.MEAN),
                Column.createDuration(prefix + "Med (ns)").withRole(Role.DETAIL),
                Column.createDuration(prefix + "Min (ns)").withRole(Role.DETAIL),
                Column.createDuration(prefix + "Max (ns)").withRole(Role.DETAIL),
                Column.createDuration(prefix + "StdDev (ns)").withRole(deviationRole));
    }

    /** Returns the mean, median, minimum, maximum and standard deviation. {@code values} must not be empty. */
    public static Row createDistributionCells(Distribution values) {
        Distribution.Summary summary = values.computeSummary();
        return Row.fromCells(
                summary.mean(), summary.median(), summary.min(), summary.max(), summary.standardDeviation());
    }

    public static double computePercent(long part, long whole) {
        return whole == 0 ? 0 : 100.0 * part / whole;
    }
}
