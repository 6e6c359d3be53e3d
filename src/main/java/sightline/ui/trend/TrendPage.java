package sightline.ui.trend;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.app.RunCharts;
import sightline.compare.profile.RunSource;
import sightline.compare.trend.Trend;
import sightline.compare.trend.TrendRun;
import sightline.report.Report;
import sightline.table.Table;
import sightline.ui.chart.BarChartView;
import sightline.ui.model.Action;
import sightline.ui.model.TaskRunner;
import sightline.ui.panel.TableExporter;
import sightline.ui.shell.Page;
import sightline.ui.shell.WindowContext;
import sightline.ui.shell.WindowLayout;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;
import sightline.util.Units;

/** The page of a series of runs: charts above, and tables below. Two clicks on runs open them side by side. */
public final class TrendPage implements Page {
    private static final String HINT = "Click a run, and then another, to open the two side by side.";

    private final Trend trend;
    private final TaskRunner taskRunner = new TaskRunner();
    private final ObjectProperty<OptionalInt> firstChoice = new SimpleObjectProperty<>(OptionalInt.empty());
    private final BiConsumer<Integer, Integer> openPair;
    private final TableViewer viewer = Widgets.withId("trend-table", Widgets.fillParent(new TableViewer(taskRunner)));
    private final ComboBox<Table> chooser = Widgets.withId("trend-chooser", new ComboBox<>());
    private final List<Action> exports;
    private final VBox content;

    /** The results that the page shows, which are computed in the background. */
    public record Content(Trend trend, List<Table> tables, List<Path> inputs) {
        public static Content computeContent(List<RunSource> sources, Progress progress) {
            List<Report> reports = Trend.selectReports(sources, false);
            Trend trend = Trend.computeTrend(sources, reports, progress);
            return new Content(
                    trend,
                    Stream.concat(
                                    trend.buildHeadlineTables().stream(),
                                    reports.stream()
                                            .map(report -> trend.buildReportTable(report, true))
                                            .filter(table -> !table.isEmpty()))
                            .toList(),
                    sources.stream()
                            .flatMap(source -> source.getRuns().stream())
                            .flatMap(run -> run.getFiles().stream())
                            .toList());
        }
    }

    /** {@code openPair} takes the indexes of the run before and the run after. */
    public TrendPage(WindowContext context, Content results, BiConsumer<Integer, Integer> openPair) {
        trend = results.trend();
        this.openPair = openPair;
        TableExporter exporter = new TableExporter(context, taskRunner, "trend", results.inputs());
        exports = TableExporter.createActions(
                format -> exporter.exportToFile(createExportJob(), format),
                format -> exporter.exportToFile(createExportJob().selectRows(viewer.getRowSelection()), format),
                format -> exporter.exportToDirectory(_ -> results.tables(), format));

        chooser.setConverter(Widgets.createConverter(Table::title));
        chooser.getItems().setAll(results.tables());
        chooser.valueProperty().addListener((_, _, table) -> viewer.showTable(table));
        chooser.getSelectionModel().selectFirst();
        viewer.getActivationSignal()
                .addListener(row -> row.findKey(TrendRun.class)
                        .map(trend.getRuns()::indexOf)
                        .ifPresent(this::chooseRun));

        HBox charts = new HBox();
        RunCharts.createTrendCharts(trend)
                .forEach(chart -> charts.getChildren()
                        .add(Widgets.fillParent(
                                new BarChartView(chart, context.dark(), firstChoice, this::chooseRun))));
        Label hint = Widgets.withId("trend-hint", Widgets.createLabel("", "muted"));
        hint.textProperty()
                .bind(firstChoice.map(choice -> choice.isEmpty()
                        ? HINT
                        : "Now click the run to compare with "
                                + trend.getRuns().get(choice.getAsInt()).name() + "."));
        HBox header = Widgets.withStyle(
                new HBox(Widgets.createLabel(trend.formatHeadline(), "heading"), Widgets.createSpacer(), hint),
                "toolbar");
        HBox tools = Widgets.withStyle(
                new HBox(
                        chooser,
                        viewer.getFilterField(),
                        Widgets.createSpacer(),
                        viewer.getColumnChooser(),
                        TableExporter.createButton(exports)),
                "toolbar");
        content = new VBox(
                header,
                Widgets.fillParent(WindowLayout.createSplitPane(
                        context.settings(),
                        "trend",
                        Math.min(0.6, 0.12 + 0.03 * trend.getRuns().size()),
                        Orientation.VERTICAL,
                        Widgets.createScrollPane(charts),
                        new VBox(tools, viewer))));
    }

    private TableExporter.Job createExportJob() {
        Table table = chooser.getValue();
        return new TableExporter.Job(table.name(), _ -> List.of(table));
    }

    /** The earlier run of the series becomes the before run. */
    private void chooseRun(int index) {
        OptionalInt first = firstChoice.get();
        firstChoice.set(first.isEmpty() ? OptionalInt.of(index) : OptionalInt.empty());
        if (first.isPresent() && first.getAsInt() != index) {
            openPair.accept(Math.min(first.getAsInt(), index), Math.max(first.getAsInt(), index));
        }
    }

    @Override
    public String getTitle() {
        return trend.formatTitle();
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public TaskRunner getTaskRunner() {
        return taskRunner;
    }

    @Override
    public String getSummary() {
        return Units.formatCount(trend.getRuns().size(), "run");
    }

    @Override
    public List<Action.Group> createActions() {
        return List.of(new Action.Group("File", "Tables", exports));
    }
}
