package sightline.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.time.TimeCategory;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;

/**
 * Whether the change helped.
 *
 * @param title the names of both runs
 * @param status the classification of the headline, which excludes warm-up
 * @param remarks qualifications that are needed to interpret the metrics
 * @param warnings differences in hardware, rank count or recording options
 * @param coverage the limits of the two inputs
 * @param thresholdMetrics the metrics that {@code --fail-above} limits: the elapsed time, the mean step, or both
 * @param times the startup time, the elapsed time and its categories
 * @param largestChanges at most three changes of the critical path
 * @param largestChangesQualifier the suffix of their title: per step, or empty
 */
public record Verdict(
        String title,
        ChangeStatus status,
        String headline,
        List<String> remarks,
        List<Diagnostic> warnings,
        List<Diagnostic> coverage,
        List<Change> thresholdMetrics,
        List<Change> times,
        List<Change> largestChanges,
        String largestChangesQualifier) {

    /** The name of the first table. As a report name, it selects all tables of the verdict. */
    public static final String NAME = "verdict";

    private static final String TIMES_TABLE = "verdict_times";
    private static final String CHANGES_TABLE = "verdict_changes";
    public static final List<String> TABLE_NAMES = List.of(NAME, TIMES_TABLE, CHANGES_TABLE);

    /** Returns true if a side is the mean of several runs, so that its changes have confidence intervals. */
    public boolean hasRepeats() {
        return times.getFirst().findInterval().isPresent();
    }

    /** Returns the verdict with both command lines in place of the warning that the arguments differ. */
    public Verdict withArguments(Run before, Run after) {
        List<Diagnostic> revealed = warnings.stream()
                .map(warning -> warning.code() == DiagnosticCode.ARGUMENTS_DIFFER
                        ? SetupComparator.compareCommandLines(before, after).orElse(warning)
                        : warning)
                .toList();
        return new Verdict(
                title,
                status,
                headline,
                remarks,
                revealed,
                coverage,
                thresholdMetrics,
                times,
                largestChanges,
                largestChangesQualifier);
    }

    public List<String> formatMessages() {
        return Stream.of(
                        Stream.of(headline),
                        remarks.stream(),
                        warnings.stream().map(warning -> "Warning: " + warning.formatMessage()))
                .flatMap(texts -> texts)
                .toList();
    }

    /** For display the messages are notes, and otherwise they are rows. */
    public List<Table> buildTables(boolean forDisplay) {
        List<Column> columns =
                List.of(Column.createText("Kind"), Column.createText("Status"), Column.createName("Text"));
        List<Row> rows = new ArrayList<>(List.of(Row.fromCells("verdict", status.getKeyword(), headline)));
        remarks.forEach(remark -> rows.add(Row.fromCells("remark", null, remark)));
        warnings.forEach(warning -> rows.add(Row.fromCells("warning", null, warning.formatMessage())));
        Table summary = forDisplay
                ? new Table(
                        NAME,
                        title,
                        columns,
                        List.of(),
                        formatMessages().stream()
                                .map(DiagnosticCode.TEXT::create)
                                .toList())
                : new Table(NAME, title, columns, rows, coverage);
        return List.of(summary, buildTimesTable(forDisplay), buildLargestChangesTable(forDisplay));
    }

    /** For display, the categories are indented under the time that they add up to. */
    public Table buildTimesTable(boolean forDisplay) {
        Set<String> parts =
                Arrays.stream(TimeCategory.values()).map(TimeCategory::getTitle).collect(Collectors.toSet());
        return new DiffTableBuilder()
                .addStatusColumn()
                .addColumn(
                        Column.createName("Name"),
                        time -> (forDisplay && parts.contains(time.name()) ? "  " : "") + time.name())
                .addTimeColumns(hasRepeats())
                .buildTable(TIMES_TABLE, "Where the difference comes from", times)
                .withDiagnostics(coverage);
    }

    public Table buildLargestChangesTable(boolean forDisplay) {
        return new DiffTableBuilder()
                .addStatusColumn()
                .addNameColumns(forDisplay)
                .addTimeColumns(hasRepeats())
                .addQualifierColumns(List.of(Column.createText("Kind")), forDisplay)
                .buildTable(
                        CHANGES_TABLE,
                        "The largest changes of the critical path" + largestChangesQualifier,
                        largestChanges)
                .withDiagnosticIf(forDisplay && largestChanges.isEmpty(), DiagnosticCode.NO_LARGE_CHANGES.create())
                .withDiagnostics(coverage);
    }
}
