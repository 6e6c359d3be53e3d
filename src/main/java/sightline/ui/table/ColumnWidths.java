package sightline.ui.table;

import java.util.Arrays;
import java.util.List;
import sightline.table.Column;
import sightline.table.Role;

/** Distributes a table's width over its columns. Only text columns shrink, down to a minimum. */
final class ColumnWidths {
    private static final double MIN_NAME_WIDTH_PX = 300;
    private static final double MIN_TEXT_WIDTH_PX = 150;
    private static final double MAX_EXTRA_PADDING_PX = 44;

    private ColumnWidths() {}

    static void fitColumns(List<ColumnView> columns, double available) {
        double[] preferredWidths =
                columns.stream().mapToDouble(ColumnView::getPreferredWidth).toArray();
        double[] minWidths = new double[preferredWidths.length];
        Arrays.setAll(
                minWidths,
                index -> Math.min(
                        preferredWidths[index] - columns.get(index).getShrinkableWidth(),
                        getMinWidth(columns.get(index).getColumn())));
        double totalPreferredWidth = Arrays.stream(preferredWidths).sum();
        double totalMinWidth = Arrays.stream(minWidths).sum();
        double grantedFraction = totalPreferredWidth <= available
                ? 1
                : Math.max(0, available - totalMinWidth) / (totalPreferredWidth - totalMinWidth + 1);
        double extraPadding =
                Math.min(MAX_EXTRA_PADDING_PX, Math.max(0, available - totalPreferredWidth) / preferredWidths.length);
        for (int index = 0; index < preferredWidths.length; index++) {
            columns.get(index)
                    .setWidth(minWidths[index]
                            + (preferredWidths[index] - minWidths[index]) * grantedFraction
                            + extraPadding);
        }
    }

    private static double getMinWidth(Column column) {
        if (column.isNumber()) {
            return Double.MAX_VALUE;
        }
        return column.role() == Role.NAME ? MIN_NAME_WIDTH_PX : MIN_TEXT_WIDTH_PX;
    }
}
