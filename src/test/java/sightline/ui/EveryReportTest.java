package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.ComboBox;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.report.Report;
import sightline.testing.CliRun;

class EveryReportTest extends WindowTestBase {
    private Report selectReport() {
        return callOnFxThread(() -> lookup("#report").<ComboBox<Report>>query().getValue());
    }

    @ParameterizedTest
    @ValueSource(strings = {"assets/samples/heat-tuned", "src/test/resources/traces/cuda-mix.sqlite"})
    void reportHasTabAndExportEqualsCli(Path run) throws IOException {
        Path exported = Files.createDirectory(directory.resolve("window"));
        launchWindow(run);
        for (String tab : getTexts("#panels")) {
            if (tab.equals("Events")) {
                clickNode("#panels", tab);
                picker.setResult(exported.resolve("event_trace.csv"));
                pressKeys(KeyCode.SHORTCUT, KeyCode.E);
            } else if (!List.of("Overview", "Source", "SQL").contains(tab)) {
                clickNode("#panels", tab);
                Report first = selectReport();
                do {
                    assertThat(getTexts(".metrics-table"))
                            .as("rows, or why there are none")
                            .hasSizeGreaterThan(2);
                    picker.setResult(exported.resolve(selectReport().name() + ".csv"));
                    pressKeys(KeyCode.SHORTCUT, KeyCode.E);
                    pressKeys(KeyCode.SHORTCUT, KeyCode.J);
                } while (!selectReport().equals(first));
            }
        }

        CliRun.execute("stats", run, "-r", "all", "-f", "csv", "-o", directory.resolve("cli"));
        try (Stream<Path> files = Files.list(directory.resolve("cli"))) {
            assertThat(files.toList())
                    .hasSizeGreaterThan(15)
                    .allSatisfy(file ->
                            assertThat(exported.resolve(file.getFileName())).hasSameBinaryContentAs(file));
        }
    }
}
