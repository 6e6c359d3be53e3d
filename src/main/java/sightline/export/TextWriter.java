package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.util.NameAbbreviator;

/** Writes tables for a terminal. To fit its width, it drops minor columns first, and then truncates long names. */
public final class TextWriter {
    private static final String COLUMN_SEPARATOR = "  ";
    private static final int PREFERRED_TEXT_WIDTH = 44;
    private static final int MIN_TEXT_WIDTH = 16;
    private static final int MAX_PARAGRAPH_WIDTH = 110;
    private static final int MAX_DISTINGUISHED_ROWS = 10_000;

    private final Table table;
    private final List<Row> rows;
    private final int[] widths;
    private final List<Integer> visibleColumns = new ArrayList<>();
    private final Map<Integer, NameAbbreviator> abbreviators = new HashMap<>();

    private TextWriter(Table table, List<Row> rows) {
        this.table = table;
        this.rows = rows;
        widths = table.columns().stream()
                .mapToInt(column -> column.getHeading().length())
                .toArray();
        boolean[] filled = new boolean[widths.length];
        for (Row row : rows) {
            for (int i = 0; i < widths.length; i++) {
                String cell = formatCell(row, i);
                widths[i] = Math.max(widths[i], cell.length());
                filled[i] |= !cell.isEmpty();
            }
        }
        IntStream.range(0, widths.length).filter(i -> filled[i]).forEach(visibleColumns::add);
        if (visibleColumns.isEmpty()) {
            IntStream.range(0, widths.length).forEach(visibleColumns::add);
        }
    }

    static void writeTables(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        String gap = "";
        for (Table table : tables) {
            out.write(gap + wrapText(table.title() + " (" + table.name() + ")", "", limits.width()));
            gap = "\n";
            if (!table.isEmpty()) {
                List<Row> rows = limits.limitRows(table);
                new TextWriter(
                                table,
                                TreePath.isTree(table)
                                        ? TreePath.indentNames(
                                                rows,
                                                table.findColumn(Role.NAME).orElseThrow())
                                        : rows)
                        .fitToWidth(limits.width())
                        .writeRows(out);
            }
            for (String note : limits.formatNotes(table)) {
                out.write(wrapText(note, COLUMN_SEPARATOR, limits.width()));
            }
        }
    }

    /** Escapes and wraps a paragraph. Every line is indented and terminated. */
    public static String wrapText(String text, String indent, int terminalWidth) {
        int width = Math.min(terminalWidth, MAX_PARAGRAPH_WIDTH);
        StringBuilder lines = new StringBuilder(indent);
        int used = 0;
        for (String word : TextEscaper.escapeForTerminal(text).split(" ", -1)) {
            if (used > 0 && indent.length() + used + 1 + word.length() > width) {
                lines.append('\n').append(indent);
                used = 0;
            } else if (used > 0) {
                lines.append(' ');
                used++;
            }
            lines.append(word);
            used += word.length();
        }
        return lines.append('\n').toString();
    }

    private TextWriter fitToWidth(int width) {
        dropColumns(Set.of(Role.STDDEV), PREFERRED_TEXT_WIDTH, width);
        dropColumns(Set.of(Role.DETAIL), PREFERRED_TEXT_WIDTH, width);
        dropColumns(Set.of(Role.METRIC, Role.MEAN), MIN_TEXT_WIDTH + 4, width);
        dropColumns(Set.of(Role.BYTES, Role.SHARE, Role.INCLUSIVE), MIN_TEXT_WIDTH, width);
        dropColumns(Set.of(Role.QUALIFIER), MIN_TEXT_WIDTH, width);
        int longest = Math.min(width, Arrays.stream(widths).max().orElse(0));
        int cap = IntStream.rangeClosed(MIN_TEXT_WIDTH, longest)
                .filter(text -> computeWidth(text) <= width)
                .max()
                .orElse(MIN_TEXT_WIDTH);
        visibleColumns.stream()
                .filter(i -> !getColumn(i).isNumber())
                .forEach(i -> widths[i] = Math.min(widths[i], cap));
        return this;
    }

    /** Drops columns from the right, but keeps at least two. */
    private void dropColumns(Set<Role> roles, int textWidth, int width) {
        for (int index = visibleColumns.size() - 1;
                index >= 0 && visibleColumns.size() > 2 && computeWidth(textWidth) > width;
                index--) {
            if (roles.contains(getColumn(visibleColumns.get(index)).role())) {
                visibleColumns.remove(/* index */ index);
            }
        }
    }

    private long computeWidth(int textWidth) {
        return visibleColumns.stream()
                .mapToLong(i -> COLUMN_SEPARATOR.length()
                        + (getColumn(i).isNumber() ? widths[i] : Math.min(widths[i], textWidth)))
                .sum();
    }

    private void writeRows(Writer out) throws IOException {
        visibleColumns.forEach(i -> abbreviators.put(
                i,
                new NameAbbreviator(
                        getColumn(i).isNumber()
                                ? Stream.of()
                                : rows.stream().limit(MAX_DISTINGUISHED_ROWS).map(row -> formatCell(row, i)))));
        out.write(formatLine(i -> getColumn(i).getHeading()) + "\n");
        out.write(formatLine(i -> "-".repeat(widths[i])) + "\n");
        ParallelLineWriter.writeRows(rows, (row, line) -> line.append(formatLine(i -> formatCell(row, i))), out);
    }

    private String formatLine(IntFunction<String> cellProvider) {
        StringBuilder line = new StringBuilder();
        for (int i : visibleColumns) {
            String cell = Objects.requireNonNull(abbreviators.get(i)).abbreviateName(cellProvider.apply(i), widths[i]);
            String padding = " ".repeat(widths[i] - cell.length());
            line.append(COLUMN_SEPARATOR).append(getColumn(i).isNumber() ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing();
    }

    private String formatCell(Row row, int index) {
        return TextEscaper.escapeForTerminal(getColumn(index).formatForDisplay(row.getCell(index)));
    }

    private Column getColumn(int index) {
        return table.columns().get(index);
    }
}
