package sightline.ui.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SplitPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.analysis.scope.Scope;
import sightline.ui.model.Action;
import sightline.ui.model.Signal;
import sightline.ui.model.TaskRunner;
import sightline.ui.shell.FileChangeNotifier;
import sightline.ui.shell.Page;
import sightline.ui.shell.WindowContext;
import sightline.ui.shell.WindowLayout;
import sightline.ui.widget.Widgets;

/** The page of a comparison: the verdict, both timelines and the diffs. */
public final class ComparePage implements Page {
    private static final String SIDE_BY_SIDE = "compare.sideBySide";

    private final Runnable reload;
    private final FileChangeNotifier changeNotifier;
    private final ComparisonModel comparisonModel;
    private final ViewportLink link;
    private final ComparePanels panels;
    private final SplitPane timelines = Widgets.withId("timelines", new SplitPane());
    private final BooleanProperty sideBySide = new SimpleBooleanProperty();
    private final Signal<Page> swaps = new Signal<>();

    private SidePane active;

    public ComparePage(
            WindowContext context,
            OpenRun before,
            OpenRun after,
            Scope scope,
            Optional<Path> sourceDirectory,
            Consumer<ComparePage> reload) {
        this.reload = () -> reload.accept(this);

        comparisonModel = new ComparisonModel(
                new SidePane(before, scope, context.dark()), new SidePane(after, scope, context.dark()));
        link = new ViewportLink(comparisonModel, context.messages());
        panels = new ComparePanels(comparisonModel, context, sourceDirectory);
        active = comparisonModel.getBefore();
        for (SidePane side : comparisonModel.getSides()) {
            side.focusWithinProperty().addListener((_, _, focused) -> active = focused ? side : active);
            side.getModel()
                    .getTaskRunner()
                    .getFailureSignal()
                    .addListener(comparisonModel.getTaskRunner().getFailureSignal()::emit);
        }
        sideBySide.set(context.settings().getText(SIDE_BY_SIDE).equals(Optional.of("true")));
        sideBySide.addListener((_, _, now) -> {
            context.settings().putValue(SIDE_BY_SIDE, now.toString());
            layOutTimelines();
        });
        layOutTimelines();
        SplitPane split = WindowLayout.createSplitPane(
                context.settings(), "compare", 0.58, Orientation.VERTICAL, timelines, panels);
        VBox content = new VBox(new VerdictBanner(comparisonModel, context.dialogs()), Widgets.fillParent(split));
        changeNotifier = new FileChangeNotifier(content, List.of(before.getRun(), after.getRun()), this.reload);
        content.getStylesheets()
                .add(Objects.requireNonNull(ComparePage.class.getResource("compare.css"))
                        .toExternalForm());
        comparisonModel.startComparison();
    }

    private void layOutTimelines() {
        timelines.setOrientation(sideBySide.get() ? Orientation.HORIZONTAL : Orientation.VERTICAL);
        timelines.getItems().clear();
        timelines.getItems().addAll(comparisonModel.getSides());
        timelines.setDividerPositions(0.5);
        // Side by side, the timelines have the same scale only if their widths are equal.
        timelines.getDividers().getFirst().positionProperty().addListener((_, _, now) -> {
            if (sideBySide.get() && Math.abs(now.doubleValue() - 0.5) > 0.01) {
                timelines.setDividerPositions(0.5);
            }
        });
    }

    private void swapSides() {
        comparisonModel.swapSides();
        layOutTimelines();
        swaps.emit(this);
    }

    /** Fires when the sides, and so the title, were swapped. */
    public Signal<Page> getSwapSignal() {
        return swaps;
    }

    public List<List<Path>> getPaths() {
        return comparisonModel.getSides().stream()
                .map(side -> side.getOpenRun().paths())
                .toList();
    }

    /** Returns the scope of the before run. */
    public Scope getScope() {
        return comparisonModel.getBefore().getModel().scopeProperty().get();
    }

    @Override
    public String getTitle() {
        return comparisonModel.getBefore().getName() + " → "
                + comparisonModel.getAfter().getName();
    }

    @Override
    public Node getContent() {
        return changeNotifier;
    }

    @Override
    public TaskRunner getTaskRunner() {
        return comparisonModel.getTaskRunner();
    }

    @Override
    public String getSummary() {
        return "One run each is no proof: before you trust a small difference, compare repeats with sightline diff --before … --after ….";
    }

    @Override
    public List<Node> createToolbarNodes() {
        MenuButton align = Widgets.withId("align", Widgets.withStyle(new MenuButton(), "flat"));
        align.textProperty().bind(link.alignmentProperty().map(description -> "Aligned at " + description));
        createAlignmentActions().forEach(action -> align.getItems().add(Widgets.createMenuItem(action)));
        Button swap = Widgets.withId("swap", Widgets.createButton("Swap", this::swapSides, "flat"));
        swap.setGraphic(new FontIcon(Feather.REPEAT));
        return List.of(
                align,
                createToggle("linked", "Linked", Feather.LINK, link.linkedProperty()),
                createToggle("side-by-side", "Side by side", Feather.COLUMNS, sideBySide),
                swap);
    }

    private static ToggleButton createToggle(String id, String title, Ikon icon, BooleanProperty state) {
        ToggleButton button = new ToggleButton(title, new FontIcon(icon));
        button.selectedProperty().bindBidirectional(state);
        return Widgets.withId(id, Widgets.withStyle(button, "flat"));
    }

    private List<Action> createAlignmentActions() {
        List<Action> actions = new ArrayList<>(List.of(
                Action.createAction("Align at the start", "Alt+1", link::alignAtStart),
                Action.createAction("Align at the selected events", "Alt+3", link::alignAtSelection)));
        if (link.hasKernels()) {
            actions.add(1, Action.createAction("Align at the first kernel", "Alt+2", link::alignAtFirstKernel));
        }
        return actions;
    }

    @Override
    public List<Action.Group> createActions() {
        List<Action.Group> groups = new ArrayList<>();
        groups.add(new Action.Group("File", "Files", List.of(Action.createAction("Reload", "F5", reload))));
        groups.addAll(panels.createActions());
        groups.add(new Action.Group("Compare", "Compare", createAlignmentActions()));
        groups.add(new Action.Group(
                "Compare",
                "Compare",
                List.of(
                        Action.createAction(
                                "Link or unlink the timelines",
                                "Alt+L",
                                () -> link.linkedProperty()
                                        .set(!link.linkedProperty().get())),
                        Action.createAction(
                                "Toggle side-by-side layout", "Alt+B", () -> sideBySide.set(!sideBySide.get())),
                        Action.createAction("Swap sides", "Alt+X", this::swapSides))));
        active.getTimelinePane()
                .getActions()
                .forEach(group -> groups.add(new Action.Group(
                        group.menu(),
                        group.title(),
                        group.actions().stream()
                                .map(action -> new Action(
                                        action.title(), action.shortcut(), () -> runOnActiveSide(action.title())))
                                .toList())));
        return groups;
    }

    /** Runs a timeline action on the side that had the focus last. */
    private void runOnActiveSide(String title) {
        active.getTimelinePane().getActions().stream()
                .flatMap(group -> group.actions().stream())
                .filter(action -> action.title().equals(title))
                .forEach(action -> action.handler().run());
    }

    @Override
    public void focus() {
        active.getTimelinePane().requestFocus();
    }

    @Override
    public void close() {
        changeNotifier.stopPolling();
        for (SidePane side : comparisonModel.getSides()) {
            side.getModel().getTaskRunner().cancelAll();
        }
    }
}
