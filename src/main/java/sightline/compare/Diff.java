package sightline.compare;

import java.util.List;
import sightline.report.Report;
import sightline.table.Row;
import sightline.table.Table;

/**
 * The diff of one summary. Both tables have one row per change, in the same order.
 *
 * @param machineTable has a name column for each side
 * @param displayTable has both names in one cell, as in {@code heat.c:24 → 31}
 * @param recordedInBoth false if only one run recorded the report's API
 */
public record Diff(
        Report report, List<Change> changes, Table machineTable, Table displayTable, boolean recordedInBoth) {

    public Table getTable(boolean forDisplay) {
        return forDisplay ? displayTable : machineTable;
    }

    /** Returns true if the diff is shown by default. */
    public boolean hasComparableRows() {
        return recordedInBoth && !changes.isEmpty();
    }

    public static Change getChange(Row row) {
        return row.findKey(Change.class).orElseThrow();
    }
}
