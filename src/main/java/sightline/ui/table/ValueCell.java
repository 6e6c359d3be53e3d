package sightline.ui.table;

import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.TableCell;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.TreePath;
import sightline.ui.widget.FractionBar;
import sightline.ui.widget.TextWidths;
import sightline.ui.widget.Widgets;

/** A formatted cell: left-aligned text, or a right-aligned number with its unit and an optional bar. */
final class ValueCell extends TableCell<Row, Row> {
    private static final PseudoClass ZERO = PseudoClass.getPseudoClass("zero");
    private static final PseudoClass NOISE = PseudoClass.getPseudoClass("noise");
    private static final double PADDING = 8;
    private static final double BAR_HEIGHT = 8;
    private static final int MAX_TOOLTIP_LENGTH = 2000;

    private final ColumnView columnView;
    private final @Nullable FractionBar bar;

    private final TreeState tree;
    private final InvalidationListener textUpdater = _ -> updateText();

    ValueCell(ColumnView columnView, TreeState tree) {
        this.columnView = columnView;
        this.tree = tree;
        getStyleClass().add(columnView.getStyleClass());
        bar = columnView.hasBar() ? new FractionBar(columnView.isDiverging()) : null;
        setOnMouseEntered(_ -> setTooltip(createTooltip()));
        columnView.getView().widthProperty().addListener(new WeakInvalidationListener(textUpdater));
    }

    private void updateText() {
        Row row = getItem();
        setText(row == null ? null : columnView.abbreviateCell(row));
    }

    @Override
    protected void updateItem(@Nullable Row row, boolean empty) {
        super.updateItem(row, empty);
        updateText();
        setGraphic(Optional.ofNullable(row)
                .flatMap(columnView::findNode)
                .map(this::createDisclosure)
                .orElse(null));
        pseudoClassStateChanged(
                ZERO, row != null && columnView.sortsDescendingFirst() && row.getDouble(columnView.getIndex()) == 0);
        if (bar != null) {
            bar.setVisible(row != null && row.getCell(columnView.getIndex()) != null);
            bar.setFraction(row == null ? 0 : columnView.getBarFraction(row));
            bar.pseudoClassStateChanged(NOISE, row != null && columnView.isInsignificant(row));
        }
    }

    /** Returns the indentation of a node, with an arrow that expands and collapses it. */
    private Node createDisclosure(TreePath path) {
        HBox box = Widgets.withStyle(new HBox(), "disclosure");
        box.setMinWidth(ColumnView.INDENT_PX * (path.getDepth() + 1));
        if (tree.hasChildren(path)) {
            box.getChildren().add(new FontIcon(tree.isExpanded(path) ? Feather.CHEVRON_DOWN : Feather.CHEVRON_RIGHT));
            box.setOnMouseClicked(click -> {
                tree.setExpanded(path, !tree.isExpanded(path));
                click.consume();
            });
        }
        return box;
    }

    /** Returns a tooltip with the exact value of a rounded number, or with the full text of a truncated name. */
    private @Nullable Tooltip createTooltip() {
        Row row = getItem();
        if (row == null || row.getCell(columnView.getIndex()) == null) {
            return null;
        }
        Column column = columnView.getColumn();
        String exact = column.formatRaw(row.getCell(columnView.getIndex()));
        if (column.isNumber()) {
            return column.getHeading().equals(column.name()) ? null : new Tooltip(column.name() + ": " + exact);
        }
        return getGraphic() != null
                        || !columnView.formatCell(row).equals(getText())
                        || TextWidths.measureText(getText(), getFont()) > getWidth() - 2 * PADDING
                ? new Tooltip(exact.substring(0, Math.min(exact.length(), MAX_TOOLTIP_LENGTH)))
                : null;
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        if (bar != null) {
            // The skin replaces the children whenever the text is set or cleared.
            if (bar.getParent() == null) {
                bar.setManaged(false);
                getChildren().add(bar);
                bar.applyCss();
            }
            double availableWidth = Math.max(0, getWidth() - columnView.getTextWidth() - 3 * PADDING);
            bar.resizeRelocate(PADDING, snapPositionY((getHeight() - BAR_HEIGHT) / 2), availableWidth, BAR_HEIGHT);
        }
    }
}
