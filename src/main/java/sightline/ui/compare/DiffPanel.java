package sightline.ui.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import sightline.compare.RunPair;
import sightline.report.Report;
import sightline.table.RowSelection;
import sightline.ui.chart.FlameGraphView;
import sightline.ui.panel.TableExporter;
import sightline.ui.report.ReportChooser;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;

/** Shows the diffs of some summaries, one at a time, beside the histograms of a row or the flame graph of a tree. */
final class DiffPanel implements ComparePanel {
    private final ComparisonModel comparisonModel;
    private final String title;
    private final ReportChooser chooser;
    private final HistogramPair histograms;
    private final TableViewer viewer;
    private final List<Node> tools;
    private Node content;

    DiffPanel(ComparisonModel comparisonModel, String title, List<Report> reports) {
        this.comparisonModel = comparisonModel;
        this.title = title;
        chooser = new ReportChooser(reports, this::focusTable);
        histograms = Widgets.withStyle(new HistogramPair(comparisonModel.getTaskRunner()), "beside");
        viewer = Widgets.withId(
                "diff",
                ChangeTable.createLinkedViewer(
                        comparisonModel, histograms, () -> chooser.getReport().rowName()));
        content = new HBox(viewer, histograms);
        tools = new ArrayList<>(List.of(chooser, viewer.getFilterField(), viewer.getColumnChooser()));
        chooser.reportProperty().addListener((_, _, _) -> {
            viewer.getFilterField().clear();
            comparisonModel.comparisonProperty().get().ifPresent(this::showComparison);
        });
        viewer.getUpdateSignal().addListener(_ -> Widgets.setStale(viewer, false));
    }

    /** {@code reports} must be trees. */
    static DiffPanel createTreePanel(
            ComparisonModel comparisonModel, List<Report> reports, ObservableValue<Boolean> dark) {
        DiffPanel panel = new DiffPanel(comparisonModel, "Call tree", reports);
        FlameGraphView graph = new FlameGraphView(panel.viewer, comparisonModel.getTaskRunner(), dark);
        panel.content = Widgets.createTableWithChart(panel.viewer, graph);
        panel.tools.add(graph.getMetricChooser());
        return panel;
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
    public List<Node> createToolbarNodes() {
        return tools;
    }

    @Override
    public void showComparison(RunPair comparison) {
        Report report = chooser.getReport();
        Widgets.setStale(viewer, true);
        histograms.clear();
        comparisonModel
                .getTaskRunner()
                .startTask(
                        this,
                        progress -> comparison.computeDiff(report, progress).displayTable(),
                        viewer::showTable,
                        failure -> viewer.showMessage(BadInputException.formatMessage(failure)));
    }

    /** As in {@code sightline diff -r}, a display format starts with the verdict. */
    @Override
    public TableExporter.Job createExportJob(RunPair comparison, boolean forDisplay) {
        Report report = chooser.getReport();
        return new TableExporter.Job(
                report.name(),
                progress -> Stream.concat(
                                forDisplay ? comparison.getVerdict().buildTables(true).stream() : Stream.empty(),
                                Stream.of(
                                        comparison.computeDiff(report, progress).getTable(forDisplay)))
                        .toList());
    }

    @Override
    public RowSelection getRowSelection() {
        return viewer.getRowSelection();
    }

    private void focusTable() {
        viewer.focusRows();
    }
}
