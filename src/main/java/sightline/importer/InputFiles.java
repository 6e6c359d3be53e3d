package sightline.importer;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import sightline.util.BadInputException;
import sightline.util.FileStamp;

/** Expands the paths, directories and glob patterns of the command line to input files. */
final class InputFiles {
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    private InputFiles() {}

    /** If {@code required} is false, the file is skipped unless it is a trace. */
    record Input(FileStamp file, FileKind kind, boolean required) {}

    /** Returns each file once, in natural order, so that {@code rank2} precedes {@code rank10}. */
    static List<Input> findInputs(List<Path> paths) {
        Map<Path, Input> byRealPath = new LinkedHashMap<>();
        for (Path inputPath :
                paths.stream().flatMap(path -> expandGlob(path).stream()).toList()) {
            boolean directory = Files.isDirectory(inputPath);
            for (Path file : directory ? listDirectory(inputPath, "*") : List.of(inputPath)) {
                boolean required = !directory || FileKind.hasTraceExtension(file);
                if (!Files.isDirectory(file) && (required || (Files.isRegularFile(file) && Files.isReadable(file)))) {
                    inspectFile(file, required, byRealPath);
                }
            }
        }
        return byRealPath.values().stream()
                .map(input -> Map.entry(getNaturalSortKey(input.file().path()), input))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    private static void inspectFile(Path file, boolean required, Map<Path, Input> found) {
        try {
            FileStamp stamp = FileStamp.readStamp(file);
            if (!Files.isRegularFile(file)) {
                throw new BadInputException(file + " is not a regular file.");
            }
            FileKind kind = FileKind.detectKind(file);
            if (kind != FileKind.OTHER || required) {
                found.putIfAbsent(file.toRealPath(), new Input(stamp, kind, required));
            }
        } catch (IOException failure) {
            throw createReadError(file, failure);
        }
    }

    /** A path that exists is never treated as a pattern. */
    private static List<Path> expandGlob(Path path) {
        if (Files.exists(path) || !GLOB.matcher(path.toString()).find()) {
            return List.of(path);
        }
        List<Path> matches = List.of(Objects.requireNonNullElse(path.getRoot(), Path.of("")));
        for (Path part : path) {
            matches = matches.stream()
                    .filter(Files::isDirectory)
                    .flatMap(directory -> Files.exists(directory.resolve(part))
                            ? Stream.of(directory.resolve(part))
                            : listDirectory(directory, part.toString()).stream())
                    .toList();
        }
        if (matches.isEmpty()) {
            throw new BadInputException(path + " does not exist, and matches no file as a pattern.");
        }
        return matches;
    }

    /** As in a shell, hidden files match only a pattern that starts with a dot. rsync's partial files are hidden. */
    private static List<Path> listDirectory(Path directory, String glob) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
            return StreamSupport.stream(entries.spliterator(), false)
                    .filter(entry -> glob.startsWith(".")
                            || !String.valueOf(entry.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (PatternSyntaxException _) {
            return List.of();
        } catch (IOException failure) {
            throw createReadError(directory, failure);
        }
    }

    private static String getNaturalSortKey(Path file) {
        return DIGITS.matcher(file.toString())
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }

    static BadInputException createReadError(Path file, IOException failure) {
        return new BadInputException(
                file
                        + (failure instanceof NoSuchFileException
                                ? " does not exist"
                                        + (file.toString().contains("\uFFFD") ? ", or its name is not UTF-8." : ".")
                                : " cannot be read: " + BadInputException.formatReason(failure) + "."),
                failure);
    }
}
