package sightline.ui.shell;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.geometry.Orientation;
import javafx.geometry.Rectangle2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.Control;
import javafx.scene.control.SplitPane;
import javafx.scene.input.MouseEvent;
import javafx.stage.Screen;
import javafx.stage.Stage;
import org.controlsfx.control.MasterDetailPane;
import sightline.ui.settings.Settings;
import sightline.ui.widget.Widgets;

/** Stores and restores the window's geometry and the divider positions. */
public final class WindowLayout {
    private static final double MIN_WIDTH = 900;
    private static final double MIN_HEIGHT = 560;
    private static final double MAX_COORDINATE = 100_000;

    private WindowLayout() {}

    /** If the stored screen no longer exists, the window is centered on the primary one. */
    public static void showStage(Stage stage, Parent root, Settings settings) {
        double x = settings.getNumber("window.x", -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE);
        double y = settings.getNumber("window.y", -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE);
        Optional<Screen> last =
                Screen.getScreensForRectangle(x, y, MIN_WIDTH / 2, 40).stream().findFirst();
        Rectangle2D screen = last.orElse(Screen.getPrimary()).getVisualBounds();
        double width = Math.min(screen.getWidth(), settings.getNumber("window.width", MIN_WIDTH, MAX_COORDINATE, 1600));
        double height =
                Math.min(screen.getHeight(), settings.getNumber("window.height", MIN_HEIGHT, MAX_COORDINATE, 960));
        stage.setScene(new Scene(root));
        stage.setWidth(width);
        stage.setHeight(height);
        Theme.fromSettings(settings).applyTo(stage.getScene());
        stage.setX(last.isPresent() ? x : screen.getMinX() + (screen.getWidth() - width) / 2);
        stage.setY(last.isPresent() ? y : screen.getMinY() + (screen.getHeight() - height) / 2);
        stage.setMaximized(settings.getText("window.maximized").equals(Optional.of("true")));
        // Under some window managers JavaFX loses the size of a new window, but never its minimum size.
        stage.setMinWidth(width);
        stage.setMinHeight(height);
        stage.show();
        PauseTransition showDelay = new PauseTransition(javafx.util.Duration.seconds(1));
        showDelay.setOnFinished(_ -> {
            stage.setMinWidth(Math.min(width, MIN_WIDTH));
            stage.setMinHeight(Math.min(height, MIN_HEIGHT));
        });
        showDelay.play();
    }

    public static void saveGeometry(Stage stage, Settings settings) {
        settings.putValue("window.maximized", String.valueOf(stage.isMaximized()));
        if (!stage.isMaximized()) {
            settings.putValue("window.x", stage.getX());
            settings.putValue("window.y", stage.getY());
            settings.putValue("window.width", stage.getWidth());
            settings.putValue("window.height", stage.getHeight());
        }
    }

    /** Creates a split pane with the stored divider position of {@code name}. */
    public static SplitPane createSplitPane(
            Settings settings, String name, double fallback, Orientation orientation, Node first, Node second) {
        SplitPane pane = Widgets.withId(name, new SplitPane(first, second));
        pane.setOrientation(orientation);
        rememberDivider(
                settings,
                name,
                fallback,
                pane,
                pane.getDividers().getFirst().positionProperty()::set,
                () -> Arrays.stream(pane.getDividerPositions()));
        return pane;
    }

    /** Creates a pane with {@code details} to the right of {@code master}, and the stored divider position. */
    public static MasterDetailPane createMasterDetail(
            Settings settings, String name, double fallback, Node master, Node details) {
        MasterDetailPane pane =
                Widgets.withId(name, new MasterDetailPane(javafx.geometry.Side.RIGHT, master, details, true));
        pane.setAnimated(false);
        rememberDivider(
                settings,
                name,
                fallback,
                pane,
                pane::setDividerPosition,
                () -> DoubleStream.of(pane.getDividerPosition()));
        return pane;
    }

    /** Restores the divider, and stores it after each drag. Layout moves a divider too, but that is not the user's choice. */
    private static void rememberDivider(
            Settings settings,
            String name,
            double fallback,
            Control pane,
            DoubleConsumer setter,
            Supplier<DoubleStream> getter) {
        setter.accept(settings.getNumber("split." + name, 0.05, 0.98, fallback));
        pane.addEventFilter(MouseEvent.MOUSE_RELEASED, release -> {
            if (release.getTarget() instanceof Node target
                    && Stream.iterate(target, Objects::nonNull, Node::getParent)
                            .filter(node -> node instanceof Control && node.getId() != null)
                            .findFirst()
                            .equals(Optional.of(pane))
                    && Stream.of(target, target.getParent())
                            .anyMatch(node -> node.getStyleClass().contains("split-pane-divider"))) {
                getter.get().forEach(position -> settings.putValue("split." + name, position));
            }
        });
    }
}
