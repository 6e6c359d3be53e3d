package sightline.compare.profile;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.calltree.CallLabel;
import sightline.diagnostic.Diagnostic;
import sightline.table.Column;
import sightline.table.TreePath;

/**
 * A summary in the form in which it is compared. Totals are per step if steps are compared.
 *
 * @param metric the column that is compared
 * @param comparesEachMetric whether each row is another metric, so that {@code metric} has no meaningful name
 * @param nodes those of a tree, and otherwise none
 */
public record ReportProfile(
        Column metric,
        boolean comparesEachMetric,
        boolean hasCallCounts,
        List<Column> qualifiers,
        List<Column> secondaryMetrics,
        MeasuredRows rows,
        List<Node> nodes,
        List<Diagnostic> diagnostics) {
    /** {@code path} has the names from the top level down. */
    public record Node(List<String> path, CallLabel label) {}

    public ReportProfile withRows(MeasuredRows newRows) {
        return new ReportProfile(
                metric, comparesEachMetric, hasCallCounts, qualifiers, secondaryMetrics, newRows, nodes, diagnostics);
    }

    /** Returns the rows with the secondary metrics {@code columns}. A baseline of another release can lack some. */
    public MeasuredRows selectSecondaryMetrics(List<Column> columns) {
        List<String> names = secondaryMetrics.stream().map(Column::name).toList();
        return columns.equals(secondaryMetrics)
                ? rows
                : rows.mapMeasurements(row -> row.measurement()
                        .withSecondaryMetrics(columns.stream()
                                .mapToInt(column -> names.indexOf(column.name()))
                                .mapToDouble(index -> index < 0
                                        ? Double.NaN
                                        : row.measurement().secondaryMetrics()[index])
                                .toArray()));
    }

    ReportProfile poolRuns(int runCount, ReportProfile other, int otherRunCount) {
        return new ReportProfile(
                metric,
                comparesEachMetric,
                hasCallCounts,
                qualifiers,
                secondaryMetrics,
                rows.poolRuns(runCount, other.selectSecondaryMetrics(secondaryMetrics), otherRunCount),
                Stream.concat(nodes.stream(), other.nodes.stream()).distinct().toList(),
                Stream.concat(diagnostics.stream(), other.diagnostics.stream())
                        .distinct()
                        .toList());
    }

    ReportProfile reduceForStorage(int maxRowCount, UnaryOperator<List<Diagnostic>> anonymizer) {
        MeasuredRows largest = rows.selectLargest(maxRowCount);
        Set<String> names = largest.rows().stream().map(MeasuredRow::name).collect(Collectors.toSet());
        return new ReportProfile(
                metric,
                comparesEachMetric,
                hasCallCounts,
                qualifiers,
                secondaryMetrics,
                largest,
                nodes.stream()
                        .filter(node -> names.contains(TreePath.formatPath(node.path)))
                        .sorted(Comparator.comparing(node -> node.path.toString()))
                        .toList(),
                anonymizer.apply(diagnostics));
    }
}
