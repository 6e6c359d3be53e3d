package sightline.ui.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.ProgrammingModel;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.mpi.CommMatrixReport;
import sightline.report.path.CriticalPathReport;
import sightline.report.path.OverlapReport;
import sightline.report.ranks.ByRankAggregator;
import sightline.report.registry.ReportRegistry;
import sightline.report.steps.StepSummaryReport;
import sightline.report.steps.StepTraceReport;
import sightline.ui.chart.FlameGraphView;
import sightline.ui.chart.StepChartView;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.panel.TableExporter;
import sightline.ui.widget.Widgets;

/** Shows some reports, one at a time: those of an API, or the steps or the call trees beside their chart. */
public final class ReportPanel extends TablePanel {
    private final String title;
    private final ReportChooser chooser;
    private final ToggleButton byRank =
            Widgets.withId("by-rank", Widgets.preventShrink(Widgets.withStyle(new ToggleButton("By rank"), "flat")));

    private final HeatMap heatMap;

    private final VBox content = new VBox();
    private Runnable refreshChart = () -> {};

    private ReportPanel(
            RunModel model, String title, List<Report> reports, List<Action> exports, ObservableValue<Boolean> dark) {
        super(model, exports);
        this.title = title;
        heatMap = new HeatMap(model.getTaskRunner(), dark);
        chooser = new ReportChooser(reports, viewer::focusRows);
        chooser.reportProperty().addListener((_, _, _) -> {
            viewer.getFilterField().clear();
            refreshTable();
        });
        byRank.setTooltip(new Tooltip("Each row's minimum, mean and maximum over the ranks"));
        byRank.selectedProperty().addListener((_, _, _) -> refreshTable());
    }

    /** Returns a panel for each API, for the steps, the call trees and the critical path, as far as the run has them. */
    public static List<ReportPanel> createPanels(RunModel model, List<Action> exports, ObservableValue<Boolean> dark) {
        List<ReportPanel> panels = new ArrayList<>();
        groupReportsByTab(model).forEach((api, reports) -> {
            ReportPanel panel = new ReportPanel(model, api.getTitle(), reports, exports, dark);
            panels.add(panel.setBody(new HBox(panel.viewer, panel.heatMap), List.of(panel.byRank)));
        });
        if (!model.getTimeline().getSteps().isEmpty()) {
            ReportPanel panel = new ReportPanel(
                    model, "Steps", List.of(StepSummaryReport.REPORT, StepTraceReport.REPORT), exports, dark);
            StepChartView chart = new StepChartView(model, dark);
            panel.refreshChart = chart::refresh;
            panels.add(panel.setBody(Widgets.createTableWithChart(panel.viewer, chart), List.of()));
        }
        List<Report> trees = ReportRegistry.findTreeReports(model.getRun());
        if (!trees.isEmpty()) {
            ReportPanel panel = new ReportPanel(model, "Call tree", trees, exports, dark);
            FlameGraphView graph = new FlameGraphView(panel.viewer, model.getTaskRunner(), dark);
            panels.add(panel.setBody(
                    Widgets.createTableWithChart(panel.viewer, graph),
                    List.of(graph.getMetricChooser(), panel.byRank)));
        }
        if (CriticalPathReport.REPORT.isRecordedIn(model.getRun())) {
            ReportPanel panel = new ReportPanel(
                    model, "Critical path", List.of(CriticalPathReport.REPORT, OverlapReport.REPORT), exports, dark);
            ToggleButton showsPath = Widgets.withId(
                    "show-path", Widgets.preventShrink(Widgets.withStyle(new ToggleButton("Draw the path"), "flat")));
            showsPath.setTooltip(new Tooltip("Underline the critical path on the timeline, and dim the rest (P)"));
            showsPath.selectedProperty().bindBidirectional(model.showsPathProperty());
            panels.add(panel.setBody(new HBox(panel.viewer), List.of(showsPath, panel.byRank)));
        }
        return panels;
    }

    private ReportPanel setBody(Region body, List<Node> tools) {
        body.setMinHeight(0);
        content.getChildren().setAll(createToolbar(List.of(chooser), tools), Widgets.fillParent(body));
        return this;
    }

    /** Omits the APIs without data. Without MPI, the cross-rank reports on GPUs are in the CUDA tab. */
    private static Map<Api, List<Report>> groupReportsByTab(RunModel model) {
        Run run = model.getRun();
        Predicate<Api> hasData = api -> run.hasData(api) || (api == Api.OPENACC && hasInferredDirectives(model));
        Map<Api, List<Report>> tabs = ReportRegistry.getAllReports().stream()
                .filter(report -> report.api() != null
                        && !ReportRegistry.isTreeReport(report)
                        && ReportRegistry.mayHaveRows(report, run.getEventKinds()))
                .collect(Collectors.groupingBy(
                        report -> report.kind() == Report.Kind.ACROSS_RANKS
                                        && !report.isRecordedIn(run)
                                        && report.requirements().contains(EventKind.KERNELS)
                                ? Api.CUDA
                                : report.api(),
                        TreeMap::new,
                        Collectors.toList()));
        tabs.keySet().removeIf(hasData.negate());
        return tabs;
    }

    private static boolean hasInferredDirectives(RunModel model) {
        return model.getProcesses().stream()
                .anyMatch(process -> process.getProgrammingModel() != ProgrammingModel.CUDA);
    }

    /** Returns false if this panel does not list {@code report}. */
    public boolean selectReport(Report report) {
        boolean isListed = chooser.getItems().contains(report);
        if (isListed) {
            chooser.setValue(report);
        }
        return isListed;
    }

    /** Moves the selection by {@code reports} entries, with wraparound. */
    public void selectAdjacentReport(int reports) {
        int index = chooser.getItems().indexOf(chooser.getReport()) + reports;
        chooser.setValue(
                chooser.getItems().get(Math.floorMod(index, chooser.getItems().size())));
    }

    public void toggleByRank() {
        if (hasRanks()) {
            byRank.setSelected(!byRank.isSelected());
        }
    }

    private boolean hasRanks() {
        return chooser.getReport().isSummary() && model.getRun().getRanks().size() > 1;
    }

    @Override
    public String getTitle() {
        return title;
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void refresh() {
        refreshTable();
        refreshChart.run();
    }

    private void refreshTable() {
        Widgets.setVisibleAndManaged(byRank, hasRanks());
        Widgets.setVisibleAndManaged(heatMap, false);
        Report report = chooser.getReport();
        model.getTaskRunner().cancelTask(heatMap);
        loadTable(Optional.of(report), createExportJob().tables(), table -> {
            if (report.equals(CommMatrixReport.REPORT) && !table.isEmpty()) {
                Widgets.setVisibleAndManaged(heatMap, true);
                heatMap.showTable(table);
            }
        });
    }

    @Override
    public TableExporter.Job createExportJob() {
        Report report = chooser.getReport();
        return TableExporter.Job.forReport(
                model, hasRanks() && byRank.isSelected() ? ByRankAggregator.wrapReport(report) : report);
    }
}
