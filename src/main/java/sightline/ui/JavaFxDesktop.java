package sightline.ui;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import javafx.application.Platform;
import javafx.stage.Stage;
import sightline.app.Desktop;
import sightline.ui.settings.Settings;
import sightline.ui.shell.SystemFilePicker;

/** Starts JavaFX, shows the window, and waits until it is closed. */
public final class JavaFxDesktop implements Desktop {
    /**
     * JavaFX warns on every start that it is on the class path. The field keeps the logger, and so its level, from
     * being garbage-collected.
     */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    @Override
    public Optional<String> showWindow(Request request) {
        JAVAFX_LOG.setLevel(Level.SEVERE);
        if (System.getProperty("os.name").equals("Linux")
                && Objects.requireNonNullElse(System.getenv("DISPLAY"), "").isEmpty()) {
            return Optional.of("there is no display (DISPLAY is not set; over ssh, connect with ssh -X)");
        }
        try {
            Platform.startup(() -> {});
        } catch (RuntimeException | LinkageError failure) {
            return Optional.of(
                    String.valueOf(failure.getMessage()).contains("DISPLAY")
                            ? "the display " + System.getenv("DISPLAY") + " does not answer"
                            : "the GUI libraries cannot be loaded (on Linux, install GTK 3): " + failure.getMessage());
        }
        Settings settings = new Settings(Settings.getUserFile());
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        Platform.runLater(() -> {
            try {
                Stage stage = new Stage();
                stage.addEventHandler(javafx.stage.WindowEvent.WINDOW_HIDDEN, _ -> closed.complete(true));
                MainWindow window = new MainWindow(stage, settings, new SystemFilePicker(stage, settings), request);
                Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> window.showUncaughtError(failure));
            } catch (RuntimeException failure) {
                closed.completeExceptionally(failure);
            }
        });
        try {
            closed.join();
        } finally {
            Platform.exit();
        }
        return Optional.empty();
    }
}
