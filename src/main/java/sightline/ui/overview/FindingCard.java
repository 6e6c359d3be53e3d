package sightline.ui.overview;

import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.explain.rules.Finding;
import sightline.model.OpenAccSite;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows one finding: the maximum saving, the evidence, the advice, and links to its line and its worst case. */
final class FindingCard extends HBox {

    FindingCard(RunModel model, Finding finding) {

        getStyleClass().add("finding");
        HBox head = new HBox(
                14, Widgets.fillParent(Widgets.createParagraph(Widgets.toSingleLine(finding.title()), "strong")));
        finding.directive()
                .flatMap(OpenAccSite::findSourceLocation)
                .ifPresent(site -> addLink(
                        head, site.toString(), () -> model.getSourceRequests().emit(site)));
        finding.worstCase().ifPresent(worst -> addLink(head, "Worst case", () -> model.showTimeRange(worst)));
        VBox savingBox = Widgets.withStyle(
                new VBox(
                        Widgets.createLabel(Units.formatDuration((double) finding.costNs()), "strong"),
                        Widgets.createLabel(finding.isOneTime() ? "at most, once" : "at most", "muted", "small")),
                "maximum-saving");
        if (finding.isPartlyOffPath()) {
            savingBox
                    .getChildren()
                    .addAll(
                            Widgets.createLabel(Units.formatDuration(finding.pathNs()), "small"),
                            Widgets.createLabel("on the path", "muted", "small"));
        }
        VBox text = new VBox(
                3,
                head,
                Widgets.addCopyMenu(Widgets.createParagraph(finding.evidence(), "muted")),
                Widgets.addCopyMenu(Widgets.createParagraph(finding.advice())));
        getChildren().addAll(savingBox, Widgets.fillParent(text));
    }

    private static void addLink(HBox head, String text, Runnable action) {
        head.getChildren().add(Widgets.preventShrink(Widgets.createLink(text, action)));
    }
}
