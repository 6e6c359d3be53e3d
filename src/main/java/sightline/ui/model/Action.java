package sightline.ui.model;

import java.util.List;
import java.util.Optional;
import javafx.scene.input.KeyCombination;

/** A user command. Every action is in a menu and, if it has a shortcut, in the shortcut list. */
public record Action(String title, Optional<KeyCombination> shortcut, Runnable handler) {
    /** A section of a menu, and of the shortcut list. */
    public record Group(String menu, String title, List<Action> actions) {}

    /** {@code shortcut} has the syntax of {@link KeyCombination#valueOf}, such as {@code Shortcut+Shift+E}. */
    public static Action createAction(String title, String shortcut, Runnable handler) {
        return new Action(title, Optional.of(KeyCombination.valueOf(shortcut)), handler);
    }

    public static Action createAction(String title, Runnable handler) {
        return new Action(title, Optional.empty(), handler);
    }
}
