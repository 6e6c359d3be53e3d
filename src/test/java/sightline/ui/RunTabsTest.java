package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.javafx.scene.input.DragboardHelper;
import com.sun.javafx.tk.Toolkit;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import javafx.beans.property.StringPropertyBase;
import javafx.scene.Node;
import javafx.scene.input.DataFormat;
import javafx.scene.input.DragEvent;
import javafx.scene.input.Dragboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.TransferMode;
import org.junit.jupiter.api.Test;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class RunTabsTest extends WindowTestBase {
    private Path writeTrace(String name, int line) {
        return new TraceBuilder()
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", line, 100, 600)
                .writeTo(directory.resolve(name));
    }

    @Test
    void sampleOpensFromStartScreenAndBecomesRecent() {
        launchWindow();
        assertThat(String.join(" ", getTexts("#samples"))).contains("heat-naive", "heat-tuned", "GCC", "shim");

        clickNode("#samples", "heat-naive");
        assertThat(getTexts("#runs")).contains("heat-naive");
        assertThat(getTexts("#summary").getFirst()).startsWith("4 ranks");
        assertThat(getTexts("#panels"))
                .containsExactly(
                        "Overview",
                        "OpenACC",
                        "CUDA",
                        "MPI",
                        "NVTX",
                        "Steps",
                        "Call tree",
                        "Critical path",
                        "Source",
                        "Events",
                        "SQL");

        pressKeys(KeyCode.SHORTCUT, KeyCode.W);
        clickNode("#recent", "heat-naive");
        assertThat(getModel().getRun().getRanks()).containsExactly(0, 1, 2, 3);
    }

    @Test
    void samplesCanBeComparedFromStartScreen() {
        launchWindow();
        clickNode("#samples", "Compare the two");
        assertThat(stage.getTitle()).isEqualTo("heat-naive → heat-tuned - Sightline");
    }

    @Test
    void eachSelectedRunGetsTab() {
        launchWindow(writeTrace("first.sqlite", 1));
        picker.setResult(writeTrace("second.sqlite", 2));
        pressKeys(KeyCode.SHORTCUT, KeyCode.O);
        assertThat(stage.getTitle()).isEqualTo("second - Sightline");

        clickNode("#runs", "first");
        assertThat(getTexts("#top-rows")).contains("acc_update@a.f90:1");
        pressKeys(KeyCode.SHORTCUT, KeyCode.PAGE_DOWN);
        assertThat(getTexts("#top-rows")).contains("acc_update@a.f90:2");
    }

    @Test
    void droppedFileOpens() {
        File file = writeTrace("dropped.sqlite", 7).toFile();
        launchWindow();
        // Drag and drop is unreliable on the headless platform, so fire the drop event directly.
        interact(() -> {
            Dragboard dragged =
                    DragboardHelper.createDragboard(Toolkit.getToolkit().createLocalClipboard());
            dragged.setContent(Map.of(DataFormat.FILES, List.of(file)));
            lookup(".brand")
                    .query()
                    .fireEvent(new DragEvent(
                            DragEvent.DRAG_DROPPED, dragged, 0, 0, 0, 0, TransferMode.COPY, null, null, null));
        });
        waitUntilIdle();

        assertThat(getTexts("#top-rows")).contains("acc_update@a.f90:7");
    }

    @Test
    void errorDialogNamesInvalidFile() throws IOException {
        launchWindow(
                Files.writeString(directory.resolve("notes.sqlite"), "These are not the events you are looking for."));
        assertThat(getTexts(".dialog")).anyMatch(text -> text.contains("notes.sqlite") && text.contains("SQLite"));

        pressKeys(KeyCode.ESCAPE);
        assertThat(getTexts(".dialog")).isEmpty();
        assertThat(getTexts("#runs")).isEmpty();
        assertThat(getTexts("#recent")).doesNotContain("notes.sqlite");
    }

    @Test
    void filesOfTwoRunsOpenChoiceDialog() {
        launchWindow(Traces.HEAT_NAIVE, Traces.HEAT_TUNED);
        clickNode(".dialog", "heat-tuned-rank0.sqlite and 3 more");
        pressKeys(KeyCode.ENTER);

        assertThat(getModel().getRun().getName()).isEqualTo("heat-tuned");
        assertThat(getModel().getRun().getFiles()).hasSize(4);
    }

    @Test
    void modifiedFileCanBeReloaded() throws IOException {
        Path file = writeTrace("run.sqlite", 1);
        launchWindow(file);
        assertThat(getTexts(".notification-bar")).isEmpty();

        Files.move(writeTrace("next.sqlite", 2), file, StandardCopyOption.REPLACE_EXISTING);
        waitUntil(() ->
                stage.getScene().lookup(".notification-bar").getLayoutBounds().getHeight() >= 40);
        waitUntilIdle();
        clickNode(".notification-bar", "Reload");

        assertThat(getTexts("#top-rows")).contains("acc_update@a.f90:2").doesNotContain("acc_update@a.f90:1");
        assertThat(getTexts(".notification-bar")).isEmpty();
    }

    @Test
    void closedTabLeavesNoBitmapsAndNoThemeListeners() {
        launchWindow(Traces.HEAT_NAIVE);
        assertThat(window.getCurrentPage().getContent().lookupAll(".viewport"))
                .isNotEmpty()
                .noneMatch(Node::isCache);
        WeakReference<Object> binding = new WeakReference<>(callOnFxThread(
                () -> getBindingSource(stage.getScene().lookup(".legend-swatch").styleProperty())));
        clickNode("#runs .close-button");

        waitUntil(() -> {
            System.gc();
            return binding.get() == null;
        });
        assertThat(getTexts("#runs")).isEmpty();
    }

    /** JavaFX has no public accessor for the observable that a property is bound to. */
    private static Object getBindingSource(Object property) throws ReflectiveOperationException {
        Field observable = StringPropertyBase.class.getDeclaredField("observable");
        observable.setAccessible(true);
        return observable.get(property);
    }

    @Test
    void closingTabReleasesEvents() {
        launchWindow(Traces.HEAT_NAIVE);
        for (KeyCode tab : List.of(KeyCode.DIGIT6, KeyCode.DIGIT4, KeyCode.DIGIT2)) {
            pressKeys(KeyCode.SHORTCUT, tab);
        }
        clickNode(".metrics-table", "acc_enter_data@heat.c:24");
        clickNode("File");
        pressKeys(KeyCode.ESCAPE);
        WeakReference<Object> events =
                new WeakReference<>(getModel().getProcesses().getFirst().getEvents());

        clickNode("#runs .close-button");

        waitUntil(() -> {
            System.gc();
            return events.get() == null;
        });
        assertThat(getTexts("#runs")).isEmpty();
    }
}
