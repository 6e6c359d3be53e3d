package sightline.timeline.rows;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import sightline.table.Column;

/**
 * Orders the rank rows by descending metric, and then by rank.
 *
 * @param byRank ranks without a value come last
 */
public record RankOrder(Column column, Map<Integer, Number> byRank) {
    public static final RankOrder BY_RANK = new RankOrder(Column.createId("Rank"), Map.of());

    Comparator<TimelineRow> createComparator() {
        return Comparator.comparingDouble(
                row -> findMetric(row).map(metric -> -metric.doubleValue()).orElse(Double.POSITIVE_INFINITY));
    }

    /** Returns the formatted metric of a rank row, or else the row's own detail. */
    String formatDetail(TimelineRow row) {
        return findMetric(row).map(metric -> column.formatForDisplay(metric)).orElse(row.getDetail());
    }

    private Optional<Number> findMetric(TimelineRow row) {
        return row.getProcess()
                .filter(process -> row.getKind() == TimelineRow.Kind.PROCESS
                        && process.getRank().isPresent())
                .map(process -> byRank.get(process.getRank().getAsInt()));
    }
}
