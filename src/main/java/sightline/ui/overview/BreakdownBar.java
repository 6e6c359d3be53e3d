package sightline.ui.overview;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringBinding;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedBar;
import sightline.explain.TraceBreakdown;
import sightline.timeline.color.Palette;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows a {@link TraceBreakdown} as a segmented bar with a legend, in the timeline's colors. */
final class BreakdownBar extends VBox {
    private static final double MIN_PERCENT = 0.05;

    BreakdownBar(TraceBreakdown breakdown, ObservableValue<Boolean> dark, Runnable skipStartup) {
        setId("breakdown");
        SegmentedBar<SegmentedBar.Segment> bar = new SegmentedBar<>();
        Map<SegmentedBar.Segment, Node> views = new LinkedHashMap<>();
        FlowPane legend = Widgets.withStyle(new FlowPane(), "legend");
        for (TraceBreakdown.Slice slice : breakdown.slices()) {
            double percent = 100.0 * slice.durationNs() / breakdown.getTotalNs();
            String share = percent < MIN_PERCENT ? "<0.1%" : Units.formatFixed(percent, 1) + "%";
            Tooltip tooltip = new Tooltip(slice.category().getTitle() + ": "
                    + Units.formatDuration((double) slice.durationNs()) + ", " + share);
            Region segment = Widgets.withStyle(new Region(), "slice");
            Region swatch = Widgets.withStyle(new Region(), "legend-swatch");
            // Unlike map, this binding observes the window's theme weakly.
            StringBinding style = Bindings.createStringBinding(
                    () -> "-fx-background-color: "
                            + Palette.formatHex(Palette.forTheme(dark.getValue())
                                    .getColor(slice.category().getEventCategory())),
                    dark);
            for (Region swatchNode : List.of(segment, swatch)) {
                swatchNode.styleProperty().bind(style);
            }
            views.put(new SegmentedBar.Segment(percent), segment);
            HBox entry = Widgets.withStyle(
                    new HBox(
                            swatch,
                            Widgets.createLabel(slice.category().getTitle(), "small"),
                            Widgets.createLabel(share, "small", "muted")),
                    "legend-entry");
            Tooltip.install(segment, tooltip);
            Tooltip.install(entry, tooltip);
            // A negligible kernel time is a result in itself. Other negligible categories are omitted.
            if (percent >= MIN_PERCENT || slice.category() == TraceBreakdown.Category.KERNELS) {
                legend.getChildren().add(entry);
            }
        }
        bar.setOrientation(Orientation.HORIZONTAL);
        bar.setInfoNodeFactory(null);
        bar.setSegmentViewFactory(views::get);
        bar.getSegments().setAll(views.keySet());
        HBox head = new HBox(
                Widgets.fillParent(Widgets.createLabel(breakdown.buildTable().title(), "section")));
        if (hasGpuWork(breakdown) && !breakdown.phases().isEmpty()) {
            head.getChildren().add(Widgets.withStyle(Widgets.createLink("Skip startup", skipStartup), "small"));
        }
        getChildren().addAll(head, bar, legend);
        breakdown
                .phases()
                .forEach(phase -> getChildren().add(Widgets.createParagraph(phase.formatText(), "muted", "small")));
    }

    private static boolean hasGpuWork(TraceBreakdown breakdown) {
        return breakdown.getDurationNs(TraceBreakdown.Category.KERNELS)
                        + breakdown.getDurationNs(TraceBreakdown.Category.COPIES)
                > 0;
    }
}
