package sightline.ui.report;

import java.util.List;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.beans.value.ObservableValue;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import sightline.table.Table;
import sightline.timeline.color.Palette;
import sightline.ui.model.TaskRunner;
import sightline.ui.widget.PixelView;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows a {@link CommMatrix} with senders as rows and receivers as columns. */
final class HeatMap extends VBox {
    private static final double LEFT_AXIS_WIDTH_PX = 30;
    private static final double TOP_AXIS_HEIGHT_PX = 16;
    private static final double MIN_LABEL_STEP = 30;
    private static final double MIN_LABELED_CELL_WIDTH_PX = 52;
    private static final Color AXIS_COLOR = Color.web("#7d8792");

    private final TaskRunner taskRunner;
    private final ObservableValue<Boolean> dark;
    private final Canvas canvas = new Canvas();
    private final Pane canvasContainer = Widgets.fillParent(new Pane(canvas));
    private final Label valueLabel = Widgets.withId("heat-reading", Widgets.createLabel("", "muted", "small"));
    private final InvalidationListener redraw = _ -> drawContent();
    private CommMatrix matrix = new CommMatrix(List.of(), 1, new long[0][0]);

    HeatMap(TaskRunner taskRunner, ObservableValue<Boolean> dark) {
        this.dark = dark;
        // The theme outlives this tab, so a strong listener would retain the run.
        dark.addListener(new WeakInvalidationListener(redraw));
        this.taskRunner = taskRunner;
        getStyleClass().add("heat-map");
        canvas.setManaged(false);
        canvasContainer.widthProperty().addListener(redraw);
        canvasContainer.heightProperty().addListener(redraw);
        canvas.setOnMouseMoved(move -> updateValueLabel(move.getX(), move.getY()));
        canvas.setOnMouseExited(_ -> updateValueLabel(-1, -1));
        getChildren()
                .addAll(
                        Widgets.createLabel("Bytes by sender (down) and receiver (across)", "section"),
                        canvasContainer,
                        valueLabel);
    }

    void showTable(Table table) {
        taskRunner.startTask(this, _ -> CommMatrix.fromTable(table), result -> {
            matrix = result;
            Widgets.setVisibleAndManaged(this, matrix.getBinCount() > 0);
            updateValueLabel(-1, -1);
            drawContent();
        });
    }

    private double getCellWidth() {
        return Math.max(1, Math.floor((canvas.getWidth() - LEFT_AXIS_WIDTH_PX) / matrix.getBinCount()));
    }

    private double getCellHeight() {
        return Math.max(
                1,
                Math.min(getCellWidth(), Math.floor((canvas.getHeight() - TOP_AXIS_HEIGHT_PX) / matrix.getBinCount())));
    }

    private void updateValueLabel(double x, double y) {
        int receiver = (int) Math.floor((x - LEFT_AXIS_WIDTH_PX) / getCellWidth());
        int sender = (int) Math.floor((y - TOP_AXIS_HEIGHT_PX) / getCellHeight());
        boolean inside = Math.min(sender, receiver) >= 0 && Math.max(sender, receiver) < matrix.getBinCount();
        valueLabel.setText(
                inside
                        ? "From " + matrix.formatRanks(sender) + " to " + matrix.formatRanks(receiver) + ": "
                                + Units.formatBytes((double) matrix.bytes()[sender][receiver])
                        : "The darkest color is " + Units.formatBytes((double) matrix.getMaxBytes()) + ".");
    }

    private void drawContent() {
        canvas.setWidth(canvasContainer.getWidth());
        canvas.setHeight(canvasContainer.getHeight());
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        graphics.setFont(Font.font(11));
        graphics.setTextBaseline(VPos.CENTER);
        graphics.setTextAlign(TextAlignment.CENTER);
        double width = getCellWidth();
        double height = getCellHeight();
        double gap = height > 8 ? 1 : 0;
        long maximum = matrix.getMaxBytes();
        Color heat = PixelView.toFxColor(Palette.forTheme(dark.getValue()).getHeatColor(1));
        Color textColor = dark.getValue() ? Color.WHITE : Color.BLACK;
        for (int sender = 0; sender < matrix.getBinCount(); sender++) {
            for (int receiver = 0; receiver < matrix.getBinCount(); receiver++) {
                long bytes = matrix.bytes()[sender][receiver];
                double x = LEFT_AXIS_WIDTH_PX + receiver * width;
                double y = TOP_AXIS_HEIGHT_PX + sender * height;
                graphics.setFill(
                        bytes == 0
                                ? AXIS_COLOR.deriveColor(0, 1, 1, 0.1)
                                : heat.deriveColor(0, 1, 1, 0.18 + 0.62 * bytes / maximum));
                graphics.fillRect(x, y, width - gap, height - gap);
                if (bytes > 0 && width >= MIN_LABELED_CELL_WIDTH_PX && height >= TOP_AXIS_HEIGHT_PX) {
                    graphics.setFill(textColor);
                    graphics.fillText(Units.formatBytes((double) bytes), x + width / 2, y + height / 2);
                }
            }
        }
        graphics.setFill(AXIS_COLOR);
        for (int bin = 0; bin < matrix.getBinCount(); bin += (int) Math.ceil(MIN_LABEL_STEP / width)) {
            graphics.fillText(
                    Integer.toString(matrix.getFirstRank(bin)),
                    LEFT_AXIS_WIDTH_PX + (bin + 0.5) * width,
                    TOP_AXIS_HEIGHT_PX / 2 - 1);
        }
        for (int bin = 0; bin < matrix.getBinCount(); bin += (int) Math.ceil(TOP_AXIS_HEIGHT_PX / height)) {
            graphics.fillText(
                    Integer.toString(matrix.getFirstRank(bin)),
                    LEFT_AXIS_WIDTH_PX / 2,
                    TOP_AXIS_HEIGHT_PX + (bin + 0.5) * height);
        }
    }
}
