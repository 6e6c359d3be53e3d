package sightline.table;

import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Keeps the rows with {@code word} in a text, ignoring case, or with an identifier that equals it. */
record WordFilter(String word) implements RowFilter {
    @Override
    public Function<RowReader, IntPredicate> compileFilter(Table table) {
        String lowerCase = word.toLowerCase(Locale.ROOT);
        boolean isNumber = word.matches("\\d+");
        int[] columns = IntStream.range(0, table.columns().size())
                .filter(column -> !table.columns().get(column).isNumber()
                        || (isNumber && table.columns().get(column).unit() == Unit.ID))
                .toArray();
        return reader -> {
            Predicate<String> hasWord =
                    new CachedTextTest(text -> text.toLowerCase(Locale.ROOT).contains(lowerCase));
            return index -> {
                for (int column : columns) {
                    Object cell = reader.getCell(index, column);
                    if (cell instanceof String text
                            ? hasWord.test(text)
                            : cell != null && cell.toString().equals(word)) {
                        return true;
                    }
                }
                return false;
            };
        };
    }
}
