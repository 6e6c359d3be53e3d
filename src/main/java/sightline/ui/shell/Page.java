package sightline.ui.shell;

import java.util.List;
import javafx.scene.Node;
import sightline.ui.model.Action;
import sightline.ui.model.TaskRunner;

/** The content of one tab of the main window. */
public interface Page {
    String getTitle();

    Node getContent();

    /**
     * The status bar shows the state of this runner, the window reports its failures, and its tasks end with the tab.
     */
    TaskRunner getTaskRunner();

    /** Returns the text for the status bar. */
    default String getSummary() {
        return "";
    }

    /** Returns the controls for the right of the window's top row. */
    default List<Node> createToolbarNodes() {
        return List.of();
    }

    default List<Action.Group> createActions() {
        return List.of();
    }

    /** Called when the page is selected. */
    default void focus() {
        getContent().requestFocus();
    }

    /** Called when the user stops the background tasks. */
    default void stopTasks() {
        getTaskRunner().pauseAll();
    }

    /** Removes all outside references to the page. */
    default void close() {}
}
