package sightline.query;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventRef;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** The time ranges of a result that has the columns {@code start_ns} and {@code duration_ns}, and optionally {@code rank}. */
public final class ResultRanges {
    private final Table table;
    private final int startColumn;
    private final int durationColumn;
    private final int rankColumn;

    private ResultRanges(Table table) {
        this.table = table;
        List<String> names = table.columns().stream()
                .map(column -> column.isNumber() ? column.name().toLowerCase(Locale.ROOT) : "")
                .toList();
        startColumn = names.indexOf("start_ns");
        durationColumn = names.indexOf("duration_ns");
        rankColumn = names.indexOf("rank");
    }

    public static Optional<ResultRanges> findRanges(Table table) {
        return Optional.of(new ResultRanges(table))
                .filter(ranges -> ranges.startColumn >= 0 && ranges.durationColumn >= 0);
    }

    private Optional<TimeRange> findRange(Row row) {
        return row.getCell(startColumn) == null || row.getCell(durationColumn) == null
                ? Optional.empty()
                : Optional.of(new TimeRange(
                        row.getLong(startColumn), row.getLong(startColumn) + row.getLong(durationColumn)));
    }

    private int getRank(Row row) {
        return rankColumn < 0 || row.getCell(rankColumn) == null ? -1 : (int) row.getLong(rankColumn);
    }

    private int getRank(EventRef event) {
        return rankColumn < 0 ? -1 : event.process().getRank().orElse(-1);
    }

    /** Returns the table with a {@link TimeRange} as the key of each row. */
    public Table addKeys() {
        return table.withRows(Table.createLazyRows(table.rows().size(), index -> {
            Row row = table.rows().get(index);
            return row.withKey(findRange(row).orElse(null));
        }));
    }

    /** Selects the events that are rows of the result or, if {@code isEvent} rejects its first range, those inside its rows. */
    public Predicate<EventRef> createEventFilter(Predicate<TimeRange> isEvent, Progress progress) {
        boolean areEvents = table.rows().stream()
                .flatMap(row -> findRange(row).stream())
                .findFirst()
                .filter(isEvent)
                .isPresent();
        GroupMap<Integer, PairSorter> endsByStart = new GroupMap<>(PairSorter::new);
        for (Row row : table.rows()) {
            progress.checkCanceled();
            findRange(row)
                    .ifPresent(range -> endsByStart.getOrCreate(getRank(row)).addPair(range.fromNs(), range.toNs()));
        }
        Map<Integer, Predicate<TimeRange>> filtersByRank = new HashMap<>();
        endsByStart
                .asMap()
                .forEach((rank, ranges) ->
                        filtersByRank.put(rank, areEvents ? matchEqualRanges(ranges) : matchInnerRanges(ranges)));
        return event -> filtersByRank.getOrDefault(getRank(event), _ -> false).test(event.getTimeRange());
    }

    private static Predicate<TimeRange> matchEqualRanges(PairSorter ranges) {
        LongColumnBuilder sortedStarts = new LongColumnBuilder();
        ranges.forEachSorted((startNs, _) -> sortedStarts.add(startNs));
        LongColumn starts = sortedStarts.build();
        LongColumn ends = ranges.buildSortedValues();
        return range -> {
            for (int index = starts.findFirstAtLeast(0, starts.size(), range.fromNs());
                    index < starts.size() && starts.get(index) == range.fromNs();
                    index++) {
                if (ends.get(index) == range.toNs()) {
                    return true;
                }
            }
            return false;
        };
    }

    private static Predicate<TimeRange> matchInnerRanges(PairSorter ranges) {
        IntervalSet.Builder union = new IntervalSet.Builder();
        ranges.forEachSorted(union::addInterval);
        IntervalSet times = union.build();
        return range -> times.contains(range.fromNs()) && times.getOverlapNs(range) == range.getLengthNs();
    }
}
