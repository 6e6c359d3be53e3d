package sightline.table;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.util.BadInputException;

/** Finds a column by the name that a user typed: in any case, with any separators, and with or without its unit. */
public final class ColumnNames {
    private static final Pattern UNIT = Pattern.compile("\\s*\\([^()]*\\)$");
    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

    /** The abbreviations in the headers of nsys, by the name that all other tables use. */
    private static final Map<String, String> ABBREVIATIONS = Map.of("stream", "strm", "thread", "tid");

    private ColumnNames() {}

    /** Returns the name in SQL and in filters, such as {@code total_time_ns} or {@code time_percent}. */
    public static String toIdentifier(Column column) {
        return toSnakeCase(column.name());
    }

    private static String toSnakeCase(String name) {
        return SEPARATORS
                .matcher(name.replace("%", " percent").toLowerCase(Locale.ROOT))
                .replaceAll(" ")
                .strip()
                .replace(' ', '_');
    }

    private static String stripUnit(Column column) {
        return toSnakeCase(UNIT.matcher(column.name()).replaceFirst(""));
    }

    private static boolean isSameName(String identifier, String name) {
        return identifier.replace("_", "").equals(toSnakeCase(name).replace("_", ""));
    }

    /** Returns true if {@code name} includes the unit of {@code column}, or if that has none. */
    static boolean includesUnit(Column column, String name) {
        return isSameName(toIdentifier(column), name);
    }

    static boolean hasColumn(Table table, String name) {
        return !findCandidates(table, name).isEmpty();
    }

    private static List<Column> findCandidates(Table table, String name) {
        String abbreviation = ABBREVIATIONS.getOrDefault(toSnakeCase(name), name);
        return Stream.<Predicate<Column>>of(
                        column -> column.name().equals(name),
                        column -> includesUnit(column, name),
                        column -> isSameName(stripUnit(column), name),
                        column -> includesUnit(column, abbreviation),
                        column -> column.role() == Role.NAME && isSameName("name", name))
                .map(matches -> table.columns().stream().filter(matches).toList())
                .filter(columns -> !columns.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Throws {@link BadInputException} with the valid names if no column has {@code name}, or several do. */
    public static int resolveColumn(Table table, String name) {
        List<Column> candidates = findCandidates(table, name);
        String subject = table.name().isEmpty() ? "The table" : table.name();
        if (candidates.isEmpty()) {
            throw new BadInputException(subject + " has no column '" + name + "'. Its columns are "
                    + table.columns().stream()
                            .map(column -> formatShortestName(table, column))
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        if (candidates.size() > 1) {
            throw new BadInputException(subject + " has several columns '" + name + "': write "
                    + candidates.stream().map(ColumnNames::toIdentifier).collect(Collectors.joining(" or ")) + ".");
        }
        return table.columns().indexOf(candidates.getFirst());
    }

    private static String formatShortestName(Table table, Column column) {
        return findCandidates(table, stripUnit(column)).equals(List.of(column))
                ? stripUnit(column)
                : toIdentifier(column);
    }
}
