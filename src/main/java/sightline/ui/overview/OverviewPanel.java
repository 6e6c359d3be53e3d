package sightline.ui.overview;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import sightline.analysis.diagnostics.MissingDataDiagnostics;
import sightline.analysis.scope.Scope;
import sightline.explain.Explanation;
import sightline.model.EventKind;
import sightline.report.Report;
import sightline.ui.model.RunModel;
import sightline.ui.panel.Panel;
import sightline.ui.panel.TableExporter;
import sightline.ui.shell.WindowContext;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** The first panel: the time breakdown, the findings, the top of each summary, and the run's metadata. */
public final class OverviewPanel implements Panel {
    private static final double THREE_COLUMN_MIN_WIDTH_PX = 1560;

    private final RunModel model;
    private final WindowContext context;
    private final VBox explanation = new VBox(8);
    private final VBox main = Widgets.fillParent(Widgets.withStyle(new VBox(explanation), "overview-column", "main"));
    private final TopRowsPane topRows;
    private final RunInfoPane runInfo;
    private final VBox side = Widgets.withStyle(new VBox(), "overview-column", "side");
    private final HBox columns = Widgets.withStyle(new HBox(main, side), "overview");
    private final ScrollPane content = Widgets.createScrollPane(columns);

    private record Result(Explanation explanation, List<String> missing) {}

    /** {@code showReport} is called on a click on a summary's title. */
    public OverviewPanel(RunModel model, WindowContext context, Consumer<Report> showReport) {
        this.model = model;
        this.context = context;
        topRows = new TopRowsPane(model, showReport);
        runInfo = new RunInfoPane(model);
        explanation.getChildren().add(Widgets.createLabel("Analyzing bottlenecks…", "heading"));
        side.getChildren().addAll(topRows, runInfo);
        content.widthProperty().addListener(_ -> layOutRunInfo());
    }

    /** Without summaries, the metadata moves to the main column. */
    private void layOutRunInfo() {
        Pane besideTopRows = content.getWidth() >= THREE_COLUMN_MIN_WIDTH_PX ? columns : side;
        Pane container = topRows.isVisible() ? besideTopRows : main;
        if (!container.getChildren().contains(runInfo)) {
            container.getChildren().add(runInfo);
        }
    }

    @Override
    public String getTitle() {
        return "Overview";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void refresh() {
        Scope scope = model.scopeProperty().get();
        setStale(true);
        model.getTaskRunner().startTask(this, progress -> computeResult(scope, progress), this::showResult, failure -> {
            explanation.getChildren().setAll(Widgets.createWarning(BadInputException.formatMessage(failure)));
            topRows.showTables(List.of());
            setStale(false);
        });
    }

    private Result computeResult(Scope scope, Progress progress) {
        return new Result(
                Explanation.explainRun(model.getCache(), scope, progress),
                MissingDataDiagnostics.diagnoseRun(model.getRun()).stream()
                        .filter(MissingDataDiagnostics.MissingData::unexpected)
                        .map(MissingDataDiagnostics.MissingData::formatMessage)
                        .toList());
    }

    private void setStale(boolean stale) {
        Widgets.setStale(explanation, stale);
        Widgets.setStale(topRows, stale);
    }

    private void showResult(Result overview) {
        Explanation result = overview.explanation();
        List<Node> parts = new ArrayList<>();
        if (model.getRun().getRowCount(EventKind.ALL) == 0) {
            parts.add(Widgets.createLabel("This run has no events", "heading"));
        }
        overview.missing().forEach(gap -> parts.add(Widgets.addCopyMenu(Widgets.createWarning(gap), gap)));
        if (!result.breakdown().slices().isEmpty()) {
            parts.add(new BreakdownBar(
                    result.breakdown(),
                    context.dark(),
                    () -> model.scopeProperty().set(model.scopeProperty().get().withSkipStartup(true))));
        }
        result.findings().forEach(finding -> parts.add(new FindingCard(model, finding)));
        result.formatNotes().stream()
                .filter(note -> !overview.missing().contains(note))
                .forEach(note -> parts.add(Widgets.createParagraph(note, "muted", "small")));

        explanation.getChildren().setAll(parts);
        topRows.showTables(result.summaries());
        layOutRunInfo();
        setStale(false);
    }

    @Override
    public TableExporter.Job createExportJob() {
        Scope scope = model.scopeProperty().get();
        return new TableExporter.Job(
                "findings",
                progress -> List.of(Explanation.explainRun(model.getCache(), scope, progress)
                        .buildFindingsTable()));
    }
}
