package sightline.storage.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Creates files and directories that only their owner can read. */
final class CacheFiles {
    private CacheFiles() {}

    static void createPrivateDirectory(Path directory) throws IOException {
        Files.createDirectories(Objects.requireNonNull(directory.getParent()));
        Files.createDirectories(directory, getPermissions(directory, "rwx------"));
    }

    static Path createPrivateFile(Path file) throws IOException {
        return Files.createFile(file, getPermissions(file, "rw-------"));
    }

    /** On Windows, a file inherits the access rights of the user's directory. */
    private static FileAttribute<?>[] getPermissions(Path path, String permissions) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
