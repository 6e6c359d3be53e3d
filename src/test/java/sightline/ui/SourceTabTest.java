package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

class SourceTabTest extends WindowTestBase {
    private static final String FORTRAN =
            "program p\r\n! temp\u00e9rature en \u00b0C\r\n!$acc update self(t)\r\ncall f() ! caf\u00e9\r\n!$acc update device(t)\r\nend\r\n";

    private Path writeTrace() throws IOException {
        return new TraceBuilder()
                .addOpenAcc(OpenAccKind.UPDATE, "p.f90", 3, 100, 300)
                .addOpenAcc(OpenAccKind.UPDATE, "p.f90", 5, 1000, 1700)
                .writeTo(Files.createDirectories(directory.resolve("runs/one")).resolve("run.sqlite"));
    }

    private Path writeSource(String under, String text) throws IOException {
        Path file = Files.createDirectories(directory.resolve(under)).resolve("p.f90");
        return Files.writeString(file, text, StandardCharsets.ISO_8859_1);
    }

    @Test
    void latin1CrlfSourceKeepsLineNumbersAndLinks() throws IOException {
        Path trace = writeTrace();
        writeSource("runs/one/src", FORTRAN);
        launchWindow(trace);
        clickNode("#panels", "Source");
        assertThat(getTexts(".code-view")).contains("! temp\ufffdrature en \ufffdC");
        assertThat(getSelectedLine()).isEqualTo("700 ns|700 ns|5|!$acc update device(t)");

        clickNode(".code-view", "200 ns");
        assertThat(getModel().selectionProperty().get().orElseThrow().getTimeRange())
                .isEqualTo(new TimeRange(100, 300));

        pressKeys(KeyCode.PERIOD);
        assertThat(getSelectedLine()).isEqualTo("700 ns|700 ns|5|!$acc update device(t)");
    }

    @Test
    void promptsOnceForDirectoryAndAmbiguousFile() throws Throwable {
        Path trace = writeTrace();
        writeSource("code/new", "program q\nend\n");
        Path old = writeSource("code/old", "program p\nend\n");
        launchWindow(trace);
        clickNode("#panels", "Source");
        assertThat(getTexts(".question").getFirst()).startsWith("p.f90 was not found");

        picker.setResult(directory.resolve("code"));
        clickNode("Choose source directory…");
        clickNode(".question", old.toString());
        assertThat(getTexts("#source-warning").getFirst()).contains("no directive at line 3");

        closeWindow();
        launchWindow(trace);
        clickNode("#panels", "Source");
        assertThat(getTexts("#source-path")).containsExactly(old.toString());
    }

    @Test
    void choosesTheFileWhoseTracedLinesAreDirectives() throws IOException {
        writeSource("code/a", "program p\nend\n");
        Path traced = writeSource("code/b", FORTRAN);
        launchWindow(new Desktop.Request(
                List.of(List.of(writeTrace())), Scope.ALL, Optional.of(directory.resolve("code")), Traces.OPENER));
        clickNode("#panels", "Source");
        assertThat(getTexts("#source-path")).containsExactly(traced.toString());
    }

    @Test
    void configuredDirectoryPrecedesRecordedPath() throws IOException {
        Path trace = writeTrace();
        writeSource("runs/one", "program other\n");
        Path requested = writeSource("code/a/b/c/d/e", FORTRAN);
        launchWindow(new Desktop.Request(
                List.of(List.of(trace)), Scope.ALL, Optional.of(directory.resolve("code")), Traces.OPENER));
        clickNode("#panels", "Source");
        assertThat(getTexts("#source-path")).containsExactly(requested.toString());
    }

    @Test
    void costsAreHiddenWhenTracedLinesAreNotNearDirectives() throws IOException {
        Path trace = writeTrace();
        writeSource("runs/one", "! new comment\n".repeat(10) + FORTRAN);
        launchWindow(trace);
        clickNode("#panels", "Source");

        assertThat(getTexts("#source-warning").getFirst()).contains("no directive at line 3");
        assertThat(getTexts(".code-view")).contains("! new comment").doesNotContain("200 ns", "700 ns");
    }
}
