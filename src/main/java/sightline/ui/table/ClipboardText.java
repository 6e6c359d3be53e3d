package sightline.ui.table;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import sightline.export.TsvWriter;
import sightline.table.Row;
import sightline.util.BadInputException;
import sightline.util.Progress;
import sightline.util.Units;

/** Formats rows as tab-separated values with a header, for pasting into a spreadsheet. */
final class ClipboardText {
    /** The row limit of common spreadsheets. */
    private static final int MAX_ROWS = 1 << 20;

    private ClipboardText() {}

    static String formatRows(List<ColumnView> columns, List<Row> rows, Progress progress) {
        if (rows.size() > MAX_ROWS) {
            throw new BadInputException(Units.formatCount(rows.size(), "row")
                    + " are too many for the clipboard: export the table instead.");
        }
        StringJoiner lines = new StringJoiner("\n", "", "\n");
        lines.add(formatLine(columns, columnView -> columnView.getColumn().name()));
        for (Row row : rows) {
            progress.checkCanceled();
            lines.add(formatLine(
                    columns,
                    columnView -> TsvWriter.formatCell(columnView.getColumn(), row.getCell(columnView.getIndex()))));
        }
        return lines.toString();
    }

    private static String formatLine(List<ColumnView> columns, Function<ColumnView, String> cell) {
        return columns.stream().map(cell).collect(Collectors.joining("\t"));
    }
}
