package sightline.ui.timeline;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import javafx.animation.AnimationTimer;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import sightline.ui.model.Action;

/** Handles the keys of the focused plot. A navigation key moves one step, and then continuously while it is held. */
final class KeyHandler extends AnimationTimer {
    private static final long REPEAT_DELAY_NS = 180_000_000;
    private static final double STEPS_PER_NS = 9e-9;
    private static final double SCROLL_STEP = 60;

    private final Map<KeyCode, DoubleConsumer> moves;
    private final List<Action> actions;
    private final Map<KeyCode, Long> pressTimesNs = new EnumMap<>(KeyCode.class);
    private long lastFrameNs;

    private KeyHandler(TimelineState state, TimelineCommands commands, List<Action> actions) {
        this.actions = actions;
        moves = Map.of(
                KeyCode.W, commands::zoomBy,
                KeyCode.S, steps -> commands.zoomBy(-steps),
                KeyCode.A, steps -> commands.panBy(-steps),
                KeyCode.D, commands::panBy,
                KeyCode.LEFT, steps -> commands.panBy(-steps),
                KeyCode.RIGHT, commands::panBy,
                KeyCode.UP,
                        steps -> state.scrollBy(
                                -steps * state.computeFrame().geometry().toPixels(SCROLL_STEP)),
                KeyCode.DOWN,
                        steps -> state.scrollBy(
                                steps * state.computeFrame().geometry().toPixels(SCROLL_STEP)));
    }

    static void installHandlers(
            TimelineState state, PlotView plot, TimelineCommands commands, List<Action.Group> groups) {
        KeyHandler keys = new KeyHandler(
                state,
                commands,
                groups.stream().flatMap(group -> group.actions().stream()).toList());
        plot.setOnKeyPressed(keys::handleKeyPress);
        plot.setOnKeyReleased(event -> keys.pressTimesNs.remove(event.getCode()));
        plot.focusedProperty().addListener((_, _, _) -> keys.pressTimesNs.clear());
    }

    private void handleKeyPress(KeyEvent event) {
        if (!(event.getTarget() instanceof PlotView)) {
            return;
        }
        DoubleConsumer move = moves.get(event.getCode());
        if (move != null && !event.isAltDown() && !event.isControlDown() && !event.isMetaDown()) {
            if (pressTimesNs.putIfAbsent(event.getCode(), System.nanoTime()) == null) {
                move.accept(1);
                start();
            }
            event.consume();
            return;
        }
        actions.stream()
                .filter(action ->
                        action.shortcut().filter(keys -> keys.match(event)).isPresent())
                .findFirst()
                .ifPresent(action -> {
                    action.handler().run();
                    event.consume();
                });
    }

    @Override
    public void handle(long pulse) {
        long nowNs = System.nanoTime();
        pressTimesNs.forEach((key, since) -> {
            long repeatTimeNs = nowNs - Math.max(lastFrameNs, since + REPEAT_DELAY_NS);
            if (repeatTimeNs > 0) {
                // Limits the step after a long frame.
                Objects.requireNonNull(moves.get(key)).accept(Math.min(0.5, repeatTimeNs * STEPS_PER_NS));
            }
        });
        lastFrameNs = nowNs;
        if (pressTimesNs.isEmpty()) {
            stop();
        }
    }
}
