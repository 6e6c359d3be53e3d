package sightline.ui.table;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.TableColumn;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.TreePath;
import sightline.ui.widget.TextWidths;
import sightline.ui.widget.Widgets;
import sightline.util.NameAbbreviator;

/** The view of one table column: its cell formatting and its preferred width. */
final class ColumnView {
    private static final double FONT_SIZE = 12;
    private static final double PADDING = 20;
    private static final double SORT_ARROW_WIDTH_PX = 12;
    private static final double BAR_WIDTH_PX = 64;

    static final double INDENT_PX = 14;

    private final Column column;
    private final int index;
    private final boolean hasBar;
    private final boolean isDiverging;
    private final Predicate<Row> isInsignificant;
    private final TableColumn<Row, Row> view = new TableColumn<>();
    private NameAbbreviator abbreviator = new NameAbbreviator(Stream.of());
    private double barScale;
    private double textWidth;
    private double assignedWidth = -1;

    ColumnView(Column column, int index, boolean hasBar, Predicate<Row> isInsignificant, TreeState tree) {
        this.isInsignificant = isInsignificant;
        this.hasBar = hasBar;
        this.column = column;
        this.index = index;
        isDiverging = column.role() == Role.CHANGE;
        view.setText(column.getHeading());
        view.getStyleClass().add(getStyleClass());
        if (sortsDescendingFirst()) {
            view.getStyleClass().add("largest-first");
        }
        view.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        view.setCellFactory(_ -> new ValueCell(this, tree));
    }

    Column getColumn() {
        return column;
    }

    int getIndex() {
        return index;
    }

    TableColumn<Row, Row> getView() {
        return view;
    }

    String getStyleClass() {
        return column.isNumber() ? "number" : "words";
    }

    boolean sortsDescendingFirst() {
        return column.sortsDescendingFirst();
    }

    boolean isDiverging() {
        return isDiverging;
    }

    boolean hasBar() {
        return hasBar;
    }

    /** Returns the node of a row, if this column shows it. */
    Optional<TreePath> findNode(Row row) {
        return column.role() == Role.NAME ? row.findKey(TreePath.class) : Optional.empty();
    }

    String formatCell(Row row) {
        String text = Widgets.toSingleLine(formatWholeCell(row));
        return isDiverging && row.getDouble(index) > 0 ? "+" + text : text;
    }

    /** Two names can differ only near their ends. */
    private String formatWholeCell(Row row) {
        return findNode(row).map(TreePath::name).orElseGet(() -> column.formatForDisplay(row.getCell(index)));
    }

    /** Returns the text of a cell, with the parts of a long name that tell it from the others. */
    String abbreviateCell(Row row) {
        return column.role() == Role.NAME
                ? TextWidths.abbreviateToWidth(
                        abbreviator,
                        formatWholeCell(row),
                        Font.font(FONT_SIZE),
                        view.getWidth() - PADDING + 1 - getIndentWidth(row))
                : formatCell(row);
    }

    /** Sets the magnitude of the value that has a full bar. */
    void setBarScale(double size) {
        barScale = size;
    }

    double getBarFraction(Row row) {
        return barScale == 0 ? 0 : row.getDouble(index) / barScale;
    }

    boolean isInsignificant(Row row) {
        return isInsignificant.test(row);
    }

    double getTextWidth() {
        return textWidth;
    }

    void measureSample(List<Row> sample) {
        if (column.role() == Role.NAME) {
            abbreviator = new NameAbbreviator(sample.stream().map(this::formatWholeCell));
        }
        textWidth = sample.stream()
                        .map(this::formatCell)
                        .distinct()
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .limit(4)
                        .mapToDouble(text -> TextWidths.measureText(text, Font.font(FONT_SIZE)))
                        .max()
                        .orElse(0)
                + sample.stream().mapToDouble(this::getIndentWidth).max().orElse(0);
    }

    private double getIndentWidth(Row row) {
        return findNode(row).map(node -> INDENT_PX * (node.getDepth() + 1)).orElse(0.0);
    }

    double getPreferredWidth() {
        if (isResizedByUser()) {
            return view.getWidth();
        }
        double heading = TextWidths.measureText(column.getHeading(), Font.font(null, FontWeight.BOLD, FONT_SIZE - 1))
                + SORT_ARROW_WIDTH_PX;
        return PADDING + Math.max(heading, textWidth + (hasBar() ? BAR_WIDTH_PX * (isDiverging ? 2 : 1) : 0));
    }

    /** Returns the part of the preferred width that a numeric column can lose: half of a diverging bar. */
    double getShrinkableWidth() {
        return hasBar && isDiverging && !isResizedByUser() ? BAR_WIDTH_PX : 0;
    }

    void setWidth(double width) {
        if (!isResizedByUser()) {
            assignedWidth = Math.floor(width);
            view.setPrefWidth(assignedWidth);
        }
    }

    private boolean isResizedByUser() {
        return assignedWidth >= 0 && Math.abs(view.getWidth() - assignedWidth) > 1;
    }

    /** Returns the text in the column chooser. */
    @Override
    public String toString() {
        return column.getHeading();
    }
}
