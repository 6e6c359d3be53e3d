package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javafx.beans.property.SimpleBooleanProperty;
import org.junit.jupiter.api.Test;
import sightline.export.OutputFormat;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;
import sightline.testing.Traces;
import sightline.ui.model.Signal;
import sightline.ui.panel.TableExporter;
import sightline.ui.settings.Settings;
import sightline.ui.shell.Dialogs;
import sightline.ui.shell.WindowContext;

class TaskCancellationTest extends WindowTestBase {
    private final CompletableFuture<Boolean> reachedSecondRow = new CompletableFuture<>();
    private final CompletableFuture<Boolean> resumeLatch = new CompletableFuture<>();

    private Row createSlowRow(int index) {
        if (index == 1) {
            reachedSecondRow.complete(true);
            resumeLatch.join();
        }
        return Row.fromCells("row" + index);
    }

    private static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    @Test
    void canceledExportPreservesExistingFileAndCanBeRestarted() throws IOException {
        Path out = Files.createDirectory(directory.resolve("out"));
        Path csv = Files.writeString(out.resolve("table.csv"), "earlier");
        Table slow = new Table(List.of(Column.createName("Name")), Table.createLazyRows(3, this::createSlowRow));
        launchWindow(Traces.HEAT_NAIVE);
        picker.setResult(csv);
        interact(() -> {
            Dialogs dialogs = (Dialogs) stage.getScene().getRoot();
            WindowContext context = new WindowContext(
                    new Settings(getSettingsFile()), dialogs, picker, new Signal<>(), new SimpleBooleanProperty());
            new TableExporter(context, window.getCurrentPage().getTaskRunner(), "run", List.of())
                    .exportToFile(new TableExporter.Job("slow", _ -> List.of(slow)), OutputFormat.CSV);
        });
        waitUntil(() ->
                reachedSecondRow.isDone() && stage.getScene().lookup("#working").isVisible());
        applyLayout();

        clickNode("#working", "Stop");
        resumeLatch.complete(true);
        waitUntil(() -> listFiles(out).equals(List.of(csv)));
        assertThat(csv).hasContent("earlier");

        clickNode("#stopped", "Resume");
        assertThat(Files.readAllLines(csv)).containsExactly("Name", "row0", "row1", "row2");
        assertThat(getTexts("#stopped")).isEmpty();
    }
}
