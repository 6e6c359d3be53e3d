package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;

/** Writes RFC 4180 with line feeds. With several tables, each follows a line {@code # name}. */
final class CsvWriter {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();

    private CsvWriter() {}

    static void writeTables(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        String gap = "";
        for (Table table : tables) {
            if (tables.size() > 1) {
                out.write(gap + "# " + table.name() + "\n");
                gap = "\n";
            }
            FORMAT.printRecord(
                    out,
                    table.columns().stream()
                            .map(column -> TextEscaper.escapeForSpreadsheet(column.name()))
                            .toArray());
            ParallelLineWriter.writeRows(
                    limits.limitRows(table), (row, line) -> appendRow(table.columns(), row, line), out);
        }
    }

    private static void appendRow(List<Column> columns, Row row, StringBuilder line) throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            Object cell = row.getCell(i);
            if (cell instanceof Number) {
                line.append(i == 0 ? "" : ",").append(columns.get(i).formatRaw(cell));
            } else {
                FORMAT.print(cell == null ? null : TextEscaper.escapeForSpreadsheet(cell.toString()), line, i == 0);
            }
        }
    }
}
