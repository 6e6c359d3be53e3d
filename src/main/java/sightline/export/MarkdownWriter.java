package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.table.Column;
import sightline.table.Table;

/** Writes Markdown tables with formatted units. */
final class MarkdownWriter {
    private MarkdownWriter() {}

    static void writeTables(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        String gap = "";
        for (Table table : tables) {
            out.write(gap + "## " + TextEscaper.escapeForMarkdown(table.title()) + " (`" + table.name() + "`)\n");
            gap = "\n";
            List<Column> columns = table.columns();
            if (!table.isEmpty()) {
                out.write("\n"
                        + formatLine(columns.stream().map(column -> TextEscaper.escapeForMarkdown(column.getHeading())))
                        + "\n");
                out.write(formatLine(columns.stream().map(column -> column.isNumber() ? "---:" : "---")) + "\n");
            }
            ParallelLineWriter.writeRows(
                    limits.limitRows(table),
                    (row, line) -> line.append(formatLine(IntStream.range(0, columns.size())
                            .mapToObj(i -> formatCell(columns.get(i), row.getCell(i))))),
                    out);
            for (String note : limits.formatNotes(table)) {
                out.write("\n" + TextEscaper.escapeForMarkdown(note) + "\n");
            }
        }
    }

    private static String formatCell(Column column, @Nullable Object cell) {
        return cell instanceof String text ? TextEscaper.escapeForMarkdown(text) : column.formatForDisplay(cell);
    }

    private static String formatLine(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |"));
    }
}
