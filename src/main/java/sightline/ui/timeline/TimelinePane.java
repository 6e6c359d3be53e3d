package sightline.ui.timeline;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollBar;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import sightline.model.EventDescriptor;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Geometry;
import sightline.timeline.rows.RowTree;
import sightline.timeline.view.Viewport;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.TimeRange;

/**
 * The timeline of one run: the overview strip, the ruler and the rows. It observes and updates the {@link RunModel}.
 */
public final class TimelinePane extends BorderPane {
    static final String STYLESHEET = Objects.requireNonNull(TimelinePane.class.getResource("timeline.css"))
            .toExternalForm();

    private final TimelineState state;
    private final PlotView plot;
    private final TimelineCommands commands;
    private final SearchBar search;
    private final Node top;
    private final List<Action.Group> actions;
    private final ScrollBar scrollBar = new ScrollBar();

    public TimelinePane(RunModel model) {
        state = new TimelineState(model);
        plot = new PlotView(state);
        commands = new TimelineCommands(state, plot);
        search = new SearchBar(state, commands, plot::requestFocus);
        actions = commands.createActionGroups(search::focusField);
        PointerHandler.installHandlers(state, plot);
        KeyHandler.installHandlers(state, plot, commands, actions);
        top = Widgets.withStyle(
                new HBox(createToolbar(), Widgets.fillParent(new OverviewStrip(state))), "overview-row");
        getStylesheets().add(STYLESHEET);
        getStyleClass().add("timeline");
        setMinSize(0, 0);
        if (model.getTimeline().isEmpty()) {
            setCenter(Widgets.createLabel("Nothing was recorded that a timeline could show.", "explanation"));
            return;
        }
        setTop(top);
        setCenter(plot);
        setRight(Widgets.withStyle(new StackPane(scrollBar), "gutter"));
        bindScrollBar();
    }

    private Node createToolbar() {
        MenuButton rows = Widgets.withId("rows-menu", Widgets.withStyle(new MenuButton("Rows"), "flat"));
        rows.getItems()
                .setAll(ContextMenuBuilder.joinSections(
                        List.of(commands.createRowActions(), commands.createRankActions())));
        HBox tools = new HBox(
                rows,
                Widgets.createSpacer(),
                Widgets.createIconButton(Feather.ARROW_LEFT, "Back (Alt+Left)", state::goBack),
                Widgets.createIconButton(Feather.ARROW_RIGHT, "Forward (Alt+Right)", state::goForward),
                Widgets.createIconButton(Feather.MAXIMIZE, "Whole run (0)", commands::showAll));
        tools.getChildren().forEach(tool -> tool.setFocusTraversable(false));
        tools.setPrefWidth(Geometry.HEADER_WIDTH);
        return Widgets.preventShrink(Widgets.withStyle(tools, "timeline-tools"));
    }

    private void bindScrollBar() {
        scrollBar.setOrientation(Orientation.VERTICAL);
        scrollBar.setUnitIncrement(40);
        state.addChangeListener(this::updateScrollBar);
        plot.getPixelView().heightProperty().addListener((_, _, _) -> updateScrollBar());
        scrollBar.valueProperty().addListener((_, _, now) -> {
            double distance = now.doubleValue() - state.computeFrame().scroll();
            if (Math.abs(distance) >= 1) {
                state.scrollBy(distance);
            }
        });
    }

    private void updateScrollBar() {
        FrameLayout frame = state.computeFrame();
        double maximum = frame.getMaxScroll();
        double page = Math.max(0, frame.getScrollingRect().getHeight());
        scrollBar.setValue(frame.scroll());
        scrollBar.setMax(maximum);
        scrollBar.setBlockIncrement(page);
        scrollBar.setVisibleAmount(maximum * page / Math.max(1, maximum + page));
        scrollBar.setVisible(maximum > 0);
    }

    public BooleanProperty darkProperty() {
        return state.darkProperty();
    }

    /** A value that is set here is not clamped to the run. */
    public ObjectProperty<Viewport> viewportProperty() {
        return state.viewportProperty();
    }

    /** The limits of zooming and panning. The default is the run's bounds. */
    public ObjectProperty<TimeRange> boundsProperty() {
        return state.boundsProperty();
    }

    public void collapseRows() {
        state.updateTree(RowTree::collapseAll);
    }

    public void setOverviewShown(boolean visible) {
        Widgets.setVisibleAndManaged(top, visible);
    }

    /**
     * Descriptors of one category with equal keys have equal colors. The default key is {@link Palette#getColorKey}.
     */
    public void setColorKey(Function<EventDescriptor, String> key) {
        state.setColorKey(key);
    }

    /** Returns the search bar, which can be placed anywhere in the same window. */
    public Node getSearchBar() {
        return search;
    }

    /** Returns the actions for the menus. While it has the focus, the pane handles their shortcuts itself. */
    public List<Action.Group> getActions() {
        return actions;
    }

    /**
     * Returns the actions that save the view as PNG and as SVG.
     *
     * @param inputs the files that must not be overwritten
     * @param askForFile takes a dialog title and a suggested file name
     * @param messageSink receives the confirmation
     */
    public Action.Group saveActions(
            List<Path> inputs, BiFunction<String, String, Optional<Path>> askForFile, Consumer<String> messageSink) {
        return new ImageExporter(state, plot.getPixelView(), inputs, askForFile, messageSink).createActions();
    }

    /** Navigates to the longest event of the model's highlight, once the search has finished. */
    public void showLongest() {
        commands.goToLongest();
    }

    @Override
    public void requestFocus() {
        plot.requestFocus();
    }

    FrameLayout getFrame() {
        return state.computeFrame();
    }
}
