package sightline.ui.timeline;

import java.util.Optional;
import java.util.Set;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.export.TextEscaper;
import sightline.model.EventCategory;
import sightline.model.EventRef;
import sightline.timeline.color.Palette;
import sightline.timeline.select.EventDetails;
import sightline.timeline.select.SameNameStats;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows the properties of the selected event, and the histogram of the events in scope with its name. */
public final class DetailsPane extends StackPane {
    private static final int MAX_TITLE_LENGTH = 240;

    private final RunModel model;
    private final BooleanProperty dark = new SimpleBooleanProperty();
    private final VBox content = Widgets.withStyle(new VBox(), "details");
    private Runnable redraw = this::showLegend;

    public DetailsPane(RunModel model) {
        this.model = model;
        setId("details");
        getStylesheets().add(TimelinePane.STYLESHEET);
        getChildren().add(Widgets.createScrollPane(content));
        setMinSize(220, 0);
        setPrefWidth(280);
        model.selectionProperty().addListener((_, _, event) -> showSelection(event));
        model.scopeProperty()
                .addListener(_ -> showSelection(model.selectionProperty().get()));
        dark.addListener((_, _, _) -> redraw.run());
        showSelection(model.selectionProperty().get());
    }

    public BooleanProperty darkProperty() {
        return dark;
    }

    /** Shows the properties first, since the histogram takes a pass over the run. */
    private void showSelection(Optional<EventRef> selection) {
        if (selection.isEmpty()) {
            model.getTaskRunner().cancelTask(this);
            setRenderer(this::showLegend);
            return;
        }
        EventRef event = selection.get();
        Scope scope = model.scopeProperty().get();
        model.getTaskRunner()
                .startTask(
                        this, progress -> EventDetails.describeEvent(event, model.getTimeline(), progress), details -> {
                            setRenderer(() -> showProperties(event, details));
                            model.getTaskRunner()
                                    .startTask(
                                            this,
                                            progress -> SameNameStats.computeStats(
                                                    event,
                                                    model.getProcesses(),
                                                    model.getCache().resolveScope(scope, progress),
                                                    progress),
                                            all -> setRenderer(() -> {
                                                showProperties(event, details);
                                                all.ifPresent(stats -> showSameNameStats(event, stats));
                                            }));
                        });
    }

    private void setRenderer(Runnable drawing) {
        redraw = drawing;
        drawing.run();
    }

    private Node createLegendEntry(int color, String name) {
        Region swatch = Widgets.withStyle(new Region(), "swatch");
        swatch.setStyle("-fx-background-color: " + Palette.formatHex(color));
        return Widgets.withStyle(new HBox(swatch, Widgets.createLabel(name, "muted")), "category-label");
    }

    private void showLegend() {
        Set<EventCategory> present = model.getTimeline().findCategories();
        VBox legend = new VBox(3);
        present.forEach(category -> legend.getChildren()
                .add(createLegendEntry(Palette.forTheme(dark.get()).getColor(category), category.getTitle())));
        content.getChildren().clear();
        if (!present.isEmpty()) {
            content.getChildren()
                    .addAll(
                            Widgets.createParagraph(
                                    "Click an event to see its details. Drag to measure a range.", "muted"),
                            legend,
                            Widgets.createParagraph(
                                    "W and S zoom, A and D pan, F fits the selection. ? lists all shortcuts.",
                                    "muted",
                                    "small"));
        }
    }

    private void showProperties(EventRef event, EventDetails details) {
        String title = TextEscaper.escapeForTerminal(details.title());
        Label heading = Widgets.createParagraph(
                title.length() > MAX_TITLE_LENGTH ? title.substring(0, MAX_TITLE_LENGTH) + "…" : title, "strong");
        heading.setId("details-title");
        GridPane grid = Widgets.withStyle(new GridPane(), "facts");
        ColumnConstraints values = new ColumnConstraints(0, 0, Double.MAX_VALUE);
        values.setHgrow(Priority.ALWAYS);
        grid.getColumnConstraints().addAll(new ColumnConstraints(), values);
        details.source()
                .ifPresent(site -> addLine(
                        grid,
                        "Source",
                        Widgets.withId(
                                "details-source",
                                Widgets.createLink(
                                        site.toString(),
                                        () -> model.getSourceRequests().emit(site)))));
        details.properties().forEach(property -> addLine(grid, property.name(), createValueNode(property)));
        content.getChildren()
                .setAll(
                        new VBox(
                                3,
                                createLegendEntry(
                                        Palette.forTheme(dark.get()).getColor(event.getDescriptor()), details.kind()),
                                heading),
                        grid);
    }

    private Region createValueNode(EventDetails.Property property) {
        String text = Widgets.toSingleLine(property.value());
        if (property.target().isEmpty()) {
            return Widgets.addCopyMenu(Widgets.createParagraph(text));
        }
        Hyperlink link = Widgets.createLink(
                text, () -> model.getEventRequests().emit(property.target().get()));
        link.setTooltip(new Tooltip(text));
        return link;
    }

    private static void addLine(GridPane grid, String name, Region value) {
        Label label = Widgets.preventShrink(Widgets.createLabel(name, "muted"));
        GridPane.setValignment(label, VPos.TOP);
        grid.addRow(grid.getRowCount(), label, value);
    }

    private void showSameNameStats(EventRef event, SameNameStats all) {

        Palette palette = Palette.forTheme(dark.get());
        Hyperlink count = Widgets.createLink(
                Units.formatCount(all.count()) + " of this name",
                () -> ContextMenuBuilder.highlightSameName(model, event));
        count.setId("details-same-name");
        HistogramView histogram = new HistogramView(
                all.histogram(), event.getTimeRange().getLengthNs(), palette.getColor(event.getDescriptor()), palette);
        content.getChildren()
                .add(new VBox(4, count, histogram, Widgets.createParagraph(all.formatSummary(), "muted", "small")));
    }
}
