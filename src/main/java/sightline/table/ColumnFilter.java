package sightline.table;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.util.BadInputException;
import sightline.util.DurationParser;
import sightline.util.SizeParser;
import sightline.util.Units;

/** A comparison of one column with a value of that column's type, such as {@code duration>1ms}. */
public record ColumnFilter(String columnName, String operator, String value) implements RowFilter {
    static final String OPERATORS = "[<>!=]=|!~|[<>=~]";

    private static final Pattern SYNTAX =
            Pattern.compile("(?s)\\s*([^!<>=~]*[^!<>=~\\s])\\s*(" + OPERATORS + ")\\s*(?:\"(.*)\"|(.*?))\\s*");
    private static final Pattern NUMBER = Pattern.compile("-?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,3})?");

    public static ColumnFilter parseFilter(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new BadInputException(
                    "'" + text
                            + "' is not a filter such as duration>1ms, stream=14 or name~halo. The operators are = != < <= > >= ~ !~. In a shell, quote the filter.");
        }
        return new ColumnFilter(
                parts.group(1), parts.group(2), Objects.requireNonNullElse(parts.group(3), parts.group(4)));
    }

    @Override
    public Function<RowReader, IntPredicate> compileFilter(Table table) {
        int index = ColumnNames.resolveColumn(table, columnName);
        Column column = table.columns().get(index);
        if (column.isNumber() ? operator.endsWith("~") : operator.startsWith("<") || operator.startsWith(">")) {
            throw new BadInputException("The column " + columnName
                    + (column.isNumber()
                            ? " has numbers: compare it with = != < <= > or >=."
                            : " has text: compare it with = != ~ or !~."));
        }
        boolean isNegated = operator.startsWith("!");
        if (!column.isNumber()) {
            Predicate<String> condition = compileTextTest();
            return reader -> {
                Predicate<String> matches = new CachedTextTest(condition);
                return row -> matches.test(Objects.toString(reader.getCell(row, index), "")) != isNegated;
            };
        }
        if (value.isEmpty() && operator.matches("[!=]?=")) {
            return reader -> row -> (reader.getCell(row, index) == null) != isNegated;
        }
        DoublePredicate condition = compileNumberTest(column);
        return reader -> row -> reader.getCell(row, index) instanceof Number number
                && condition.test(number.doubleValue()) != isNegated;
    }

    private List<String> splitAlternatives() {
        return List.of(value.split("\\|", -1));
    }

    private Predicate<String> compileTextTest() {
        if (operator.endsWith("~")) {
            List<String> parts = splitAlternatives().stream()
                    .map(part -> part.toLowerCase(Locale.ROOT))
                    .toList();
            return text -> parts.stream().anyMatch(text.toLowerCase(Locale.ROOT)::contains);
        }
        List<String> alternatives = splitAlternatives();
        return text -> text.equals(value) || alternatives.contains(text.strip());
    }

    private DoublePredicate compileNumberTest(Column column) {
        if (operator.matches("[!=]?=")) {
            double[] alternatives = splitAlternatives().stream()
                    .mapToDouble(text -> parseNumber(text, column))
                    .sorted()
                    .toArray();
            return number -> Arrays.binarySearch(alternatives, number + 0.0) >= 0;
        }
        double limit = parseNumber(value, column);
        return switch (operator) {
            case "<" -> number -> number < limit;
            case "<=" -> number -> number <= limit;
            case ">" -> number -> number > limit;
            default -> number -> number >= limit;
        };
    }

    /** A time or a size in MB needs a unit, unless the name of the column has it. */
    private double parseNumber(String text, Column column) {
        String number = column.unit() == Unit.PERCENT ? text.replaceFirst("\\s*%$", "") : text;
        boolean isPlain = NUMBER.matcher(number).matches();
        if (isPlain
                && (ColumnNames.includesUnit(column, columnName)
                        || column.unit() == Unit.BYTES
                        || column.unit() == Unit.PERCENT)) {
            return Double.parseDouble(number) + 0.0;
        }
        return switch (column.unit()) {
            case NANOSECONDS, TIMESTAMP -> (double) DurationParser.parseDurationNs(text);
            case BYTES -> parseSignedBytes(text);
            case MEGABYTES -> parseSignedBytes(text) / Units.BYTES_PER_MEGABYTE;
            case MEGABYTES_PER_SECOND -> parseSignedBytes(text.replaceFirst("/s$", "")) / Units.BYTES_PER_MEGABYTE;
            case TEXT, ID, COUNT, PERCENT, RATIO, NUMBER -> {
                if (!isPlain) {
                    throw new BadInputException(
                            "'" + text + "' is not a number, which the column " + columnName + " needs.");
                }
                yield Double.parseDouble(number) + 0.0;
            }
        };
    }

    private static double parseSignedBytes(String text) {
        double bytes = (double) SizeParser.parseBytes("The value", text.replaceFirst("^-", ""));
        return text.startsWith("-") ? 0 - bytes : bytes;
    }
}
