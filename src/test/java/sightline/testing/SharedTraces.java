package sightline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sightline.model.Run;

/** Locates external traces and golden files. {@code mvn verify -Dshared=DIR} runs the tests tagged "shared" on them. */
public final class SharedTraces {
    private SharedTraces() {}

    public static Path getDirectory() {
        return Path.of(Objects.requireNonNull(System.getProperty("shared"), "Run this test with -Dshared=DIR"));
    }

    /** Returns the file with this name, or else all files whose names start with it followed by {@code -rank}. */
    public static List<Path> getFiles(String name) {
        List<Path> files = listAll().stream()
                .filter(file -> getName(file).matches(Pattern.quote(name) + "(-rank\\d+)?"))
                .toList();
        assertThat(files).as("shared trace " + name).isNotEmpty();
        return files;
    }

    public static Run openRun(String name) {
        return Traces.openRun(getFiles(name));
    }

    /** Lists every nsys export and nvprof file. */
    public static List<Path> listAll() {
        try (Stream<Path> files = Files.walk(getDirectory().resolve("traces"))) {
            return files.filter(file -> file.toString().matches(".*\\.(sqlite|nvvp)"))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static String getName(Path trace) {
        return trace.getFileName().toString().replaceFirst("\\.[^.]*$", "");
    }

    /** Returns the CSV output of {@code nsys stats} for a report. */
    public static String getNsysReport(Path trace, String report) {
        return Subprocesses.runProcess(
                getDirectory(),
                getDirectory().resolve("tools/peer").toString(),
                "nsys",
                trace.toAbsolutePath().toString(),
                report);
    }

    /** Returns the path of nsys, which is installed on first use. */
    public static Path getNsysPath() {
        return Path.of(Subprocesses.runProcess(
                        getDirectory(), getDirectory().resolve("tools/peer").toString(), "path", "nsys")
                .strip());
    }
}
