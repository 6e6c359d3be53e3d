package sightline.table;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** A condition on the rows of any table. */
public sealed interface RowFilter permits ColumnFilter, WordFilter {
    /** Returns a factory for the test of one reader's indexes. Throws {@link BadInputException} if it does not apply to {@code table}. */
    Function<RowReader, IntPredicate> compileFilter(Table table);

    /**
     * Parses the text of a filter field: column filters and plain words, separated by spaces. Double quotes enclose a
     * value or a word that has spaces or operators.
     */
    static List<RowFilter> parseFilters(String text) {
        return Pattern.compile("(?:([\\w%]+)\\s*(" + ColumnFilter.OPERATORS
                        + ")(?:\\s+(?![\\w%]+\\s*[!<>=~]))?)?(?:\"([^\"]*)\"?|(\\S*))")
                .matcher(text)
                .results()
                .filter(term -> !term.group().isEmpty())
                .<RowFilter>map(term -> {
                    String value = Objects.requireNonNullElse(term.group(3), term.group(4));
                    return term.group(1) == null
                            ? new WordFilter(value)
                            : new ColumnFilter(term.group(1), term.group(2), value);
                })
                .toList();
    }
}
