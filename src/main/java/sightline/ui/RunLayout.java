package sightline.ui;

import java.util.List;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.Region;
import org.controlsfx.control.MasterDetailPane;
import sightline.ui.model.Action;
import sightline.ui.settings.Settings;
import sightline.ui.shell.WindowLayout;

/** Arranges the timeline with the details beside it, above the panels. Either half can be maximized. */
final class RunLayout {
    private final MasterDetailPane upperPane;
    private final Node panels;
    private final SplitPane root;
    private double dividerPosition;

    /** Without events to draw, the panels start maximized. */
    RunLayout(Settings settings, Node timeline, Node details, Node panels, boolean hasEvents) {
        this.panels = panels;
        upperPane = WindowLayout.createMasterDetail(settings, "details-split", 0.78, timeline, details);
        root = WindowLayout.createSplitPane(settings, "panels-split", 0.52, Orientation.VERTICAL, upperPane, panels);
        if (!hasEvents) {
            toggleMaximized(panels);
        }
    }

    Region getRoot() {
        return root;
    }

    private void toggleMaximized(Node half) {
        if (root.getItems().equals(List.of(half))) {
            restoreSplit();
            return;
        }
        if (root.getItems().size() == 2) {
            dividerPosition = root.getDividerPositions()[0];
        }
        root.getItems().setAll(half);
    }

    void restoreSplit() {
        if (root.getItems().size() == 1) {
            root.getItems().setAll(upperPane, panels);
            root.setDividerPositions(dividerPosition);
        }
    }

    Action.Group createActions() {
        return new Action.Group(
                "View",
                "Window",
                List.of(
                        Action.createAction("Maximize tables", "Shortcut+M", () -> toggleMaximized(panels)),
                        Action.createAction("Maximize timeline", "Shortcut+Shift+M", () -> toggleMaximized(upperPane)),
                        Action.createAction(
                                "Toggle details",
                                "F4",
                                () -> upperPane.setShowDetailNode(!upperPane.isShowDetailNode()))));
    }
}
