package sightline.ui.compare;

import java.util.List;
import javafx.scene.Node;
import sightline.compare.RunPair;
import sightline.compare.Verdict;
import sightline.table.RowSelection;
import sightline.ui.panel.TableExporter;

/** One tab under the timelines of a comparison. */
interface ComparePanel {
    String getTitle();

    Node getContent();

    /** Called only while the tab is selected. */
    void showComparison(RunPair comparison);

    /** Returns the job that exports this tab. It runs in the background. */
    default TableExporter.Job createExportJob(RunPair comparison, boolean forDisplay) {
        return new TableExporter.Job(Verdict.NAME, _ -> comparison.getVerdict().buildTables(forDisplay));
    }

    default List<Node> createToolbarNodes() {
        return List.of();
    }

    default RowSelection getRowSelection() {
        return RowSelection.ALL;
    }
}
