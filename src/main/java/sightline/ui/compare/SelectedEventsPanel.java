package sightline.ui.compare;

import javafx.scene.Node;
import javafx.scene.layout.HBox;
import sightline.compare.RunPair;
import sightline.ui.widget.Widgets;

/** Shows the details of the selected event of each timeline. */
final class SelectedEventsPanel implements ComparePanel {
    private final ComparisonModel comparisonModel;
    private final HBox content = Widgets.withStyle(new HBox(), "selections");

    SelectedEventsPanel(ComparisonModel comparisonModel) {
        this.comparisonModel = comparisonModel;
    }

    @Override
    public String getTitle() {
        return "Selected events";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void showComparison(RunPair comparison) {
        content.getChildren()
                .setAll(comparisonModel.getSides().stream()
                        .map(side -> Widgets.fillParent(side.getDetailsPane()))
                        .toList());
    }
}
