package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.SplitPane;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.importer.RunOpener;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.ui.timeline.TimelinePane;

class MainWindowTest extends WindowTestBase {
    private Path writeTrace() {
        return new TraceBuilder()
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 1, 1000, 2000)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 2, 5000, 7000)
                .writeTo(directory.resolve("run.sqlite"));
    }

    private double getSplitPane() {
        return callOnFxThread(() -> lookup("#panels-split").<SplitPane>query().getDividerPositions()[0]);
    }

    @Test
    void themeSizeAndDividerAreRestored() throws Throwable {
        Path trace = writeTrace();
        launchWindow(trace);
        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.L);
        waitUntil(() -> stage.getMinWidth() < 1200);
        interact(() -> stage.setWidth(1200));
        waitUntilIdle();
        double before = getSplitPane();
        drag("#panels-split > .split-pane-divider").dropBy(0, 150);
        double after = getSplitPane();
        assertThat(after).isGreaterThan(before + 0.1);

        closeWindow();
        launchWindow(trace);

        assertThat(stage.getWidth()).isEqualTo(1200);
        assertThat(getSplitPane()).isCloseTo(after, within(0.01));
        assertThat(lookup(".timeline").<TimelinePane>query().darkProperty().get())
                .isTrue();
    }

    @Test
    void shortcutDialogListsUniqueShortcuts() {
        launchWindow(Traces.HEAT_NAIVE);
        write('?');
        waitUntilIdle();
        assertThat(getTexts(".dialog")).contains("Zoom in", "Export table as CSV", "Skip startup");
        assertThat(getTexts(".dialog .key")).doesNotHaveDuplicates();

        pressKeys(KeyCode.SHORTCUT, KeyCode.W);
        assertThat(getTexts("#runs")).as("no shortcut acts behind a dialog").contains("heat-naive");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void slowLoadCanBeCanceled() throws IOException {
        Path report =
                Files.writeString(directory.resolve("slow.nsys-rep"), "NVIDIA Tegra Profiler Report 2025@3@1@1\n");
        Path nsys = Files.writeString(directory.resolve("nsys"), "#!/bin/sh\nexec sleep 60\n");
        assertThat(nsys.toFile().setExecutable(true)).isTrue();
        RunOpener opener = Traces.createOpener(nsys, directory.resolve("cache"));
        openWindow(new Desktop.Request(List.of(List.of(report)), Scope.ALL, Optional.empty(), opener));
        waitUntil(() -> ProcessHandle.current().children().findAny().isPresent());
        assertThat(getTexts(".opening")).contains("Opening slow.nsys-rep");

        clickNode("Cancel");

        waitUntil(() -> ProcessHandle.current().children().findAny().isEmpty());
        assertThat(getTexts("#runs")).isEmpty();
        assertThat(getTexts(".dialog")).isEmpty();
    }

    @Test
    void eachPaneCanBeMaximized() {
        launchWindow(writeTrace());
        pressKeys(KeyCode.SHORTCUT, KeyCode.M);
        assertThat(lookup(".timeline").queryAll()).isEmpty();
        clickNode("#top-rows", "acc_update@a.f90:2");
        assertThat(lookup(".timeline").queryAll())
                .as("going to an event brings the timeline back")
                .hasSize(1);

        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.M);
        pressKeys(KeyCode.F4);
        assertThat(getTexts("#panels")).isEmpty();
        assertThat(toScreenPoint(".timeline").getWidth())
                .isCloseTo(stage.getScene().getWidth(), within(2.0));
    }
}
