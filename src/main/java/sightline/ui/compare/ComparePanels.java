package sightline.ui.compare;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import sightline.compare.ComparableReports;
import sightline.compare.Diff;
import sightline.compare.RunPair;
import sightline.compare.profile.RunSetup;
import sightline.export.OutputFormat;
import sightline.report.Report;
import sightline.report.path.CriticalPathReport;
import sightline.report.path.OverlapReport;
import sightline.report.registry.ReportRegistry;
import sightline.report.steps.StepSummaryReport;
import sightline.ui.model.Action;
import sightline.ui.panel.TableExporter;
import sightline.ui.scope.ScopeBar;
import sightline.ui.shell.WindowContext;
import sightline.ui.source.SourcePanel;
import sightline.ui.widget.TabStrip;
import sightline.ui.widget.Widgets;

/** The tabs, the scope bar and the export actions of a comparison. */
final class ComparePanels extends VBox {
    private final ComparisonModel comparisonModel;
    private final WindowContext context;
    private final TabStrip<ComparePanel> tabs =
            Widgets.withId("panels", Widgets.preventShrink(new TabStrip<>(ComparePanel::getTitle, Optional.empty())));
    private final HBox tools = Widgets.withStyle(new HBox(), "toolbar");
    private final StackPane body = Widgets.fillParent(new StackPane());
    private final Label statusLabel = Widgets.createParagraph("", "explanation");
    private final ScopeBar scopeBar;
    private final List<Action> exports =
            TableExporter.createActions(this::exportSelected, this::exportView, this::exportAll);

    ComparePanels(ComparisonModel comparisonModel, WindowContext context, Optional<Path> sourceDirectory) {
        this.comparisonModel = comparisonModel;
        this.context = context;
        scopeBar = new ScopeBar(comparisonModel.getBefore().getModel(), context.dialogs());
        tabs.addItem(new VerdictPanel(comparisonModel));
        ComparableReports.getAllReports().stream()
                .filter(report -> comparisonModel.getSides().stream()
                        .anyMatch(side -> report.api() != null
                                && !ReportRegistry.isTreeReport(report)
                                && report.isRecordedIn(side.getModel().getRun())))
                .collect(Collectors.groupingBy(Report::api, TreeMap::new, Collectors.toList()))
                .forEach((api, reports) -> tabs.addItem(new DiffPanel(comparisonModel, api.getTitle(), reports)));
        if (comparisonModel.getSides().stream()
                .allMatch(side -> !side.getModel().getTimeline().getSteps().isEmpty())) {
            tabs.addItem(new DiffPanel(comparisonModel, "Steps", List.of(StepSummaryReport.REPORT)));
        }
        List<Report> trees = ReportRegistry.findTreeReports(
                comparisonModel.getAfter().getModel().getRun());
        if (!trees.isEmpty()) {
            tabs.addItem(DiffPanel.createTreePanel(comparisonModel, trees, context.dark()));
        }
        tabs.addItem(new DiffPanel(
                comparisonModel, "Critical path", List.of(CriticalPathReport.REPORT, OverlapReport.REPORT)));
        if (comparisonModel.getSides().stream().allMatch(side -> SourcePanel.hasSourceLines(side.getModel()))) {
            tabs.addItem(new SourceDiffPanel(comparisonModel, context, sourceDirectory));
        }
        tabs.addItem(new SelectedEventsPanel(comparisonModel));

        HBox row = new HBox(Widgets.fillParent(tabs), scopeBar, TableExporter.createButton(exports));
        body.setMinHeight(0);
        setMinHeight(0);
        getChildren().addAll(Widgets.withStyle(row, "panel-row", "compare-row"), tools, body);

        tabs.selectedProperty().addListener(_ -> refreshPanel());
        comparisonModel.comparisonProperty().addListener((_, _, _) -> refreshPanel());
        comparisonModel.getStatusMessages().addListener(statusLabel::setText);

        refreshPanel();
    }

    private ComparePanel getSelectedPanel() {
        return tabs.selectedProperty().get().orElseThrow();
    }

    private void refreshPanel() {
        Optional<RunPair> comparison = comparisonModel.comparisonProperty().get();
        tools.getChildren().setAll(getSelectedPanel().createToolbarNodes());
        Widgets.setVisibleAndManaged(
                tools, !getSelectedPanel().createToolbarNodes().isEmpty());
        body.getChildren().setAll(comparison.isPresent() ? getSelectedPanel().getContent() : statusLabel);
        comparison.ifPresent(getSelectedPanel()::showComparison);
    }

    List<Action.Group> createActions() {
        return List.of(
                new Action.Group("File", "Tables", exports),
                new Action.Group("View", "Tables", tabs.createSelectActions()),
                scopeBar.createActions());
    }

    private void exportSelected(OutputFormat format) {
        withComparison(comparison -> createExporter()
                .exportToFile(getSelectedPanel().createExportJob(comparison, format.supportsNotes()), format));
    }

    /** The filters name the columns of the displayed table. */
    private void exportView(OutputFormat format) {
        withComparison(comparison -> createExporter()
                .exportToFile(
                        getSelectedPanel()
                                .createExportJob(comparison, true)
                                .selectRows(getSelectedPanel().getRowSelection()),
                        format));
    }

    private void exportAll(OutputFormat format) {
        List<Report> reports = ComparableReports.selectReports(
                comparisonModel.getSides().stream()
                        .map(side -> RunSetup.describeRun(side.getModel().getRun()))
                        .toList(),
                true);
        boolean forDisplay = format.supportsNotes();
        withComparison(comparison -> createExporter()
                .exportToDirectory(
                        progress -> Stream.concat(
                                        comparison.getVerdict().buildTables(forDisplay).stream(),
                                        reports.stream()
                                                .map(report -> comparison.computeDiff(report, progress))
                                                .filter(Diff::hasComparableRows)
                                                .map(diff -> diff.getTable(forDisplay)))
                                .toList(),
                        format));
    }

    private void withComparison(Consumer<RunPair> action) {
        comparisonModel
                .comparisonProperty()
                .get()
                .ifPresentOrElse(action, () -> context.messages().emit("There is no comparison to export."));
    }

    private TableExporter createExporter() {
        return new TableExporter(
                context,
                comparisonModel.getTaskRunner(),
                comparisonModel.getBefore().getName() + "_vs_"
                        + comparisonModel.getAfter().getName(),
                comparisonModel.getSides().stream()
                        .flatMap(side -> side.getOpenRun().getRun().getFiles().stream())
                        .toList());
    }
}
