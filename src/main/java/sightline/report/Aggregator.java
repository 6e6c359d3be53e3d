package sightline.report;

import sightline.analysis.pass.Reducer;
import sightline.table.Table;

/**
 * Computes the table of a report. A pass gives each of several instances some processes, and merges them in file order.
 * An instance retains only what it needs, so that the ranks of a large job are never in memory together.
 */
public interface Aggregator<A extends Aggregator<A>> extends Reducer<A> {
    /** Called once, after the last merge. */
    Table buildTable();
}
