package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sightline.table.Column;
import sightline.table.Table;

/** Writes tab-separated values with no quoting, as nsys does. Control characters are escaped, and an empty line follows each table but the last. */
public final class TsvWriter {
    private TsvWriter() {}

    static void writeTables(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        String gap = "";
        for (Table table : tables) {
            List<Column> columns = table.columns();
            out.write(gap
                    + columns.stream()
                            .map(column -> formatCell(column, column.name()))
                            .collect(Collectors.joining("\t"))
                    + "\n");
            gap = "\n";
            ParallelLineWriter.writeRows(
                    limits.limitRows(table),
                    (row, line) -> {
                        for (int index = 0; index < columns.size(); index++) {
                            line.append(index == 0 ? "" : "\t")
                                    .append(formatCell(columns.get(index), row.getCell(index)));
                        }
                    },
                    out);
        }
    }

    public static String formatCell(Column column, @Nullable Object cell) {
        return cell instanceof String text
                ? TextEscaper.escapeForSpreadsheet(TextEscaper.escapeForTerminal(text))
                : column.formatRaw(cell);
    }
}
