package sightline.ui.shell;

import atlantafx.base.controls.ModalPane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.ScrollPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;

/** Shows modal dialogs inside the main window, so that none is lost behind it on a remote display. */
public final class Dialogs extends StackPane {
    private static final double WIDTH = 560;
    private static final double MAX_WIDTH_PX = 1100;
    private static final double MAX_HEIGHT_PX = 640;
    private static final double MARGIN_PX = 24;

    private final Node content;
    private final ModalPane modalPane = new ModalPane();
    private final Deque<Node> queue = new ArrayDeque<>();
    private @Nullable Node focusBefore;

    /** A button. If its action throws {@link BadInputException}, the dialog stays open and shows the message. */
    public record Choice(String title, Runnable action) {}

    public Dialogs(Node content) {
        this.content = content;
        modalPane.setPersistent(true);
        modalPane.setInTransitionFactory(null);
        modalPane.setOutTransitionFactory(null);
        modalPane.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        getChildren().addAll(content, modalPane);
    }

    /** Shows a one-line message for any {@code failure}. */
    public void showError(String title, Throwable failure) {
        String message = BadInputException.formatMessage(failure);
        showDialog(
                title,
                Widgets.createParagraph(message),
                List.of(new Choice("Copy", () -> Widgets.copyToClipboard(message)), new Choice("Close", () -> {})));
    }

    /** Shows a dialog with Cancel and one confirming button. */
    public void showPrompt(String title, Node body, String confirm, Runnable action) {
        showDialog(title, body, List.of(new Choice("Cancel", () -> {}), new Choice(confirm, action)));
    }

    /** Shows a list of {@code options}, with the first one selected. {@code alternatives} are further buttons. */
    public <T> void showChoice(
            String title,
            String reason,
            List<T> options,
            Function<T, String> name,
            Consumer<T> callback,
            Choice... alternatives) {
        ListView<String> list = Widgets.withStyle(
                new ListView<>(
                        FXCollections.observableList(options.stream().map(name).toList())),
                "choices");
        list.setPrefHeight(Math.min(options.size(), 10) * 28 + 14);
        list.getSelectionModel().selectFirst();
        list.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2) {
                acceptDialog();
            }
        });
        List<Choice> choices = new ArrayList<>(List.of(new Choice("Cancel", () -> {})));
        Collections.addAll(choices, alternatives);
        choices.add(new Choice(
                "Open",
                () -> callback.accept(
                        options.get(Math.max(0, list.getSelectionModel().getSelectedIndex())))));
        showDialog(title, new VBox(12, Widgets.createParagraph(reason), list), choices);
    }

    /**
     * Enter runs the last choice, and Escape none. A scrolling {@code body} makes the dialog large. A second dialog is
     * queued.
     */
    public void showDialog(String title, Node body, List<Choice> choices) {
        Label errorLabel = Widgets.createParagraph("", "problem");
        Widgets.setVisibleAndManaged(errorLabel, false);
        HBox buttons = Widgets.withStyle(new HBox(), "buttons");
        choices.forEach(choice ->
                buttons.getChildren().add(Widgets.createButton(choice.title(), () -> runChoice(choice, errorLabel))));
        if (!choices.isEmpty()) {
            buttons.getChildren().get(choices.size() - 1).getStyleClass().addAll("accent", "answer");
        }
        Widgets.setVisibleAndManaged(buttons, !choices.isEmpty());
        HBox head = new HBox(
                Widgets.fillParent(Widgets.createLabel(title, "heading")),
                Widgets.createIconButton(Feather.X, "Close", this::closeDialog));
        VBox box = Widgets.withStyle(new VBox(head, body, errorLabel, buttons), "dialog");
        box.setPrefWidth(WIDTH);
        box.setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        if (body instanceof ScrollPane) {

            box.setMinSize(0, 0);
            box.prefHeightProperty().bind(Bindings.min(heightProperty().subtract(2 * MARGIN_PX), MAX_HEIGHT_PX));
            box.prefWidthProperty().bind(Bindings.min(widthProperty().subtract(2 * MARGIN_PX), MAX_WIDTH_PX));
        }
        // Menu accelerators must not fire behind a dialog.
        box.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() != KeyCode.TAB) {
                key.consume();
            }
        });
        queue.add(box);
        if (queue.size() == 1) {
            focusBefore = getScene().getFocusOwner();
            showNext();
        }
    }

    /** Fires the default button. */
    public void acceptDialog() {
        if (queue.element().lookup(".answer") instanceof Button confirm) {
            confirm.fire();
        }
    }

    public boolean isOpen() {
        return !queue.isEmpty();
    }

    private void runChoice(Choice choice, Label errorLabel) {
        try {
            choice.action().run();
            closeDialog();
        } catch (BadInputException failure) {
            errorLabel.setText(failure.getMessage());
            Widgets.setVisibleAndManaged(errorLabel, true);
        }
    }

    private void onKey(KeyEvent key) {
        if (key.getCode() == KeyCode.ESCAPE) {
            key.consume();
            closeDialog();
        } else if (key.getCode() == KeyCode.ENTER) {
            key.consume();
            if (key.getTarget() instanceof Button focused) {
                focused.fire();
            } else {
                acceptDialog();
            }
        }
    }

    private void closeDialog() {
        queue.remove();
        showNext();
    }

    private void showNext() {
        Node next = queue.peek();
        content.setDisable(next != null);
        if (next == null) {
            modalPane.hide(true);
            Optional.ofNullable(focusBefore)
                    .filter(node -> node.getScene() != null)
                    .orElse(content)
                    .requestFocus();
            focusBefore = null;
            return;
        }
        modalPane.show(next);
        // The dialog joins the scene, and can take the focus, only once the pane has its skin.
        modalPane.applyCss();
        modalPane.layout();
        Stream.of(".text-field", ".list-view", ".answer", ".dialog")
                .map(next::lookup)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(Node::requestFocus);
    }
}
