package sightline.storage.cache;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import sightline.util.FileTrees;

/** The directory of one trace in the {@link IndexCache}: its index parts and, for a report, its export. */
public final class CacheEntry implements PartStore {
    /** Has the path of the trace, for listings. */
    static final String SOURCE_FILE = "source";

    static final String UNFINISHED_PREFIX = "unfinished-";
    private static final String PART_SUFFIX = ".part";

    private final IndexCache cache;
    private final Path directory;
    private final Path source;
    private final String fingerprint;

    CacheEntry(IndexCache cache, Path directory, Path source, String fingerprint) {
        this.cache = cache;
        this.directory = directory;
        this.source = source;
        this.fingerprint = fingerprint;
    }

    /** Writes the content of {@code file}. It may create other files in the same directory. */
    public interface FileWriter {
        void writeFile(Path file) throws IOException;
    }

    /** Returns where a file that is derived from the current content of the trace is, if it was published. */
    public Path resolveFile(String suffix) {
        return directory.resolve(fingerprint + suffix);
    }

    /** Returns true if the part's file exists. Only {@link #findPart} verifies it. */
    public boolean hasPart(String name) {
        return Files.exists(resolvePart(name));
    }

    private Path resolvePart(String name) {
        return resolveFile("." + Fingerprints.getBuildFingerprint() + "." + name + PART_SUFFIX);
    }

    private String formatHeader(String name) {
        return "Sightline index " + resolvePart(name).getFileName();
    }

    @Override
    public <T> Optional<T> findPart(String name, Class<T> type) {
        try {
            return IndexFile.readPart(resolvePart(name), formatHeader(name), type);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    @Override
    public <T> T storePart(String name, Class<T> type, T part) {
        try {
            publishFile(
                    resolvePart(name),
                    "part",
                    true,
                    file -> IndexFile.writePart(CacheFiles.createPrivateFile(file), formatHeader(name), type, part));
            return findPart(name, type).orElse(part);
        } catch (IOException failure) {
            cache.recordWriteFailure(failure);
            return part;
        }
    }

    /**
     * Writes a file under {@code temporaryName} and renames it to {@code target}, so that no reader sees a part of it.
     *
     * @param replaces false keeps a file that another process has published meanwhile, and may be reading
     */
    public void publishFile(Path target, String temporaryName, boolean replaces, FileWriter writer) throws IOException {
        prepareDirectory();
        Path temporaryDirectory = directory.resolve(
                UNFINISHED_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try (FileLock _ = cache.getLocks().lockUnfinished(temporaryDirectory)) {
            Files.createDirectory(temporaryDirectory);
            Path file = temporaryDirectory.resolve(temporaryName).toAbsolutePath();
            writer.writeFile(file);
            long sizeBytes = Files.size(file);
            if (replaces || !Files.exists(target)) {
                Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
            }
            if (!Files.exists(directory.resolve(SOURCE_FILE))) {
                Files.writeString(directory.resolve(SOURCE_FILE), source.toString());
            }
            cache.addUsage(sizeBytes);
        } finally {
            FileTrees.deleteTree(temporaryDirectory);
            // This succeeds only if the entry is empty.
            directory.toFile().delete();
        }
    }

    /** Creates the directory, and deletes the files of other builds and of earlier recordings with the same name. */
    private void prepareDirectory() throws IOException {
        CacheFiles.createPrivateDirectory(directory);
        cache.getLocks().lockEntry(directory);
        cache.deleteAbandonedFiles(directory);

        String partPrefix = fingerprint + "." + Fingerprints.getBuildFingerprint() + ".";
        for (Path file : FileTrees.listDirectory(directory)) {
            String name = String.valueOf(file.getFileName());
            if (!name.startsWith(name.endsWith(PART_SUFFIX) ? partPrefix : fingerprint + ".")
                    && !name.equals(SOURCE_FILE)
                    && !name.startsWith(UNFINISHED_PREFIX)) {
                file.toFile().delete();
            }
        }
    }
}
