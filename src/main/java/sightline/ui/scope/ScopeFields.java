package sightline.ui.scope;

import java.math.BigDecimal;
import java.util.Set;
import javafx.scene.Node;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepOptions;
import sightline.analysis.scope.StepRange;
import sightline.model.RankList;
import sightline.model.Run;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.DurationParser;
import sightline.util.TimeRange;

/** The input fields for a scope's times, ranks and steps, with the syntax of the command-line options. */
public final class ScopeFields {
    private final Scope before;
    private final Run run;
    private final TextField from;
    private final TextField to;
    private final TextField ranks;
    private final TextField stepRange;
    private final TextField stepName;

    public ScopeFields(Scope before, Run run) {
        this.before = before;
        this.run = run;
        from = createField(
                "from",
                before.timeRange().fromNs() == TimeRange.UNBOUNDED.fromNs()
                        ? ""
                        : formatSeconds(before.timeRange().fromNs()),
                "the start");
        to = createField(
                "to",
                before.timeRange().toNs() == TimeRange.UNBOUNDED.toNs()
                        ? ""
                        : formatSeconds(before.timeRange().toNs()),
                "the end");
        ranks = createField("ranks", RankList.formatRanks(before.ranks()), "all");
        stepRange = createField(
                "step-range",
                before.steps().range().isAll() ? "" : before.steps().range().formatRange(),
                "all");
        stepName = createField("step-name", before.steps().name(), "detected");
    }

    private static String formatSeconds(long timeNs) {
        return BigDecimal.valueOf(timeNs, 9).stripTrailingZeros().toPlainString() + "s";
    }

    private static TextField createField(String id, String text, String ifEmpty) {
        TextField field = Widgets.withId(id, Widgets.fillParent(new TextField(text)));
        field.setPromptText(ifEmpty);
        return field;
    }

    public Node createTimeFields() {
        return new VBox(
                4,
                Widgets.withStyle(
                        new HBox(
                                Widgets.createLabel("From", "field-name"),
                                from,
                                Widgets.preventShrink(Widgets.createLabel("to")),
                                to),
                        "field-row"),
                Widgets.createLabel(
                        "Times such as 1.5s or 2500ms, as on the timeline's ruler.", "hint", "under-field"));
    }

    public Node createRankField() {
        VBox box = new VBox(
                4,
                Widgets.withStyle(new HBox(Widgets.createLabel("Ranks", "field-name"), ranks), "field-row"),
                Widgets.createLabel(
                        "A list such as 0,2-3. This run has " + RankList.formatRanks(run.getRanks()) + ".",
                        "hint",
                        "under-field"));
        Widgets.setVisibleAndManaged(box, !run.getRanks().isEmpty());
        return box;
    }

    public Node createStepFields() {
        return new VBox(
                4,
                Widgets.withStyle(new HBox(Widgets.createLabel("Steps", "field-name"), stepRange), "field-row"),
                Widgets.createLabel("A step or a range such as 10-20. The first step is 1.", "hint", "under-field"),
                Widgets.withStyle(new HBox(Widgets.createLabel("Range", "field-name"), stepName), "field-row"),
                Widgets.createLabel("The name of the NVTX range that is a step.", "hint", "under-field"));
    }

    /**
     * Returns the initial scope with the values of the fields. Throws {@link BadInputException} if they are invalid.
     */
    public Scope parseScope() {
        TimeRange time = DurationParser.parseTimeRange(
                from.getText().isBlank() ? null : from.getText(), to.getText().isBlank() ? null : to.getText());
        Set<Integer> selectedRanks = ranks.getText().isBlank() ? Set.of() : RankList.parseRanks(ranks.getText());
        run.withRanks(selectedRanks);
        String name = stepName.getText().strip();
        StepOptions steps = new StepOptions(
                name,
                name.equals(before.steps().name()) ? before.steps().isPerStep() : !name.isEmpty(),
                stepRange.getText().isBlank() ? StepRange.ALL : StepRange.parseRange(stepRange.getText()));
        return before.withTime(time).withRanks(selectedRanks).withSteps(steps);
    }
}
