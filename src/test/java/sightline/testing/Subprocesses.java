package sightline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs external processes for tests. */
public final class Subprocesses {
    private Subprocesses() {}

    /** Asserts that the process succeeds, and returns its standard output. */
    public static String runProcess(Path directory, String... command) {
        try {
            Path errors = Files.createTempFile("sightline-test", ".log");
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectError(errors.toFile())
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            int status = process.onExit().join().exitValue();
            String errorOutput = new String(Files.readAllBytes(errors), StandardCharsets.UTF_8);
            Files.delete(errors);
            assertThat(status)
                    .as("%s said: %s%s", List.of(command), output, errorOutput)
                    .isZero();
            return output;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
