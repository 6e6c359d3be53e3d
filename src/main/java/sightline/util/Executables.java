package sightline.util;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds programs, and writes their command lines, as a shell does. */
public final class Executables {
    private Executables() {}

    /** A name without a directory is searched on the PATH. */
    public static Optional<Path> findExecutable(Path name) {
        return name.getParent() != null
                ? Optional.of(name).filter(Files::isExecutable)
                : Arrays.stream(Objects.requireNonNullElse(System.getenv("PATH"), "")
                                .split(File.pathSeparator, -1))
                        .filter(directory -> !directory.isEmpty())
                        .flatMap(directory ->
                                Stream.of(Path.of(directory, name.toString()), Path.of(directory, name + ".exe")))
                        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                        .findFirst();
    }

    public static String quoteWord(String word) {
        return word.matches("[\\w./+=,:@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String quotePath(Path file) {
        return quoteWord(file.toString().startsWith("-") ? "./" + file : file.toString());
    }

    public static String formatCommand(List<String> words) {
        return words.stream().map(Executables::quoteWord).collect(Collectors.joining(" "));
    }
}
