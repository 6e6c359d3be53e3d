package sightline.ui.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.openacc.DirectiveCost;
import sightline.model.SourceLocation;
import sightline.report.openacc.DirectiveReport;
import sightline.table.Table;
import sightline.ui.model.RunModel;
import sightline.ui.panel.Panel;
import sightline.ui.panel.TableExporter;
import sightline.ui.shell.WindowContext;
import sightline.ui.widget.FractionBar;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;
import sightline.util.Units;

/** Shows the directives sorted by cost on the left, and the annotated source file on the right. */
public final class SourcePanel implements Panel {
    private final RunModel model;
    private final SourceFileView file;
    private final ListView<SourceLocation> directives =
            Widgets.withStyle(new ListView<>(), "edge-to-edge", "directives");

    private final HBox content;
    private Optional<LineCosts> costs = Optional.empty();

    /** {@code directory} is the value of {@code --source}. */
    public SourcePanel(RunModel model, WindowContext context, Optional<Path> directory) {
        this.model = model;
        file = Widgets.fillParent(new SourceFileView(model, context, directory, false));
        CodeView code = file.getCodeView();
        directives.setCellFactory(_ -> new DirectiveCell());
        directives.setPlaceholder(Widgets.createLabel("No directive in this scope.", "muted"));
        directives.getSelectionModel().selectedItemProperty().addListener((_, _, line) -> {
            if (line != null) {
                navigateTo(line);
            }
        });
        directives.setOnMouseClicked(
                _ -> Optional.ofNullable(directives.getSelectionModel().getSelectedItem())
                        .ifPresent(this::highlightEvents));
        code.getClickSignal().addListener(this::highlightEvents);
        code.setContextMenu(createEventListMenu(code.getSelectionModel()));
        directives.setContextMenu(createEventListMenu(directives.getSelectionModel()));
        model.selectionProperty()
                .addListener((_, _, event) ->
                        event.flatMap(EventOrigins::findSourceLocation).ifPresent(this::navigateTo));

        HBox heading = Widgets.withStyle(new HBox(Widgets.createLabel("Directives by cost", "section")), "toolbar");
        content =
                new HBox(Widgets.withStyle(new VBox(heading, Widgets.fillParent(directives)), "directive-list"), file);
    }

    private ContextMenu createEventListMenu(javafx.scene.control.SelectionModel<SourceLocation> selection) {
        return new ContextMenu(Widgets.createMenuItem(
                "Show events",
                () -> Optional.ofNullable(selection.getSelectedItem())
                        .map(RunModel.EventListRequest::fromLocation)
                        .ifPresent(model.getEventListRequests()::emit)));
    }

    public static boolean hasSourceLines(RunModel model) {
        return EventOrigins.findDirectiveSites(model.getProcesses()).findAny().isPresent();
    }

    public void navigateTo(SourceLocation line) {
        file.navigateTo(line);
        selectInList(line);
    }

    private void selectInList(SourceLocation line) {
        if (directives.getItems().contains(line)) {
            directives.getSelectionModel().select(line);
        } else {
            directives.getSelectionModel().clearSelection();
        }
    }

    private void highlightEvents(SourceLocation line) {
        navigateTo(line);
        boolean hasEvents =
                EventOrigins.findDirectiveSites(model.getProcesses()).anyMatch(line::isLocationOf);
        if (hasEvents) {
            model.showLongestEvent(new RunModel.Highlight(line.toString(), line::isLocationOf));
        } else {
            model.highlightProperty().set(Optional.empty());
        }
    }

    @Override
    public String getTitle() {
        return "Source";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void refresh() {
        Function<Progress, List<Table>> tables = createExportJob().tables();
        Widgets.setStale(content, true);
        model.getTaskRunner()
                .startTask(
                        this, progress -> new LineCosts(tables.apply(progress).getFirst()), this::showCosts);
    }

    private void showCosts(LineCosts newCosts) {
        costs = Optional.of(newCosts);
        Widgets.setStale(content, false);
        file.showCosts(newCosts);
        directives.getSelectionModel().clearSelection();
        directives.getItems().setAll(newCosts.getLocations());
        file.getTargetLine()
                .or(() -> newCosts.getLocations().stream().findFirst())
                .ifPresent(this::navigateTo);
    }

    @Override
    public TableExporter.Job createExportJob() {
        return TableExporter.Job.forReport(model, DirectiveReport.BY_LINE);
    }

    private final class DirectiveCell extends ListCell<SourceLocation> {
        @Override
        protected void updateItem(@Nullable SourceLocation line, boolean empty) {
            super.updateItem(line, empty);
            if (line == null || costs.isEmpty()) {
                setGraphic(null);
                return;
            }
            FractionBar bar = new FractionBar(false);
            bar.setFraction(costs.get().getRelativeCost(line));
            Label name = Widgets.fillParent(Widgets.createLabel(line.toString()));
            name.setTextOverrun(javafx.scene.control.OverrunStyle.CENTER_ELLIPSIS);
            setPrefWidth(0);
            setGraphic(Widgets.withStyle(
                    new HBox(
                            name,
                            bar,
                            Widgets.createLabel(
                                    Units.formatDuration(costs.get().getMetric(line, DirectiveCost::getCostNs)),
                                    "amount")),
                    "cost-line"));
        }
    }
}
