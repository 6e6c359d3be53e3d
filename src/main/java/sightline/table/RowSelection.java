package sightline.table;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import sightline.util.Progress;

/** The filters and the sort order of a table, for the command line and the GUI. A row must pass all filters. */
public record RowSelection(List<RowFilter> filters, Optional<SortOrder> order) {
    public static final RowSelection ALL = new RowSelection(List.of(), Optional.empty());

    /** Returns true if {@code table} has all columns that this selection names. */
    public boolean appliesTo(Table table) {
        return Stream.concat(
                        filters.stream()
                                .filter(ColumnFilter.class::isInstance)
                                .map(filter -> ((ColumnFilter) filter).columnName()),
                        order.stream().map(SortOrder::columnName))
                .allMatch(name -> ColumnNames.hasColumn(table, name));
    }

    /** Retains no row, so a lazy table stays lazy. Throws {@link BadInputException} for a column or a value that does not fit. */
    public Table selectRows(Table table, Progress progress) {
        if (filters.isEmpty() && order.isEmpty()) {
            return table;
        }
        PartitionedRows all = PartitionedRows.fromTable(table, progress);
        List<Function<RowReader, IntPredicate>> conditions = filters.stream()
                .sorted(Comparator.comparing(filter -> !comparesNumbers(filter, table)))
                .map(filter -> filter.compileFilter(table))
                .toList();
        PartitionedRows matches = filters.isEmpty()
                ? all
                : all.filterRows(reader -> conditions.stream()
                        .map(condition -> condition.apply(reader))
                        .reduce(IntPredicate::and)
                        .orElseThrow());
        return table.withRows(
                order.map(by -> by.sortRows(table, matches, progress)).orElse(matches));
    }

    /** Such filters run first, since numbers are cheaper to read than texts. */
    private static boolean comparesNumbers(RowFilter filter, Table table) {
        return filter instanceof ColumnFilter comparison
                && table.columns()
                        .get(ColumnNames.resolveColumn(table, comparison.columnName()))
                        .isNumber();
    }
}
