package sightline.ui.source;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sightline.ui.settings.Settings;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Finds source files, of which a trace has only the base names. */
final class SourceFinder {
    private static final String DIRECTORIES_KEY = "sourceFolders";
    private static final String CHOICES_KEY = "sourceChoices";
    private static final int MAX_DIRECTORIES = 10;
    private static final int MAX_CHOICES = 200;
    private static final int MAX_SEARCH_DEPTH = 20;
    /** A trace is often in a home or scratch directory, whose whole tree would take minutes to search. */
    private static final int TRACE_DIRECTORY_SEARCH_DEPTH = 3;

    private final Settings settings;
    private final Path traceDirectory;
    private final Optional<Path> sourceDirectory;

    SourceFinder(Settings settings, Path trace, Optional<Path> sourceDirectory) {
        this.settings = settings;
        this.sourceDirectory = sourceDirectory;
        traceDirectory =
                Objects.requireNonNull(trace.toAbsolutePath().normalize().getParent());
    }

    /** Returns the matches of the first search that has any. The user must choose among several. */
    List<Path> findCandidateFiles(String name, Progress progress) {
        Stream<Supplier<List<Path>>> searches = Stream.of(
                () -> applyStoredChoice(
                        sourceDirectory
                                .map(directory -> searchTree(directory, name, progress))
                                .orElse(List.of()),
                        name),
                () -> findStoredChoice(name).stream().toList(),
                () -> searchDirectory(traceDirectory, TRACE_DIRECTORY_SEARCH_DEPTH, name, progress),
                () -> searchDirectory(
                        Objects.requireNonNullElse(traceDirectory.getParent(), traceDirectory), 1, name, progress),
                () -> settings.getHistory(DIRECTORIES_KEY).stream()
                        .flatMap(directory -> searchTree(directory.getFirst(), name, progress).stream())
                        .distinct()
                        .toList());
        return searches.map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Adds {@code directory} to the persistent search path. */
    void rememberDirectory(Path directory) {
        settings.addToHistory(DIRECTORIES_KEY, List.of(directory), MAX_DIRECTORIES);
    }

    /** The choice applies to all traces in this trace's directory. */
    void rememberChoice(Path file) {
        settings.addToHistory(CHOICES_KEY, List.of(traceDirectory, file), MAX_CHOICES);
    }

    private List<Path> applyStoredChoice(List<Path> matches, String name) {
        return findStoredChoice(name).filter(matches::contains).map(List::of).orElse(matches);
    }

    private Optional<Path> findStoredChoice(String name) {
        return settings.getHistory(CHOICES_KEY).stream()
                .filter(choice -> choice.size() == 2 && choice.getFirst().equals(traceDirectory))
                .map(choice -> choice.get(1))
                .filter(file -> hasFileName(file, name) && Files.isRegularFile(file))
                .findFirst();
    }

    static List<Path> searchTree(Path directory, String name, Progress progress) {
        return searchDirectory(directory.toAbsolutePath().normalize(), MAX_SEARCH_DEPTH, name, progress);
    }

    /** Ignores case, since Fortran builds compile {@code x.f90} from {@code x.F90}. */
    private static boolean hasFileName(Path file, String name) {
        return String.valueOf(file.getFileName()).equalsIgnoreCase(name);
    }

    private static List<Path> searchDirectory(Path root, int depth, String name, Progress progress) {
        List<Path> found = new ArrayList<>();
        try {
            Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                    progress.checkCanceled();
                    boolean hidden = !directory.equals(root)
                            && String.valueOf(directory.getFileName()).startsWith(".");
                    return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (attributes.isRegularFile() && hasFileName(file, name)) {
                        found.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException failure) {
            throw new BadInputException(root + " cannot be searched.", failure);
        }
        Collections.sort(found);
        return found;
    }
}
