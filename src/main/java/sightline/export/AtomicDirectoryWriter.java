package sightline.export;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sightline.util.FileTrees;

/** Writes a directory under a temporary name, and replaces an earlier output only when the new one is complete. */
public final class AtomicDirectoryWriter {
    private AtomicDirectoryWriter() {}

    /** {@code isOutput} tests a relative path. An existing directory with any other file is not replaced. */
    public static void writeDirectory(
            Path directory, Predicate<Path> isOutput, AtomicFileWriter.ContentWriter<Path> content) throws IOException {
        Path target = Files.exists(directory)
                ? directory.toRealPath()
                : directory.toAbsolutePath().normalize();
        requireReplaceable(target, isOutput);
        Files.createDirectories(Objects.requireNonNull(target.getParent()));
        Path workspace = Files.createTempDirectory(target.getParent(), ".sightline-");
        Thread cleanup = new Thread(() -> FileTrees.deleteTree(workspace.resolve("new")));
        Runtime.getRuntime().addShutdownHook(cleanup);
        workspace.toFile().deleteOnExit();
        try {
            Path written = Files.createDirectory(workspace.resolve("new"));
            content.writeTo(written);
            requireReplaceable(target, isOutput);
            if (Files.exists(target)) {
                Files.move(target, workspace.resolve("old"));
            }
            Files.move(written, target);
            FileTrees.deleteTree(workspace);
        } finally {
            FileTrees.deleteTree(workspace.resolve("new"));
            workspace.toFile().delete();
            Runtime.getRuntime().removeShutdownHook(cleanup);
        }
    }

    private static void requireReplaceable(Path target, Predicate<Path> isOutput) throws IOException {
        if (Files.isDirectory(target)) {
            try (Stream<Path> files = Files.walk(target)) {
                Optional<Path> other =
                        files.map(target::relativize).filter(isOutput.negate()).findFirst();
                if (other.isPresent()) {
                    throw new FileSystemException(
                            target.toString(),
                            null,
                            "it has " + other.get() + ", which is not from an earlier export. Name a new directory");
                }
            }
        } else if (Files.exists(target)) {
            throw new FileSystemException(target.toString(), null, "it is a file, and this format is a directory");
        }
    }
}
