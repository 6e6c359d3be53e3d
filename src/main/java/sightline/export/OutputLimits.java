package sightline.export;

import java.util.List;
import java.util.stream.Stream;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Units;

/**
 * The limits of the output.
 *
 * @param maxRows per table
 * @param width of the terminal, in characters
 */
public record OutputLimits(int maxRows, int width) {
    public static final OutputLimits NONE = new OutputLimits(Integer.MAX_VALUE, Integer.MAX_VALUE);

    List<Row> limitRows(Table table) {
        return table.rows().subList(0, Math.min(maxRows, table.rows().size()));
    }

    /** Returns the number of omitted rows, if there are any, and then the table's notes. */
    List<String> formatNotes(Table table) {
        int omittedCount = table.rows().size() - limitRows(table).size();
        Stream<String> additional = omittedCount == 0
                ? Stream.empty()
                : Stream.of("... and " + Units.formatCount(omittedCount, "more row") + " (--top 0 shows all).");
        return Stream.concat(additional, table.formatNotes().stream()).toList();
    }
}
