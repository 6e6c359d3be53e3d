package sightline.table;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.Progress;

/**
 * The order of a table by one column. Empty cells are last in both directions, and the sort is stable.
 *
 * @param descending if empty, metrics descend and all other columns ascend
 */
public record SortOrder(String columnName, Optional<Boolean> descending) {
    private static final Pattern DIRECTION = Pattern.compile("(?is)(.*):(asc|desc)");

    /** Parses a column name with an optional {@code :asc} or {@code :desc}. */
    public static SortOrder parseOrder(String text) {
        Matcher parts = DIRECTION.matcher(text);
        return parts.matches()
                ? new SortOrder(parts.group(1), Optional.of(parts.group(2).equalsIgnoreCase("desc")))
                : new SortOrder(text, Optional.empty());
    }

    List<Row> sortRows(Table table, PartitionedRows rows, Progress progress) {
        int column = ColumnNames.resolveColumn(table, columnName);
        boolean isDescending = descending.orElse(table.columns().get(column).sortsDescendingFirst());
        IntFunction<@Nullable Object> cells = rows.openColumn(column);
        LongColumnBuilder positions = new LongColumnBuilder();
        LongColumnBuilder keys = new LongColumnBuilder();
        LongColumnBuilder emptyPositions = new LongColumnBuilder();
        Object2IntMap<String> textIds = new Object2IntOpenHashMap<>();
        for (int position = 0, size = rows.size(); position < size; position++) {
            progress.checkCanceled();
            Object cell = cells.apply(position);
            if (cell == null || cell.equals("")) {
                emptyPositions.add(position);
            } else {
                positions.add(position);
                keys.add(
                        cell instanceof Number number
                                ? toOrderedBits(number.doubleValue())
                                : textIds.computeIfAbsent(cell.toString(), _ -> textIds.size()));
            }
        }
        int[] ranksByTextId = rankTexts(textIds);
        PairSorter positionsByKey = new PairSorter();
        for (int index = 0; index < keys.size(); index++) {
            progress.checkCanceled();
            long key = textIds.isEmpty() ? keys.get(index) : ranksByTextId[(int) keys.get(index)];
            positionsByKey.addPair(isDescending ? ~key : key, positions.get(index));
        }
        LongColumn sorted = positionsByKey.buildSortedValues();
        LongColumn empty = emptyPositions.build();
        return Table.createLazyRows(
                rows.size(),
                index -> rows.get(index < sorted.size() ? sorted.getInt(index) : empty.getInt(index - sorted.size())));
    }

    /** Returns a number that sorts as {@code value} does. */
    private static long toOrderedBits(double value) {
        long bits = Double.doubleToLongBits(value);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    /** Each distinct text is ranked once, since texts repeat in long tables. */
    private static int[] rankTexts(Object2IntMap<String> textIds) {
        int[] ranksByTextId = new int[textIds.size()];
        int rank = 0;
        for (String text :
                textIds.keySet().stream().sorted(NaturalOrder::compare).toList()) {
            ranksByTextId[textIds.getInt(text)] = rank++;
        }
        return ranksByTextId;
    }
}
