package sightline.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import sightline.model.Run;

/** The inputs in {@code src/test/resources/cases}, whose README has the expected values. */
public final class Cases {
    private static final Path DIRECTORY = Path.of("src/test/resources/cases");
    private static final Pattern BASE = Pattern.compile("-- base: ((\\S+)-rank\\S+)");

    private Cases() {}

    public static Path getRecording(String name) {
        Path directory = DIRECTORY.resolve("recordings").resolve(name);
        return Files.isDirectory(directory) ? directory : directory.resolveSibling(name + ".sqlite");
    }

    public static Run openRecording(String name) {
        return Traces.openRun(getRecording(name));
    }

    /** Applies the case's SQL script to copies of its base samples. Returns their directory, under {@code parent}. */
    public static Path buildCase(String name, Path parent) {
        try {
            String script = Files.readString(DIRECTORY.resolve(name + ".sql"));
            MatchResult base = BASE.matcher(script).results().findFirst().orElseThrow();
            String statements = script.contains("\n-- synthetic\n")
                    ? Files.readString(DIRECTORY.resolve("lib/begin.sql"))
                            + script
                            + Files.readString(DIRECTORY.resolve("lib/end.sql"))
                    : script;
            Path directory = Files.createDirectories(parent.resolve(name));
            try (DirectoryStream<Path> files =
                    Files.newDirectoryStream(Path.of("assets/samples", base.group(2)), base.group(1))) {
                files.forEach(
                        file -> TraceBuilder.editDatabase(file, directory.resolve(file.getFileName()), statements));
            }
            return directory;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
