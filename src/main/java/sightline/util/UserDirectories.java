package sightline.util;

import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Locates Sightline's cache and configuration directories, by the conventions of the operating system. */
public final class UserDirectories {
    private UserDirectories() {}

    public static Path getCacheDirectory() {
        return resolveDirectory("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache");
    }

    public static Path getConfigDirectory() {
        return resolveDirectory("XDG_CONFIG_HOME", "APPDATA", ".config");
    }

    private static Path resolveDirectory(String variable, String onWindows, String underHome) {
        return Stream.of(variable, onWindows)
                .map(System::getenv)
                .filter(value -> value != null && !value.isEmpty())
                .map(Path::of)
                .filter(Path::isAbsolute)
                .findFirst()
                .orElseGet(() -> Path.of(
                        Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), underHome))
                .resolve("sightline");
    }
}
