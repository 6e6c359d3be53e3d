package sightline.ui.shell;

import java.util.List;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.util.Duration;
import sightline.ui.model.Signal;
import sightline.ui.widget.Widgets;

/** Shows the summary of the current page, the latest message, and the state of the background tasks. */
public final class WindowStatusBar extends org.controlsfx.control.StatusBar {
    private final Label summary = Widgets.withId("summary", Widgets.preventShrink(Widgets.createLabel("")));

    private final HBox busyIndicator = Widgets.withId("working", Widgets.preventShrink(new HBox(8)));
    private final HBox stopped = Widgets.withId("stopped", Widgets.preventShrink(new HBox(8)));
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private final PauseTransition messageTimeout = new PauseTransition(Duration.seconds(8));
    /** Delays the busy indicator, so that it does not flicker for short tasks. */
    private final PauseTransition busyDelay = new PauseTransition(Duration.millis(300));

    public WindowStatusBar(Signal<String> messages, Runnable showKeys) {
        setText("");
        getLeftItems().add(summary);
        getRightItems().addAll(stopped, busyIndicator, createLink("? Keyboard shortcuts", showKeys));
        List.of(stopped, busyIndicator).forEach(part -> part.managedProperty().bind(part.visibleProperty()));
        busyIndicator.setVisible(false);
        busyDelay.setOnFinished(_ -> busyIndicator.setVisible(busy.get()));
        busy.addListener((_, _, _) -> {
            busyIndicator.setVisible(false);
            busyDelay.playFromStart();
        });
        messageTimeout.setOnFinished(_ -> setText(""));
        messages.addListener(text -> {
            setText(text);
            messageTimeout.playFromStart();
        });
    }

    public void bindToPage(Page page) {
        summary.setText(page.getSummary());
        busyIndicator
                .getChildren()
                .setAll(Widgets.createLabel("Working…", "news"), createLink("Stop", page::stopTasks));
        stopped.getChildren()
                .setAll(
                        Widgets.createLabel(
                                "Canceled: some results are missing, or dimmed and out of date.", "caution"),
                        createLink("Resume", page.getTaskRunner()::resumeAll));
        busy.bind(page.getTaskRunner().busyProperty());
        stopped.visibleProperty().bind(page.getTaskRunner().stoppedProperty());
    }

    private static Hyperlink createLink(String text, Runnable action) {
        Hyperlink link = Widgets.preventShrink(Widgets.createLink(text, action));
        link.setFocusTraversable(false);
        return link;
    }
}
