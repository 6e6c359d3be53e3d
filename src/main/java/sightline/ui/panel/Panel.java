package sightline.ui.panel;

import javafx.scene.Node;
import sightline.table.RowSelection;

/** One tab under the timeline. It computes results only while it is selected. */
public interface Panel {
    String getTitle();

    Node getContent();

    /** Called when the panel is selected and its content is not for the current scope. */
    void refresh();

    /** Takes the keyboard focus from the previously selected panel. */
    default void focus() {
        getContent().requestFocus();
    }

    /** Returns the job that exports this panel. */
    TableExporter.Job createExportJob();

    /** Returns the filters and the order of the rows that the panel shows. */
    default RowSelection getRowSelection() {
        return RowSelection.ALL;
    }
}
