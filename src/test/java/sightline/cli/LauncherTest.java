package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LauncherTest {
    @Test
    void everyCommandWithoutAWindowGetsTheJvmOptionsOfTheCommandLine() throws IOException {
        String pattern = Files.readAllLines(Path.of("packaging/launch")).stream()
                .filter(line -> line.startsWith("  stats |"))
                .findFirst()
                .orElseThrow();

        assertThat(Cli.createCommandModel(new SightlineCommand(() -> _ -> Optional.empty()))
                        .getSubcommands()
                        .keySet())
                .filteredOn(command -> !pattern.contains(" " + command + " |"))
                .containsExactly("compare");
    }
}
