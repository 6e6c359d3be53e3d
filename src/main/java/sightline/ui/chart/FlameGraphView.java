package sightline.ui.chart;

import java.util.List;
import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import sightline.chart.FlameGraph;
import sightline.chart.FlameMetric;
import sightline.table.RowHierarchy;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelSurface;
import sightline.ui.model.Action;
import sightline.ui.model.TaskRunner;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;

/** The flame graph of the tree in a {@link TableViewer}. It shares the viewer's selection, and highlights what its filter matches. */
public final class FlameGraphView extends VBox {
    private final TableViewer viewer;
    private final ObservableValue<Boolean> dark;
    private final PixelView pixels = Widgets.withId("flame-graph", Widgets.fillParent(new PixelView(this::paintGraph)));
    private final ComboBox<FlameMetric> metricChooser =
            Widgets.withId("flame-metric", Widgets.preventShrink(new ComboBox<>()));
    private final Label reading =
            Widgets.withId("flame-reading", Widgets.createLabel("", "muted", "small", "chart-reading"));
    private final InvalidationListener repaint = _ -> pixels.requestRepaint();
    private @Nullable Table table;
    private RowHierarchy wholeTree = new RowHierarchy(List.of(), List.of());
    private List<FlameGraph.Box> boxes = List.of();
    private @Nullable TreePath zoom;

    private record Prepared(RowHierarchy tree, List<FlameMetric> metrics) {}

    public FlameGraphView(TableViewer viewer, TaskRunner taskRunner, ObservableValue<Boolean> dark) {
        this.viewer = viewer;
        this.dark = dark;
        // The theme outlives this tab, so a strong listener would retain the run.
        dark.addListener(new WeakInvalidationListener(repaint));
        metricChooser.valueProperty().addListener(repaint);
        metricChooser.setTooltip(new Tooltip("The widths of the flame graph"));
        viewer.getSelectionSignal().addListener(_ -> pixels.requestRepaint());
        viewer.getUpdateSignal().addListener(next -> showTable(next, taskRunner));
        viewer.addContextAction(
                Action.createAction(
                        "Zoom the flame graph to this node",
                        () -> viewer.getSelectedRow().map(RowHierarchy::getPath).ifPresent(this::zoomTo)),
                row -> row.findKey(TreePath.class).isPresent());
        pixels.setOnMouseMoved(move -> updateReading(findBox(move)));
        pixels.setOnMouseExited(_ -> updateReading(Optional.empty()));
        pixels.setOnMouseClicked(this::onClick);
        updateReading(Optional.empty());
        setMinSize(0, 0);
        getChildren().addAll(pixels, reading);
    }

    /** Returns the control for the owner's toolbar. */
    public Node getMetricChooser() {
        return metricChooser;
    }

    /** Keeps the metric and the zoom if the new table has them. */
    @SuppressWarnings("ReferenceEquality") // Comparing the rows of two tables would create them all.
    private void showTable(Table next, TaskRunner taskRunner) {
        pixels.requestRepaint();
        if (next != table) {
            table = next;
            taskRunner.startTask(
                    this,
                    _ -> new Prepared(new RowHierarchy(next.rows(), next.rows()), FlameMetric.findMetrics(next)),
                    prepared -> {
                        FlameMetric metric = metricChooser.getValue();
                        wholeTree = prepared.tree();
                        metricChooser.getItems().setAll(prepared.metrics());
                        metricChooser
                                .getSelectionModel()
                                .select(Math.max(0, metricChooser.getItems().indexOf(metric)));
                        zoomTo(zoom != null && wholeTree.findRow(zoom).isPresent() ? zoom : null);
                    });
        }
    }

    private Optional<FlameGraph> createGraph() {
        return Optional.ofNullable(metricChooser.getValue()).map(metric -> new FlameGraph(wholeTree, metric, zoom));
    }

    private void zoomTo(@Nullable TreePath path) {
        zoom = path;
        pixels.requestRepaint();
    }

    private void paintGraph(PixelSurface surface) {
        Geometry geometry = pixels.getGeometry(0);
        Palette palette = Palette.forTheme(dark.getValue());
        surface.fillRect(geometry.getBounds(), palette.getBackground());
        boxes = createGraph().map(graph -> graph.layOutBoxes(geometry)).orElse(List.of());
        createGraph()
                .ifPresent(graph -> graph.paintGraph(
                        surface,
                        geometry,
                        palette,
                        viewer.findHierarchy().orElse(wholeTree)::isSelected,
                        viewer.getSelectedRow()
                                .flatMap(row -> row.findKey(TreePath.class))
                                .orElse(null)));
    }

    private Optional<FlameGraph.Box> findBox(MouseEvent event) {
        double scale = pixels.getRenderScale();
        return boxes.stream()
                .filter(box -> box.area().containsPoint(event.getX() * scale, event.getY() * scale))
                .findFirst();
    }

    private void updateReading(Optional<FlameGraph.Box> box) {
        reading.setText(box.flatMap(
                        hit -> createGraph().map(graph -> Widgets.toSingleLine(graph.describeRow(hit.row()))))
                .orElse("Click a node to select it, double-click to zoom in, and click the top bar to zoom out."));
    }

    private void onClick(MouseEvent click) {
        if (zoom != null
                && click.getY() * pixels.getRenderScale()
                        < FlameGraph.getTopBar(pixels.getGeometry(0)).bottom()) {
            zoomTo(zoom.parent());
        }
        findBox(click)
                .map(FlameGraph.Box::getPath)
                .ifPresent(click.getClickCount() == 2 ? this::zoomTo : viewer::selectNode);
        viewer.focusRows();
    }
}
