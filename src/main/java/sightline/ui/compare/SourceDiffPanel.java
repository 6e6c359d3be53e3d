package sightline.ui.compare;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import sightline.compare.Change;
import sightline.compare.RunPair;
import sightline.compare.profile.RecordedRun;
import sightline.model.SourceLocation;
import sightline.report.ReportRunner;
import sightline.report.openacc.DirectiveReport;
import sightline.ui.panel.TableExporter;
import sightline.ui.shell.WindowContext;
import sightline.ui.source.LineCosts;
import sightline.ui.source.SourceFileView;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;
import sightline.util.Units;

/** Shows the source of both runs side by side, each with its own costs, next to the directives that changed most. */
final class SourceDiffPanel implements ComparePanel {
    private final ComparisonModel comparisonModel;
    private final Map<SidePane, SourceFileView> views = new HashMap<>();
    private final Map<SidePane, LineCosts> costs = new HashMap<>();
    private final ListView<Change> changes =
            Widgets.withId("source-changes", Widgets.withStyle(new ListView<>(), "edge-to-edge", "directives"));
    private final SplitPane files = Widgets.fillParent(Widgets.withId("source-files", new SplitPane()));
    private final HBox content;

    private record Result(List<Change> changes, Map<SidePane, LineCosts> costs) {}

    SourceDiffPanel(ComparisonModel comparisonModel, WindowContext context, Optional<Path> sourceDirectory) {
        this.comparisonModel = comparisonModel;
        for (SidePane side : comparisonModel.getSides()) {
            SourceFileView view = new SourceFileView(side.getModel(), context, sourceDirectory, true);
            view.getClickSignal()
                    .addListener(line -> changes.getItems().stream()
                            .filter(change -> findLine(change, side).equals(Optional.of(line)))
                            .findFirst()
                            .ifPresent(changes.getSelectionModel()::select));
            views.put(side, view);
        }
        changes.setCellFactory(_ -> new ChangeCell());
        changes.getSelectionModel()
                .selectedItemProperty()
                .addListener((_, _, change) -> Optional.ofNullable(change).ifPresent(this::showChange));
        HBox heading = Widgets.withStyle(
                new HBox(Widgets.createLabel("Directives by change of host time", "section")), "toolbar");
        content = new HBox(Widgets.withStyle(new VBox(heading, Widgets.fillParent(changes)), "directive-list"), files);
    }

    private Optional<SourceLocation> findLine(Change change, SidePane side) {
        boolean isBefore = side.equals(comparisonModel.getBefore());
        String name = isBefore ? change.beforeName() : change.name();
        return Stream.ofNullable(costs.get(side))
                .filter(_ -> (isBefore ? change.before() : change.after()) != null)
                .flatMap(lines -> lines.getLocations().stream())
                .filter(line -> line.toString().equals(name))
                .findFirst();
    }

    private void showChange(Change change) {
        // A side that lacks the directive shows the lines around its position in the other.
        Optional<SourceLocation> anyLine = views.keySet().stream()
                .flatMap(side -> findLine(change, side).stream())
                .findFirst();
        views.forEach((side, view) ->
                findLine(change, side).ifPresentOrElse(view::navigateTo, () -> anyLine.ifPresent(view::scrollTo)));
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
    public void showComparison(RunPair pair) {
        List<SidePane> sides = comparisonModel.getSides();
        files.getItems().clear();
        sides.forEach(side -> files.getItems().add(views.get(side)));
        Widgets.setStale(content, true);
        comparisonModel
                .getTaskRunner()
                .startTask(
                        this,
                        progress -> new Result(
                                pair.computeDiff(DirectiveReport.BY_LINE, progress)
                                        .changes(),
                                Map.of(
                                        sides.getFirst(),
                                        computeCosts(pair.before(), progress),
                                        sides.getLast(),
                                        computeCosts(pair.after(), progress))),
                        this::showResult);
    }

    private static LineCosts computeCosts(RecordedRun run, Progress progress) {
        return new LineCosts(
                ReportRunner.runReport(run.cacheSupplier().get(), run.scope(), DirectiveReport.BY_LINE, progress));
    }

    private void showResult(Result result) {
        Widgets.setStale(content, false);
        costs.putAll(result.costs());
        views.forEach((side, view) -> {
            LineCosts lines = Objects.requireNonNull(costs.get(side));
            view.showCosts(lines);
            lines.getLocations().stream().findFirst().ifPresent(view::navigateTo);
        });
        changes.getSelectionModel().clearSelection();
        changes.getItems()
                .setAll(result.changes().stream()
                        .filter(change -> views.keySet().stream()
                                .anyMatch(side -> findLine(change, side).isPresent()))
                        .toList());
        changes.getSelectionModel().selectFirst();
    }

    @Override
    public TableExporter.Job createExportJob(RunPair pair, boolean forDisplay) {
        return new TableExporter.Job(
                DirectiveReport.BY_LINE.name(),
                progress -> List.of(
                        pair.computeDiff(DirectiveReport.BY_LINE, progress).getTable(forDisplay)));
    }

    private static final class ChangeCell extends ListCell<Change> {
        @Override
        protected void updateItem(@Nullable Change change, boolean empty) {
            super.updateItem(change, empty);
            if (change == null) {
                setGraphic(null);
                return;
            }
            Label name = Widgets.fillParent(Widgets.createLabel(change.formatDisplayName()));
            name.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
            Label status =
                    Widgets.preventShrink(Widgets.createLabel(change.status().getKeyword(), "muted", "small"));
            Label amount = Widgets.createLabel(
                    (change.getDifference() > 0 ? "+" : "") + Units.formatDuration(change.getDifference()), "amount");
            setPrefWidth(0);
            setGraphic(Widgets.withStyle(new HBox(name, status, Widgets.preventShrink(amount)), "cost-line"));
        }
    }
}
