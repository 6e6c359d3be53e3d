package sightline.importer.sqlite;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sqlite.util.LibraryLoaderUtil;

/** Extracts the native SQLite library into a directory, which the driver would otherwise do at every start. */
public final class NativeLibrary {
    private NativeLibrary() {}

    public static void main(String[] arguments) throws IOException {
        String name = LibraryLoaderUtil.getNativeLibName();
        try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
            Files.copy(library, Files.createDirectories(Path.of(arguments[0])).resolve(name));
        }
    }
}
