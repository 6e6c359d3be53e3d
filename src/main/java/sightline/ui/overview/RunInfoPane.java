package sightline.ui.overview;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import sightline.model.Run;
import sightline.report.info.RunInfoTables;
import sightline.table.Row;
import sightline.table.Table;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows the tables of {@code sightline info --check}, with the anomalies and warnings near the top. */
final class RunInfoPane extends VBox {
    private static final double NAME_WIDTH = 96;
    private static final double VALUE_WIDTH_PX = 316;
    private static final int MAX_ROWS = 20;

    RunInfoPane(RunModel model) {
        getStyleClass().addAll("overview-column", "side");
        setId("about-run");
        Run run = model.getRun();
        model.getTaskRunner()
                .startTask(
                        this,
                        progress -> Stream.of(
                                        RunInfoTables.buildMetadataTable(run, false),
                                        RunInfoTables.buildPlacementTable(run),
                                        RunInfoTables.buildAnomalyTable(run, progress),
                                        RunInfoTables.buildWarningTable(run),
                                        RunInfoTables.buildEventCountTable(run),
                                        RunInfoTables.buildMissingDataTable(run))
                                .filter(table -> !table.isEmpty())
                                .toList(),
                        tables -> showTables(run, tables));
    }

    /** The first table has the facts of the run. A link under it reveals the program's arguments. */
    private void showTables(Run run, List<Table> tables) {
        getChildren().setAll(tables.stream().map(RunInfoPane::createSection).toList());
        if (RunInfoTables.hasArguments(run)) {
            getChildren().add(1, Widgets.withId("show-arguments", Widgets.createLink("Show arguments", () -> {
                getChildren().remove(1);
                getChildren().set(0, createSection(RunInfoTables.buildMetadataTable(run, true)));
            })));
        }
    }

    private static Node createSection(Table table) {
        GridPane grid = Widgets.withStyle(new GridPane(), "facts");
        boolean counts = table.columns().size() == 2 && table.columns().get(1).isNumber();
        grid.getColumnConstraints().addAll(new ColumnConstraints(NAME_WIDTH), new ColumnConstraints(VALUE_WIDTH_PX));
        for (Row row : table.rows().subList(0, Math.min(MAX_ROWS, table.rows().size()))) {
            String value = IntStream.range(1, table.columns().size())
                    .mapToObj(column -> table.columns().get(column).formatForDisplay(row.getCell(column)))
                    .collect(Collectors.joining(" "));
            Node name = Widgets.createParagraph(counts ? value : row.getText(0), "muted");
            GridPane.setValignment(name, javafx.geometry.VPos.TOP);
            grid.addRow(
                    grid.getRowCount(),
                    name,
                    Widgets.addCopyMenu(Widgets.createParagraph(counts ? row.getText(0) : value)));
        }
        VBox box = new VBox(4, Widgets.createLabel(table.title(), "section"), grid);
        if (table.rows().size() > MAX_ROWS) {
            box.getChildren()
                    .add(Widgets.createLabel(
                            "sightline info lists "
                                    + Units.formatCount(table.rows().size() - MAX_ROWS) + " more.",
                            "muted"));
        }
        table.formatNotes().forEach(note -> box.getChildren().add(Widgets.createParagraph(note, "muted", "small")));
        return box;
    }
}
