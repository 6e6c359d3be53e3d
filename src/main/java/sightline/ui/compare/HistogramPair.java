package sightline.ui.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Polygon;
import sightline.analysis.scope.EventDurations;
import sightline.ui.model.TaskRunner;
import sightline.ui.widget.Widgets;
import sightline.util.LogHistogram;
import sightline.util.Progress;
import sightline.util.Units;

/**
 * Overlays the duration histograms of a row's events in both runs. Heights are fractions, so run lengths can differ.
 */
final class HistogramPair extends VBox {
    private static final int BIN_COUNT = 40;
    private static final List<String> SIDES = List.of("before", "after");

    private final TaskRunner taskRunner;
    private final Label title = Widgets.createLabel("", "section");
    private final List<Label> legends =
            SIDES.stream().map(_ -> Widgets.createLabel("", "small", "legend")).toList();
    private final List<Polygon> outlines = SIDES.stream()
            .map(side -> Widgets.withStyle(new Polygon(), "outline", side))
            .toList();
    private final Pane plot = Widgets.fillParent(Widgets.withStyle(new Pane(), "plot"));
    private final Label low = Widgets.createLabel("", "muted", "small");
    private final Label high = Widgets.createLabel("", "muted", "small");
    private final Label hint = Widgets.createParagraph("Select a row to see how long its events took.", "muted");
    private final VBox chart;
    private List<LogHistogram> histograms = List.of();

    HistogramPair(TaskRunner taskRunner) {
        this.taskRunner = taskRunner;
        setId("histograms");
        for (int side = 0; side < SIDES.size(); side++) {
            legends.get(side).setGraphic(Widgets.withStyle(new Region(), "swatch", SIDES.get(side)));
            outlines.get(side).setManaged(false);
        }
        plot.getChildren().addAll(outlines);
        plot.layoutBoundsProperty().addListener((_, _, _) -> drawContent());
        HBox axis = new HBox(
                low,
                Widgets.createSpacer(),
                Widgets.createLabel("log scale", "muted", "small"),
                Widgets.createSpacer(),
                high);
        chart = Widgets.fillParent(new VBox(3, title, new HBox(14, legends.toArray(Node[]::new)), plot, axis));
        getChildren().addAll(hint, chart);
        clear();
    }

    void clear() {
        taskRunner.cancelTask(this);
        showHistograms(List.of());
    }

    void showDurations(String name, Function<Progress, List<EventDurations>> sides) {
        taskRunner.startTask(this, progress -> computeHistograms(sides.apply(progress), progress), counted -> {
            title.setText("Durations of " + name);
            showHistograms(counted);
        });
    }

    private static List<LogHistogram> computeHistograms(List<EventDurations> sides, Progress progress) {
        LongSummaryStatistics all = new LongSummaryStatistics();
        sides.forEach(side -> side.forEachDuration(progress, all));
        if (all.getCount() == 0) {
            return List.of();
        }
        return sides.stream()
                .map(side -> {
                    LogHistogram histogram = new LogHistogram(all.getMin(), all.getMax(), BIN_COUNT);
                    side.forEachDuration(progress, histogram::addValue);
                    return histogram;
                })
                .toList();
    }

    private void showHistograms(List<LogHistogram> counted) {
        histograms = counted;
        Widgets.setVisibleAndManaged(hint, counted.isEmpty());
        Widgets.setVisibleAndManaged(chart, !counted.isEmpty());
        for (int side = 0; side < counted.size(); side++) {
            LogHistogram histogram = counted.get(side);
            legends.get(side).setText(Units.formatCount(countEvents(histogram)) + " " + SIDES.get(side));
            low.setText(Units.formatDuration((double) histogram.getLow()));
            high.setText(Units.formatDuration((double) histogram.getHigh()));
        }
        drawContent();
    }

    private static long countEvents(LogHistogram histogram) {
        return IntStream.range(0, BIN_COUNT).mapToLong(histogram::getCount).sum();
    }

    private void drawContent() {
        double maxFraction = histograms.stream()
                .mapToDouble(histogram -> (double) histogram.getMaxCount() / Math.max(1, countEvents(histogram)))
                .max()
                .orElse(1);
        double floor = plot.getHeight() - 1;
        for (int side = 0; side < histograms.size(); side++) {
            LogHistogram histogram = histograms.get(side);
            double perEvent = (floor - 2) / maxFraction / Math.max(1, countEvents(histogram));
            List<Double> points = new ArrayList<>(List.of(0.0, floor));
            for (int bin = 0; bin < BIN_COUNT; bin++) {
                double top = Math.floor(floor - perEvent * histogram.getCount(bin));
                Collections.addAll(points, getBinEdge(bin), top, getBinEdge(bin + 1), top);
            }
            Collections.addAll(points, getBinEdge(BIN_COUNT), floor);
            outlines.get(side).getPoints().setAll(points);
        }
    }

    private double getBinEdge(int bin) {
        return Math.floor(plot.getWidth() * bin / BIN_COUNT);
    }
}
