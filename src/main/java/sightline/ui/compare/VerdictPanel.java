package sightline.ui.compare;

import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import sightline.compare.RunPair;
import sightline.compare.profile.RunProfile;
import sightline.table.Table;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;

/** Shows the time breakdown and the largest changes of the verdict. */
final class VerdictPanel implements ComparePanel {
    private final TableViewer times;
    private final TableViewer largest;
    private final javafx.scene.control.Label largestTitle = Widgets.createLabel("", "section");
    private final HistogramPair histograms;
    private final HBox content;

    VerdictPanel(ComparisonModel comparisonModel) {
        histograms = Widgets.fillParent(new HistogramPair(comparisonModel.getTaskRunner()));
        times = Widgets.withId("times", ChangeTable.createViewer(comparisonModel));
        largest = Widgets.withId(
                "largest", ChangeTable.createLinkedViewer(comparisonModel, histograms, () -> RunProfile::getCostName));
        VBox.setVgrow(largest, Priority.NEVER);
        largest.setMinHeight(Region.USE_PREF_SIZE);
        content = new HBox(
                createColumn(Widgets.createLabel("Where the difference comes from", "section"), times),
                createColumn(largestTitle, largest, histograms));
    }

    private static VBox createColumn(Node... nodes) {
        return Widgets.fillParent(Widgets.withStyle(new VBox(nodes), "verdict-column"));
    }

    @Override
    public String getTitle() {
        return "Verdict";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void showComparison(RunPair comparison) {
        Table changes = comparison.getVerdict().buildLargestChangesTable(true);
        times.showTable(comparison.getVerdict().buildTimesTable(true));
        largestTitle.setText(changes.title());
        largest.showTable(changes);
        histograms.clear();
    }
}
