package sightline.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.util.BadInputException;

/** The units of {@code --timeunit}, with the headers and the precision that nsys gives them. */
public enum TimeUnitConversion {
    NANOSECONDS("ns", "nsec", 1, 0),
    MICROSECONDS("us", "usec", 1e3, 3),
    MILLISECONDS("ms", "msec", 1e6, 4),
    SECONDS("sec", "seconds", 1e9, 4);

    private static final String NANOSECONDS_SUFFIX = "(ns)";

    private final String symbol;
    private final String alias;
    private final double nanosecondsPerUnit;
    private final int decimals;

    TimeUnitConversion(String symbol, String alias, double nanosecondsPerUnit, int decimals) {
        this.symbol = symbol;
        this.alias = alias;
        this.nanosecondsPerUnit = nanosecondsPerUnit;
        this.decimals = decimals;
    }

    /** Accepts any prefix of one unit's names, such as {@code us} or {@code milli}. */
    public static TimeUnitConversion parseUnit(String text) {
        String prefix = text.toLowerCase(Locale.ROOT);
        List<TimeUnitConversion> matches = Stream.of(values())
                .filter(unit -> unit.alias.startsWith(prefix)
                        || unit.name().toLowerCase(Locale.ROOT).startsWith(prefix))
                .toList();
        if (matches.size() != 1) {
            throw new BadInputException("'" + text + "' is not a time unit: use ns, us, ms or sec.");
        }
        return matches.getFirst();
    }

    public Table convertTable(Table table) {
        if (this == NANOSECONDS) {
            return table;
        }
        int[] timeColumns = IntStream.range(0, table.columns().size())
                .filter(index -> table.columns().get(index).name().endsWith(NANOSECONDS_SUFFIX))
                .toArray();
        List<Column> columns = new ArrayList<>(table.columns());
        for (int index : timeColumns) {
            columns.set(
                    index,
                    new Column(
                            columns.get(index).name().replace(NANOSECONDS_SUFFIX, "(" + symbol + ")"),
                            Unit.NUMBER,
                            decimals,
                            columns.get(index).role()));
        }
        return new Table(
                table.name(),
                table.title(),
                columns,
                Table.createLazyRows(table.rows().size(), position -> {
                    Row row = table.rows().get(position);
                    List<@Nullable Object> cells = new ArrayList<>(row.cells());
                    for (int index : timeColumns) {
                        cells.set(
                                index,
                                cells.get(index) instanceof Number time
                                        ? time.doubleValue() / nanosecondsPerUnit
                                        : null);
                    }
                    return new Row(cells, row.keys());
                }),
                table.diagnostics());
    }
}
