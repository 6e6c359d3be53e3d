package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.table.Row;
import sightline.table.Table;

/** A self-contained page. It has no script, and its policy forbids loading anything. */
public record HtmlPage(String title, List<Section> sections) {

    private static final String STYLE = """
            body { font: 14px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 1200px; margin: 24px auto; padding: 0 16px; }
            h1 { font-size: 22px; } h2 { font-size: 16px; margin: 28px 0 8px; } h1, h2, p, td { overflow-wrap: anywhere; }
            p { margin: 4px 0; max-width: 70em; }
            .headline { font-size: 16px; font-weight: 600; margin: 16px 0 4px; }
            .note { color: #59636e; font-size: 13px; } .warning { color: #9a6700; } .failure { color: #c8402a; font-weight: 600; }
            figure { margin: 12px 0; } svg { max-width: 100%; height: auto; border: 1px solid #d1d9e0; }
            .table { overflow-x: auto; } table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
            th, td { padding: 3px 10px; border-bottom: 1px solid #e6e9ec; text-align: left; vertical-align: top; }
            th { background: #f6f8fa; } td { white-space: pre-wrap; } .long { min-width: 24em; } .short { white-space: pre; }
            .number { text-align: right; white-space: nowrap; }
            """;

    private static final int MAX_SHORT_TEXT_LENGTH = 48;

    public sealed interface Section {}

    public record Heading(String text) implements Section {}

    public record Paragraph(Style style, String text) implements Section {}

    /** {@code svg} is the markup of an image, and is written as it is. */
    public record Image(String svg) implements Section {}

    public record TableSection(Table table) implements Section {}

    public enum Style {
        HEADLINE,
        PLAIN,
        NOTE,
        WARNING,
        FAILURE
    }

    public static HtmlPage fromTables(List<Table> tables) {
        return new HtmlPage(
                "Sightline", tables.stream().<Section>map(TableSection::new).toList());
    }

    public void writePage(OutputLimits limits, Writer out) throws IOException {
        out.write("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                + "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                + "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                + "<style>\n" + STYLE + "</style>\n" + formatElement("title", "", title) + "</head><body>\n"
                + formatElement("h1", "", title));
        for (Section section : sections) {
            switch (section) {
                case Heading heading -> out.write(formatElement("h2", "", heading.text));
                case Paragraph paragraph ->
                    out.write(formatElement("p", paragraph.style.name().toLowerCase(Locale.ROOT), paragraph.text));
                case Image image -> out.write("<figure>" + image.svg + "</figure>");
                case TableSection table -> writeTable(table.table, limits, out);
            }
            out.write("\n");
        }
        out.write("</body></html>\n");
    }

    /** Omits the columns that are empty. */
    private static void writeTable(Table table, OutputLimits limits, Writer out) throws IOException {
        out.write(formatElement("h2", "", table.title() + " (" + table.name() + ")"));
        List<Row> rows = limits.limitRows(table);
        int[] columns = IntStream.range(0, table.columns().size())
                .filter(index ->
                        rows.stream().anyMatch(row -> !row.getText(index).isEmpty()))
                .toArray();
        out.write("<div class=\"table\"><table>"
                + formatRow(
                        table,
                        columns,
                        "th",
                        index -> table.columns().get(index).getHeading()));
        for (Row row : rows) {
            out.write(formatRow(
                    table, columns, "td", index -> table.columns().get(index).formatForDisplay(row.getCell(index))));
        }
        out.write("</table></div>");
        for (String note : limits.formatNotes(table)) {
            out.write(formatElement("p", "note", note));
        }
    }

    private static String formatRow(Table table, int[] columns, String element, IntFunction<String> textByColumn) {
        return IntStream.of(columns)
                .mapToObj(index -> {
                    String text = textByColumn.apply(index);
                    return formatElement(
                            element,
                            table.columns().get(index).isNumber()
                                    ? "number"
                                    : text.length() > MAX_SHORT_TEXT_LENGTH ? "long" : "short",
                            text);
                })
                .collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    private static String formatElement(String name, String styleClass, String text) {
        return "<" + name + (styleClass.isEmpty() ? "" : " class=\"" + styleClass + "\"") + ">"
                + TextEscaper.escapeForHtml(text) + "</" + name + ">";
    }
}
