package sightline.ui.source;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.Node;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import sightline.analysis.openacc.DirectiveCost;
import sightline.model.SourceLocation;
import sightline.ui.model.Signal;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows a source file with the metrics of each directive beside its line, shaded by cost. */
final class CodeView extends TableView<SourceLocation> {
    private static final double LINE_HEIGHT = 19;
    private static final double METRIC_WIDTH_PX = 92;
    private static final double CHARACTER_WIDTH = 7.3;

    private final TableColumn<SourceLocation, SourceLocation> code = new TableColumn<>("");
    private final Signal<SourceLocation> clicked = new Signal<>();
    private final Map<TableColumn<?, ?>, ToLongFunction<DirectiveCost>> metricsByColumn = new HashMap<>();
    private Optional<LineCosts> costs = Optional.empty();
    private boolean showsCosts;
    private SourceText text = new SourceText(Path.of(""), List.of());

    CodeView(boolean isCompact) {
        getStyleClass().addAll("edge-to-edge", "metrics-table", "code-view");
        setFixedCellSize(LINE_HEIGHT);
        addMetricColumn("Host time", DirectiveCost::getHostTimeNs, Units::formatDuration);
        addMetricColumn("One-time", DirectiveCost::getOneTimeNs, Units::formatDuration);
        addMetricColumn("Kernel time", DirectiveCost::getKernelTimeNs, Units::formatDuration);
        if (!isCompact) {
            addMetricColumn("On path", DirectiveCost::getPathTimeNs, Units::formatDuration);
            addMetricColumn("To GPU", DirectiveCost::getUploadedBytes, Units::formatBytes);
            addMetricColumn("From GPU", DirectiveCost::getDownloadedBytes, Units::formatBytes);
        }
        addNumbers("Line", 52, line -> Integer.toString(line.line()))
                .getStyleClass()
                .add("line-number");
        code.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        code.setCellFactory(_ -> new CodeCell());
        getColumns().add(code);
        getColumns().forEach(column -> {
            column.setSortable(false);
            column.setReorderable(false);
        });
        setRowFactory(_ -> new ShadedRow());
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                Optional.ofNullable(getSelectionModel().getSelectedItem()).ifPresent(clicked::emit);
            }
        });
    }

    private void addMetricColumn(String heading, ToLongFunction<DirectiveCost> metric, LongFunction<String> formatter) {
        TableColumn<SourceLocation, String> column = addNumbers(
                heading,
                METRIC_WIDTH_PX,
                line -> costs.map(all -> all.getMetric(line, metric))
                        .filter(value -> showsCosts && value != 0)
                        .map(formatter::apply)
                        .orElse(""));
        metricsByColumn.put(column, metric);
    }

    private TableColumn<SourceLocation, String> addNumbers(
            String heading, double width, Function<SourceLocation, String> cell) {
        TableColumn<SourceLocation, String> column = new TableColumn<>(heading);
        column.getStyleClass().add("number");
        column.setPrefWidth(width);
        column.setCellValueFactory(features -> new ReadOnlyObjectWrapper<>(cell.apply(features.getValue())));
        getColumns().add(column);
        return column;
    }

    Signal<SourceLocation> getClickSignal() {
        return clicked;
    }

    /** Shows a file under the trace's {@code name} for it. Costs appear only if it is the version that was traced. */
    void showFile(String name, SourceText newText, boolean isTracedVersion) {
        showsCosts = isTracedVersion;
        getItems().clear();
        text = newText;
        code.setPrefWidth(24
                + CHARACTER_WIDTH
                        * text.lines().stream().mapToInt(String::length).max().orElse(0));
        getItems()
                .setAll(IntStream.rangeClosed(1, text.lines().size())
                        .mapToObj(number -> new SourceLocation(name, number))
                        .toList());
    }

    void setCosts(LineCosts newCosts) {
        costs = Optional.of(newCosts);
        metricsByColumn.forEach((column, metric) -> column.setVisible(
                newCosts.getLocations().stream().anyMatch(line -> newCosts.getMetric(line, metric) != 0)));
        refresh();
    }

    void navigateTo(int number) {
        if (getSelectionModel().getSelectedIndex() != number - 1) {
            getSelectionModel().clearAndSelect(number - 1);
            scrollTo(Math.max(0, number - 4));
        }
    }

    private final class CodeCell extends TableCell<SourceLocation, SourceLocation> {
        @Override
        protected void updateItem(@Nullable SourceLocation line, boolean empty) {
            super.updateItem(line, empty);
            setGraphic(
                    line == null
                            ? null
                            : Widgets.withStyle(
                                    new HBox(SyntaxHighlighter.highlightLine(
                                                    text.lines().get(line.line() - 1), text.isFortran())
                                            .toArray(Node[]::new)),
                                    "code-line"));
        }
    }

    private final class ShadedRow extends TableRow<SourceLocation> {
        ShadedRow() {
            setOnMouseClicked(_ -> Optional.ofNullable(getItem()).ifPresent(clicked::emit));
        }

        @Override
        protected void updateItem(@Nullable SourceLocation line, boolean empty) {
            super.updateItem(line, empty);
            double heat = line == null
                    ? 0
                    : costs.filter(_ -> showsCosts)
                            .map(all -> all.getRelativeCost(line))
                            .orElse(0.0);
            setStyle(heat == 0 ? "" : "-heat: rgba(250, 140, 30, " + Units.formatFixed(0.06 + 0.2 * heat, 2) + ");");
        }
    }
}
