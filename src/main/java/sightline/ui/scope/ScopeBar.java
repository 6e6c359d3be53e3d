package sightline.ui.scope;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import javafx.beans.property.ObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepOptions;
import sightline.analysis.scope.StepRange;
import sightline.model.Api;
import sightline.model.RankList;
import sightline.model.Run;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.shell.Dialogs;
import sightline.ui.widget.Widgets;
import sightline.util.TimeRange;

/** Shows the restrictions of the scope as removable chips, with a menu to add more. */
public final class ScopeBar extends HBox {
    private final Run run;
    private final ObjectProperty<Scope> scope;

    private final HBox chips = Widgets.withStyle(new HBox(), "chips");
    private final List<Action> actions = new ArrayList<>();

    public ScopeBar(RunModel model, Dialogs dialogs) {

        run = model.getRun();
        scope = model.scopeProperty();
        actions.add(Action.createAction(
                "Time range…",
                "Shortcut+T",
                () -> showPrompt(dialogs, "Limit the tables to a time range", ScopeFields::createTimeFields)));
        if (run.getRanks().size() > 1) {
            actions.add(Action.createAction(
                    "Ranks…",
                    "Shortcut+K",
                    () -> showPrompt(dialogs, "Limit the tables to some ranks", ScopeFields::createRankField)));
        }
        if (run.hasData(Api.NVTX)) {
            actions.add(Action.createAction("NVTX range…", "Shortcut+G", () -> NvtxChooser.showPrompt(model, dialogs)));
            actions.add(Action.createAction(
                    "Fold counters in NVTX names",
                    "Shortcut+Shift+G",
                    () -> updateScope(now -> now.withFoldCounters(!now.foldCounters()))));
        }
        if (!model.getTimeline().getSteps().isEmpty() || run.hasData(Api.NVTX)) {
            actions.add(Action.createAction(
                    "Steps…",
                    () -> showPrompt(dialogs, "Limit the tables to some steps", ScopeFields::createStepFields)));
        }
        if (run.hasGpuWork()) {
            actions.add(Action.createAction(
                    "Skip startup", "Shortcut+U", () -> updateScope(now -> now.withSkipStartup(!now.skipStartup()))));
        }
        actions.add(Action.createAction("Whole run", "Shortcut+Shift+A", () -> scope.set(Scope.ALL)));

        MenuButton add =
                Widgets.withId("scope-menu", Widgets.preventShrink(Widgets.withStyle(new MenuButton("Scope"), "flat")));
        add.setGraphic(new FontIcon(Feather.FILTER));
        actions.forEach(action -> add.getItems().add(Widgets.createMenuItem(action)));
        getStyleClass().add("scope-bar");
        getChildren().addAll(chips, add);
        scope.addListener((_, _, _) -> showChips());
        showChips();
    }

    public Action.Group createActions() {
        return new Action.Group("Scope", "Scope of the tables", actions);
    }

    private void showPrompt(Dialogs dialogs, String title, Function<ScopeFields, Node> body) {
        ScopeFields fields = new ScopeFields(scope.get(), run);
        dialogs.showPrompt(title, body.apply(fields), "Apply", () -> scope.set(fields.parseScope()));
    }

    private void updateScope(UnaryOperator<Scope> transform) {
        scope.set(transform.apply(scope.get()));
    }

    private void showChips() {
        Scope now = scope.get();
        chips.getChildren().clear();
        addChip("time", formatTimeRange(now.timeRange()), now.withTime(TimeRange.UNBOUNDED));
        addChip(
                "ranks",
                (now.ranks().size() == 1 ? "Rank " : "Ranks ") + RankList.formatRanks(now.ranks()),
                now.withRanks(Set.of()));
        addChip("nvtx", "Inside " + now.nvtxName().replaceFirst("^:", ""), now.withNvtx(""));
        StepOptions steps = now.steps();
        addChip(
                "steps",
                (steps.range().first() == steps.range().last() ? "Step " : "Steps ")
                        + steps.range().formatRange(),
                now.withStepRange(StepRange.ALL));
        addChip(
                "step-name",
                "Per " + (steps.name().isEmpty() ? "step" : steps.name()),
                now.withSteps(StepOptions.DEFAULT.withRange(steps.range())));
        addChip("startup", "No startup", now.withSkipStartup(false));
        addChip("counters", "Counters folded", now.withFoldCounters(false));
        if (chips.getChildren().isEmpty()) {
            chips.getChildren().add(Widgets.createLabel("Whole run", "muted"));
        }
    }

    private void addChip(String id, String text, Scope without) {
        if (!without.equals(scope.get())) {
            chips.getChildren()
                    .add(Widgets.withId(
                            "scope-" + id, Widgets.createChip(text, "Remove this limit", () -> scope.set(without))));
        }
    }

    /** Uses enough digits to distinguish the two ends. */
    public static String formatTimeRange(TimeRange time) {
        boolean hasStart = time.fromNs() != TimeRange.UNBOUNDED.fromNs();
        boolean hasEnd = time.toNs() != TimeRange.UNBOUNDED.toNs();
        long span = hasStart && hasEnd ? time.getLengthNs() : Math.abs(hasStart ? time.fromNs() : time.toNs());
        int decimals = Math.max(3, Math.min(9, 12 - Long.toString(span).length()));
        LongFunction<String> seconds = durationNs -> BigDecimal.valueOf(durationNs, 9)
                        .setScale(decimals, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                + " s";
        if (hasStart && hasEnd) {
            return seconds.apply(time.fromNs()) + " to " + seconds.apply(time.toNs());
        }
        return hasStart ? "From " + seconds.apply(time.fromNs()) : "Up to " + seconds.apply(time.toNs());
    }
}
