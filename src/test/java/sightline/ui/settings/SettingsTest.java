package sightline.ui.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    @TempDir
    private Path directory;

    @Test
    void corruptLineIsSkippedAndUnknownKeysArePreserved() throws IOException {
        Path file = Files.writeString(
                directory.resolve("window.properties"),
                "format=7\nbroken=\\u12\n\0\u00ff\nwindow.width=wide\\\ntheme=dark\nlater.feature=on\n"
                        + "recent.0=/a\\u0000\nrecent.1="
                        + directory.resolve("b").toString().replace("\\", "\\\\") + "\n",
                StandardCharsets.ISO_8859_1);
        Settings settings = new Settings(file);

        assertThat(settings.getText("theme")).contains("dark");
        assertThat(settings.getNumber("window.width", 0, 5000, 1600)).isEqualTo(1600);
        assertThat(settings.getHistory("recent")).containsExactly(List.of(directory.resolve("b")));
        assertThat(settings.saveChanges()).isEmpty();
        assertThat(Files.readAllLines(file)).contains("format=7", "later.feature=on");
    }

    @Test
    void concurrentWindowsMergeChanges() {
        Path file = directory.resolve("new/window.properties");
        Settings first = new Settings(file);
        Settings second = new Settings(file);
        List<Path> run = List.of(directory.resolve("a b=#.sqlite"), directory.resolve("c.sqlite"));
        first.addToHistory("recent", run, 8);
        second.putValue("theme", "dark");
        first.saveChanges();
        second.saveChanges();

        Settings after = new Settings(file);
        assertThat(after.getHistory("recent")).containsExactly(run);
        assertThat(after.getText("theme")).contains("dark");
        assertThat(after.getText("format")).contains("1");
    }

    @Test
    void unwritableFileProducesErrorMessage() throws IOException {
        Path blockingFile = Files.createFile(directory.resolve("file"));
        assertThat(new Settings(blockingFile.resolve("window.properties"))
                        .saveChanges()
                        .orElseThrow())
                .contains("cannot be saved");
    }
}
