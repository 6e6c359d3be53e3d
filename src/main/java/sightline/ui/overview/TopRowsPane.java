package sightline.ui.overview;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.ui.model.RunModel;
import sightline.ui.widget.FractionBar;
import sightline.ui.widget.TextWidths;
import sightline.ui.widget.Widgets;
import sightline.util.NameAbbreviator;

/** Shows the first rows of each API's main summary. */
final class TopRowsPane extends VBox {
    private final RunModel model;
    private final Consumer<Report> showReport;

    TopRowsPane(RunModel model, Consumer<Report> showReport) {
        this.model = model;
        this.showReport = showReport;
        getStyleClass().add("overview-column");
        setId("top-rows");
    }

    void showTables(List<Table> tables) {
        Widgets.setVisibleAndManaged(this, !tables.isEmpty());
        getChildren().clear();
        for (Table table : tables) {
            Report report = ReportRegistry.getReport(table.name());
            VBox box = new VBox(
                    Widgets.withStyle(Widgets.createLink(table.title(), () -> showReport.accept(report)), "section"));
            NameAbbreviator names = new NameAbbreviator(table.rows().stream().map(row -> formatName(table, row)));
            table.rows().forEach(row -> box.getChildren().add(createLine(report, table, row, names)));
            getChildren().add(box);
        }
    }

    /** Appends the qualifiers to a duplicate name, and removes the colon of the default NVTX domain. */
    private static String formatName(Table table, Row row) {
        int column = table.findColumn(Role.NAME).orElseThrow();
        String name = row.getText(column);
        boolean shared = table.rows().stream()
                        .filter(other -> other.getText(column).equals(name))
                        .count()
                > 1;
        String qualifiers =
                table.findColumns(Role.QUALIFIER).mapToObj(row::getText).collect(Collectors.joining(", ", " (", ")"));
        return name.replaceFirst("^:(?!:)", "") + (shared ? qualifiers : "");
    }

    private Node createLine(Report report, Table table, Row row, NameAbbreviator names) {
        int total = table.findColumn(Role.TOTAL).orElseThrow();
        FractionBar bar = new FractionBar(false);
        table.findColumn(Role.SHARE).ifPresent(share -> bar.setFraction(row.getDouble(share) / 100));
        String text = formatName(table, row);
        Label name = Widgets.fillParent(Widgets.createLabel(Widgets.toSingleLine(text)));
        // The width must not depend on the text, which depends on the width.
        name.setPrefWidth(0);
        name.widthProperty()
                .addListener((_, _, width) ->
                        name.setText(TextWidths.abbreviateToWidth(names, text, name.getFont(), width.doubleValue())));
        name.setTooltip(new Tooltip(name.getText()));
        HBox line = new HBox(
                name,
                bar,
                Widgets.createLabel(table.columns().get(total).formatForDisplay(row.getCell(total)), "amount"));
        line.setOnMouseClicked(_ -> model.createHighlight(report, table, row).ifPresent(model::showLongestEvent));
        return Widgets.withStyle(line, "cost-line", "clickable");
    }
}
