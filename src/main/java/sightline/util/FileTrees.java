package sightline.util;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Operations on directories that other processes can change at the same time. */
public final class FileTrees {
    private FileTrees() {}

    /** Returns nothing for a file, a symbolic link, or a directory that has vanished or is another user's. */
    public static List<Path> listDirectory(Path directory) {
        String[] names =
                Files.isSymbolicLink(directory) ? null : directory.toFile().list();
        return names == null
                ? List.of()
                : Stream.of(names).map(directory::resolve).toList();
    }

    public static long measureTreeBytes(Path root) {
        return root.toFile().isFile()
                ? root.toFile().length()
                : listDirectory(root).stream()
                        .mapToLong(FileTrees::measureTreeBytes)
                        .sum();
    }

    /** Deletes as much as it can. Returns true if {@code root} no longer exists. */
    public static boolean deleteTree(Path root) {
        listDirectory(root).forEach(FileTrees::deleteTree);
        return root.toFile().delete() || !Files.exists(root);
    }
}
