package sightline.ui.settings;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.export.AtomicFileWriter;
import sightline.util.BadInputException;
import sightline.util.Units;
import sightline.util.UserDirectories;

/**
 * The persistent settings of the GUI, as {@code key=value} lines. Each line is parsed separately, so a corrupt one
 * affects no other. Unknown keys are preserved, and saving writes only the keys that this window changed.
 */
public final class Settings {
    private static final String FORMAT = "format";
    private static final int MAX_ENTRIES = 1000;

    private final Path file;
    private final Properties values;
    private final Object saveLock = new Object();
    private final Map<String, Optional<String>> changes = new HashMap<>();

    public Settings(Path file) {
        this.file = file;
        values = readProperties(file);
    }

    public static Path getUserFile() {
        return UserDirectories.getConfigDirectory().resolve("window.properties");
    }

    private static Properties readProperties(Path file) {
        Properties properties = new Properties();
        try {
            for (String line : Files.readAllLines(file, StandardCharsets.ISO_8859_1)) {
                readLine(line, properties);
            }
        } catch (IOException _) {
            return properties;
        }
        return properties;
    }

    private static void readLine(String line, Properties into) throws IOException {
        try {
            into.load(new StringReader(line));
        } catch (IllegalArgumentException _) {
            return;
        }
    }

    public synchronized Optional<String> getText(String key) {
        return Optional.ofNullable(values.getProperty(key));
    }

    /** Returns {@code fallback} if the value is missing, malformed or out of range. */
    public double getNumber(String key, double minimum, double maximum, double fallback) {
        return getText(key)
                .filter(text -> text.matches("-?\\d{1,9}(\\.\\d+)?"))
                .map(Double::parseDouble)
                .filter(value -> value >= minimum && value <= maximum)
                .orElse(fallback);
    }

    public synchronized void putValue(String key, String value) {
        values.setProperty(key, value);
        changes.put(key, Optional.of(value));
    }

    public void putValue(String key, double value) {
        putValue(key, Units.formatFixed(value, 3));
    }

    /** Returns a list whose entries are each one or more paths, most recent first. */
    public List<List<Path>> getHistory(String key) {
        return getTextHistory(key).stream()
                .flatMap(entry -> parsePaths(entry).stream())
                .toList();
    }

    public List<String> getTextHistory(String key) {
        return IntStream.range(0, MAX_ENTRIES)
                .mapToObj(index -> getText(key + "." + index))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<List<Path>> parsePaths(String entry) {
        try {
            List<Path> paths = entry.lines().map(Path::of).toList();
            return Optional.of(paths)
                    .filter(all -> !all.isEmpty() && all.stream().allMatch(Path::isAbsolute));
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    public void addToHistory(String key, List<Path> entry, int maxEntries) {
        addToTextHistory(
                key,
                entry.stream()
                        .map(path -> path.toAbsolutePath().normalize().toString())
                        .collect(Collectors.joining("\n")),
                maxEntries);
    }

    /** Prepends {@code entry}, and keeps at most {@code maxEntries}. */
    public synchronized void addToTextHistory(String key, String entry, int maxEntries) {
        List<String> entries = Stream.concat(Stream.of(entry), getTextHistory(key).stream())
                .distinct()
                .limit(maxEntries)
                .toList();
        clearHistory(key);
        for (int index = 0; index < entries.size(); index++) {
            putValue(key + "." + index, entries.get(index));
        }
    }

    /** Removes all entries of the history {@code key}. */
    public synchronized void clearHistory(String key) {
        for (String name : values.stringPropertyNames()) {
            if (name.startsWith(key + ".")) {
                values.remove(name);
                changes.put(name, Optional.empty());
            }
        }
    }

    /** Returns an error message if the file cannot be written. */
    public Optional<String> saveChanges() {
        synchronized (saveLock) {
            Properties merged = readProperties(file);
            merged.putIfAbsent(FORMAT, "1");
            synchronized (this) {
                changes.forEach((key, value) -> merged.compute(key, (_, _) -> value.orElse(null)));
            }
            try {
                Files.createDirectories(file.toAbsolutePath().getParent());
                AtomicFileWriter.writeBytes(
                        file, List.of(), out -> merged.store(out, "Delete this file to restore the defaults."));
                return Optional.empty();
            } catch (IOException failure) {
                return Optional.of("The settings cannot be saved in " + file + ": "
                        + BadInputException.formatReason(failure) + ".");
            }
        }
    }
}
