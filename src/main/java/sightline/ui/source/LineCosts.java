package sightline.ui.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.ToLongFunction;
import sightline.analysis.openacc.DirectiveCost;
import sightline.model.SourceLocation;
import sightline.table.Row;
import sightline.table.Table;

/** The costs of the source lines in {@code openacc_line_sum}, in descending order. */
public final class LineCosts {
    private final SequencedMap<SourceLocation, DirectiveCost> costs = new LinkedHashMap<>();
    private final List<String> notes;

    public LineCosts(Table table) {
        notes = table.formatNotes();
        for (Row row : table.rows()) {
            row.findKey(SourceLocation.class)
                    .ifPresent(location ->
                            costs.put(location, row.findKey(DirectiveCost.class).orElseThrow()));
        }
    }

    List<String> getNotes() {
        return notes;
    }

    public List<SourceLocation> getLocations() {
        return List.copyOf(costs.keySet());
    }

    /** Returns 0 for a line without a directive. */
    long getMetric(SourceLocation line, ToLongFunction<DirectiveCost> metric) {
        DirectiveCost cost = costs.get(line);
        return cost == null ? 0 : metric.applyAsLong(cost);
    }

    /** Returns the cost as a fraction of the highest cost. */
    double getRelativeCost(SourceLocation line) {
        long costNs = getMetric(line, DirectiveCost::getCostNs);
        return costNs == 0 ? 0 : (double) costNs / costs.firstEntry().getValue().getCostNs();
    }
}
