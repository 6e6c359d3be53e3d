package sightline.ui.report;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import sightline.report.Report;
import sightline.table.RowSelection;
import sightline.table.Table;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.panel.Panel;
import sightline.ui.panel.TableExporter;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** A panel with one table, whose rows lead to the timeline, the source and the events. */
public abstract class TablePanel implements Panel {
    final RunModel model;
    final TableViewer viewer;
    private final RowLinks links;
    private final List<Action> exports;
    private boolean isLoading;

    TablePanel(RunModel model, List<Action> exports) {
        this.model = model;
        this.exports = exports;
        viewer = Widgets.fillParent(new TableViewer(model.getTaskRunner()));
        links = new RowLinks(model, viewer);
        viewer.getUpdateSignal().addListener(_ -> Widgets.setStale(viewer, isLoading));
    }

    /** Puts the filter field and the row count after {@code leading}, and the column chooser and the export after {@code trailing}. */
    final HBox createToolbar(List<Node> leading, List<Node> trailing) {
        Label rows = Widgets.withId("row-count", Widgets.preventShrink(Widgets.createLabel("", "muted")));
        rows.textProperty().bind(viewer.rowCountProperty());
        HBox toolbar = Widgets.withStyle(new HBox(), "toolbar");
        Stream.<List<? extends Node>>of(
                        leading,
                        List.of(viewer.getFilterField(), rows, Widgets.createSpacer(), links.getSourceLink()),
                        trailing,
                        List.of(viewer.getColumnChooser(), TableExporter.createButton(exports)))
                .forEach(toolbar.getChildren()::addAll);
        return toolbar;
    }

    /** Computes a table in the background, and shows it or the error. {@code report} links its rows to their events. */
    final void loadTable(Optional<Report> report, Function<Progress, List<Table>> work, Consumer<Table> onShown) {
        Widgets.setStale(viewer, true);
        isLoading = true;
        Consumer<Table> show = table -> {
            isLoading = false;
            links.setNextReport(report);
            viewer.showTable(table);
            onShown.accept(table);
        };
        model.getTaskRunner()
                .startTask(
                        this,
                        work,
                        tables -> show.accept(tables.getFirst()),
                        failure ->
                                show.accept(TableViewer.createMessageTable(BadInputException.formatMessage(failure))));
    }

    public final TableViewer getViewer() {
        return viewer;
    }

    public final void showRowOnTimeline() {
        links.showOnTimeline();
    }

    public final void showRowInSource() {
        links.showSource();
    }

    public final void showRowEvents() {
        links.showEvents();
    }

    @Override
    public void focus() {
        viewer.focusRows();
    }

    @Override
    public final RowSelection getRowSelection() {
        return viewer.getRowSelection();
    }
}
