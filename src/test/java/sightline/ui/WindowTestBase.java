package sightline.ui;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableRow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.text.Text;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.testing.Traces;
import sightline.ui.model.RunModel;
import sightline.ui.settings.Settings;

/**
 * Runs the main window on the headless platform, driven by a robot. Settings are stored in a temporary directory, and
 * {@link #picker} supplies the results of file dialogs.
 */
public abstract class WindowTestBase extends FxRobot {
    private static final int TIMEOUT_SECONDS = 90;

    @TempDir
    protected Path directory;

    protected final ScriptedPicker picker = new ScriptedPicker();
    protected Stage stage;
    protected MainWindow window;

    @BeforeAll
    static void startJavaFx() throws TimeoutException {
        System.setProperty("sightline.home", Path.of("").toAbsolutePath().toString());
        FxToolkit.registerPrimaryStage();
        Platform.setImplicitExit(false);
    }

    /** Closes the window, and fails the test if the JavaFX thread threw an exception. */
    @AfterEach
    protected void closeWindow() throws Throwable {
        release(new KeyCode[0]).release(new MouseButton[0]);
        if (stage != null) {
            interact(() -> List.copyOf(Window.getWindows()).forEach(Window::hide));
        }
        WaitForAsyncUtils.checkException();
    }

    protected Path getSettingsFile() {
        return directory.resolve("config/window.properties");
    }

    /** Opens the window as {@code sightline PATH...} does, and waits until it is idle. */
    protected void launchWindow(Path... paths) {
        launchWindow(new Desktop.Request(
                paths.length == 0 ? List.of() : List.of(List.of(paths)), Scope.ALL, Optional.empty(), Traces.OPENER));
    }

    protected void launchWindow(Desktop.Request request) {
        openWindow(request);
        waitUntilIdle();
    }

    /** Opens the window without waiting for background tasks. */
    protected void openWindow(Desktop.Request request) {
        interact(() -> {
            stage = new Stage();
            window = new MainWindow(stage, new Settings(getSettingsFile()), picker, request);
            stage.requestFocus();
        });
        targetWindow(stage);
    }

    /** Returns the model of the selected run tab. */
    protected RunModel getModel() {
        return callOnFxThread(() -> ((RunPage) window.getCurrentPage()).getModel());
    }

    /** Waits until the selected tab has no background tasks and its layout is complete. */
    protected void waitUntilIdle() {
        for (int round = 0; round < 2; round++) {
            waitUntil(() ->
                    !window.getCurrentPage().getTaskRunner().busyProperty().get());
            applyLayout();
        }
    }

    protected void applyLayout() {
        interact(() -> {
            stage.getScene().getRoot().applyCss();
            stage.getScene().getRoot().layout();
        });
    }

    /** Polls {@code condition} on the JavaFX thread until it is true. */
    protected void waitUntil(Callable<Boolean> condition) {
        try {
            WaitForAsyncUtils.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS, () -> callOnFxThread(condition));
        } catch (TimeoutException timeout) {
            throw new AssertionError(
                    "Timed out waiting for the condition. Visible texts: " + getTexts(".root"), timeout);
        }
    }

    protected <T> T callOnFxThread(Callable<T> query) {
        return WaitForAsyncUtils.waitForAsyncFx(TimeUnit.SECONDS.toMillis(TIMEOUT_SECONDS), query);
    }

    /** Presses the key combination, and waits until the window is idle. */
    protected void pressKeys(KeyCode... combined) {
        push(combined);
        waitUntilIdle();
    }

    /** Clicks the first visible node with this text or CSS selector, and waits until the window is idle. */
    protected void clickNode(String query) {
        clickOn(query);
        waitUntilIdle();
    }

    /** Clicks the text inside the node that matches the selector. */
    protected void clickNode(String selector, String text) {
        clickOn(findLabeled(selector, text));
        waitUntilIdle();
    }

    protected Node findLabeled(String selector, String text) {
        return callOnFxThread(() -> findVisibleUnder(selector)
                .filter(node -> node instanceof Labeled labeled && text.equals(labeled.getText()))
                .findFirst()
                .orElse(null));
    }

    protected Bounds toScreenPoint(String selector) {
        return callOnFxThread(() -> {
            Node node = stage.getScene().lookup(selector);
            return node.localToScreen(node.getLayoutBounds());
        });
    }

    /** Replaces the content of a text field. */
    protected void fillField(String field, String text) {
        clickOn(field).push(KeyCode.SHORTCUT, KeyCode.A).push(KeyCode.DELETE).write(text, 0);
        waitUntilIdle();
    }

    /** Returns the visible texts inside the nodes that match the selector. */
    protected List<String> getTexts(String selector) {
        return callOnFxThread(() ->
                findVisibleUnder(selector).flatMap(WindowTestBase::getText).toList());
    }

    /** Returns the visible cells of the selected table, in row-major order. */
    protected List<List<String>> getVisibleRows() {
        return callOnFxThread(() -> findVisibleUnder(".metrics-table")
                .flatMap(node -> node instanceof TableRow<?> row && !row.isEmpty() ? Stream.of(row) : Stream.empty())
                .sorted(Comparator.comparingInt(TableRow::getIndex))
                .map(row -> row.getChildrenUnmodifiable().stream()
                        .sorted(Comparator.comparingDouble(Node::getLayoutX))
                        .map(cell -> Objects.toString(((Labeled) cell).getText(), ""))
                        .toList())
                .toList());
    }

    /** Returns the metrics, number and text of the selected source line, separated by {@code |}. */
    protected String getSelectedLine() {
        return callOnFxThread(() -> findVisibleUnder(".code-view")
                .filter(node -> node instanceof TableRow<?> row && row.isSelected())
                .flatMap(WindowTestBase::findVisible)
                .flatMap(WindowTestBase::getText)
                .collect(Collectors.joining("|")));
    }

    private static Stream<String> getText(Node node) {
        return node instanceof Text text && !text.getText().isEmpty() ? Stream.of(text.getText()) : Stream.empty();
    }

    private Stream<Node> findVisibleUnder(String selector) {
        return findVisible(stage.getScene().getRoot())
                .filter(stage.getScene().getRoot().lookupAll(selector)::contains)
                .flatMap(WindowTestBase::findVisible);
    }

    private static Stream<Node> findVisible(Node node) {
        if (!node.isVisible()) {
            return Stream.empty();
        }
        List<Node> children = node instanceof Parent parent ? parent.getChildrenUnmodifiable() : List.of();
        return Stream.concat(Stream.of(node), children.stream().flatMap(WindowTestBase::findVisible));
    }
}
