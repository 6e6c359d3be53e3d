package sightline.ui.compare;

import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import sightline.compare.RunPair;
import sightline.compare.Verdict;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.ui.shell.Dialogs;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows the headline, the remarks and the warnings of the verdict. */
final class VerdictBanner extends VBox {
    /** Further lines are behind a link, to leave space for the timelines. */
    private static final int MAX_LINES = 3;

    private final ComparisonModel comparisonModel;
    private final Dialogs dialogs;

    VerdictBanner(ComparisonModel comparisonModel, Dialogs dialogs) {
        this.comparisonModel = comparisonModel;
        this.dialogs = dialogs;
        setId("verdict");
        setMinHeight(Region.USE_PREF_SIZE);
        comparisonModel
                .comparisonProperty()
                .addListener((_, _, now) -> now.map(RunPair::getVerdict).ifPresent(this::showVerdict));
        comparisonModel.getStatusMessages().addListener(reason -> {
            // The old lines keep their height, so that the timelines do not move while the new verdict is computed.
            getStyleClass().clear();
            getChildren().forEach(line -> line.setVisible(false));
            getChildren().remove(0, Math.min(1, getChildren().size()));
            getChildren().add(0, Widgets.createParagraph(reason, "heading"));
        });
    }

    private void showVerdict(Verdict verdict) {
        getStyleClass().setAll(verdict.status().getKeyword());
        getChildren().setAll(Widgets.createParagraph(verdict.headline(), "heading"));
        List<Node> lines = createLines(verdict);
        int visibleCount = lines.size() > MAX_LINES ? MAX_LINES - 1 : lines.size();
        getChildren().addAll(lines.subList(0, visibleCount));
        if (visibleCount < lines.size()) {
            getChildren()
                    .add(Widgets.createLink(
                            Units.formatCount(lines.size() - visibleCount, "more warning") + "…",
                            () -> dialogs.showDialog(
                                    verdict.title(),
                                    new VBox(8, createLines(verdict).toArray(Node[]::new)),
                                    List.of())));
        }
    }

    private List<Node> createLines(Verdict verdict) {
        return Stream.<Node>concat(
                        verdict.remarks().stream().map(Widgets::createParagraph),
                        verdict.warnings().stream().map(warning -> createWarning(verdict, warning)))
                .toList();
    }

    private Node createWarning(Verdict verdict, Diagnostic warning) {
        Label text = Widgets.createParagraph(warning.formatMessage(), "caution");
        if (warning.code() != DiagnosticCode.ARGUMENTS_DIFFER) {
            return text;
        }
        Verdict revealed = verdict.withArguments(
                comparisonModel.getBefore().getOpenRun().getRun(),
                comparisonModel.getAfter().getOpenRun().getRun());
        Hyperlink link = Widgets.withId(
                "show-arguments",
                Widgets.createLink(
                        "Show arguments",
                        () -> text.setText(revealed.warnings()
                                .get(verdict.warnings().indexOf(warning))
                                .formatMessage())));
        link.visibleProperty().bind(text.textProperty().isEqualTo(warning.formatMessage()));
        HBox line = new HBox(8, text, Widgets.preventShrink(link));
        line.setAlignment(Pos.CENTER_LEFT);
        return line;
    }
}
