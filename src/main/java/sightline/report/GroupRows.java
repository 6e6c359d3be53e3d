package sightline.report;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import sightline.analysis.scope.GroupMap;
import sightline.table.Row;
import sightline.table.Table;

/** Sorts groups and presents them as lazy table rows. */
public final class GroupRows {
    private GroupRows() {}

    /** Returns the rows in descending order of {@code total}. Ties keep their insertion order. */
    public static <K, G> List<Row> sortByTotal(
            GroupMap<K, G> groups, ToLongFunction<G> total, BiFunction<K, G, Row> rowFactory) {
        List<Map.Entry<K, G>> entries = List.copyOf(groups.asMap().entrySet());
        return sortByTotal(
                entries.size(),
                group -> total.applyAsLong(entries.get(group).getValue()),
                group -> rowFactory.apply(
                        entries.get(group).getKey(), entries.get(group).getValue()));
    }

    static List<Row> sortByTotal(int groupCount, IntToLongFunction total, IntFunction<Row> rowFactory) {
        long[] negatedTotals = new long[groupCount];
        Arrays.setAll(negatedTotals, group -> -total.applyAsLong(group));
        int[] order = IntStream.range(0, groupCount).toArray();
        LongArrays.radixSortIndirect(order, negatedTotals, true);
        return Table.createLazyRows(groupCount, index -> rowFactory.apply(order[index]));
    }

    public static <K, G> List<Row> sortByComparator(
            GroupMap<K, G> groups, Comparator<Map.Entry<K, G>> order, BiFunction<K, G, Row> rowFactory) {
        List<Map.Entry<K, G>> entries =
                groups.asMap().entrySet().stream().sorted(order).toList();
        return Table.createLazyRows(
                entries.size(),
                index -> rowFactory.apply(
                        entries.get(index).getKey(), entries.get(index).getValue()));
    }
}
