package sightline.storage.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.util.FileStamp;
import sightline.util.FileTrees;

/**
 * The directory that holds an entry for each trace, within a size limit. Any number of processes can use it at once.
 * It can contain other files: only entries are ever deleted. Thread-safe.
 */
public final class IndexCache implements AutoCloseable {
    /** Home quotas on clusters are small. */
    public static final long DEFAULT_MAX_BYTES = 4_000_000_000L;

    private static final Pattern ENTRY_NAME = Pattern.compile("index-[0-9a-f]{16}");
    /** Earlier releases kept only exports, in such directories. */
    private static final Pattern OLD_ENTRY_NAME = Pattern.compile("export-[0-9a-f-]{36}");

    private static final Set<String> OLD_ENTRY_FILES = Set.of("trace.sqlite", "log");

    /** For file systems without locks. */
    private static final Duration UNFINISHED_FILE_TIMEOUT = Duration.ofDays(1);

    private final Path directory;
    private final long maxBytes;
    private final EntryLocks locks;
    /** How much can be stored before the directory is measured again. Measuring for each file would take quadratic time. */
    private long bytesUntilEviction;

    private boolean isEvictionDue;
    private volatile @Nullable IOException writeFailure;
    private @Nullable Path temporaryDirectory;

    /** An entry in a listing. {@code source} is the path of its trace, or empty if that is unknown. */
    public record Usage(Path directory, String source, long sizeBytes, Instant lastUsed) {}

    public IndexCache(Path directory, long maxBytes) {
        this.directory = directory.toAbsolutePath();
        this.maxBytes = maxBytes;
        locks = new EntryLocks(this.directory);
        bytesUntilEviction = maxBytes / 32;
    }

    public Path getDirectory() {
        return directory;
    }

    public long getMaxBytes() {
        return maxBytes;
    }

    /** Returns the entry of a trace, which no process evicts until this cache is closed. It can be empty. */
    public CacheEntry openEntry(FileStamp trace) throws IOException {
        Path source = trace.path().toRealPath();
        // The index has diagnostics with the file's name, which a symbolic link changes.
        String identity = System.getProperty("user.name") + "\n" + source + "\n"
                + trace.path().getFileName();
        Path entry = directory.resolve("index-" + Fingerprints.hashText(identity));
        locks.lockEntry(entry);
        entry.toFile().setLastModified(System.currentTimeMillis());
        return new CacheEntry(this, entry, source, Fingerprints.computeFileFingerprint(trace));
    }

    EntryLocks getLocks() {
        return locks;
    }

    void recordWriteFailure(IOException failure) {
        writeFailure = failure;
    }

    /** Returns why a part could not be stored, if that has happened. */
    public Optional<IOException> findWriteFailure() {
        return Optional.ofNullable(writeFailure);
    }

    /** Creates a private directory for files that the cache cannot hold. It is deleted when this cache is closed. */
    public synchronized Path createTemporaryDirectory() throws IOException {
        if (temporaryDirectory == null) {
            Path created = Files.createTempDirectory("sightline-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileTrees.deleteTree(created)));
            temporaryDirectory = created;
        }
        return Files.createTempDirectory(temporaryDirectory, "");
    }

    /** Returns the entries, the most recently used first. */
    public List<Usage> listEntries() {
        return findEntryDirectories()
                .map(IndexCache::measureEntry)
                .sorted(Comparator.comparing(Usage::lastUsed).reversed())
                .toList();
    }

    private Stream<Path> findEntryDirectories() {
        return Stream.ofNullable(directory.toFile().list())
                .flatMap(Stream::of)
                .filter(name -> ENTRY_NAME.matcher(name).matches() || isOldEntry(name))
                .map(directory::resolve)
                .filter(Files::isReadable);
    }

    private boolean isOldEntry(String name) {
        String[] files = OLD_ENTRY_NAME.matcher(name).matches()
                ? directory.resolve(name).toFile().list()
                : null;
        return files != null && OLD_ENTRY_FILES.containsAll(List.of(files));
    }

    private static Usage measureEntry(Path entry) {
        String source;
        try {
            source = Files.readString(entry.resolve(CacheEntry.SOURCE_FILE));
        } catch (IOException _) {
            source = "";
        }
        return new Usage(entry, source, FileTrees.measureTreeBytes(entry), getModifiedTime(entry));
    }

    private static Instant getModifiedTime(Path path) {
        return Instant.ofEpochMilli(path.toFile().lastModified());
    }

    /** Returns false if the entry is in use, or cannot be deleted. */
    public boolean deleteEntry(Usage entry) {
        return locks.runIfUnused(entry.directory(), () -> FileTrees.deleteTree(entry.directory()));
    }

    synchronized void addUsage(long sizeBytes) {
        bytesUntilEviction -= sizeBytes;
        isEvictionDue = true;
        if (bytesUntilEviction < 0) {
            long usedBytes = evictLeastRecentlyUsed();
            bytesUntilEviction = usedBytes <= maxBytes ? Math.max(maxBytes - usedBytes, maxBytes / 32) : usedBytes / 4;
        }
    }

    /** Deletes the unfinished files of processes that were killed. */
    void deleteAbandonedFiles(Path entry) {
        Instant oldestUnfinished = Instant.now().minus(UNFINISHED_FILE_TIMEOUT);
        FileTrees.listDirectory(entry).stream()
                .filter(file -> String.valueOf(file.getFileName()).startsWith(CacheEntry.UNFINISHED_PREFIX))
                .filter(file -> locks.isAbandoned(file) || getModifiedTime(file).isBefore(oldestUnfinished))
                .forEach(FileTrees::deleteTree);
    }

    /** Deletes entries until the cache is within its limit, or all are in use. Returns the remaining size. */
    public synchronized long evictLeastRecentlyUsed() {
        isEvictionDue = false;
        findEntryDirectories().forEach(this::deleteAbandonedFiles);
        List<Usage> entries = listEntries();
        long usedBytes = entries.stream().mapToLong(Usage::sizeBytes).sum();
        for (Usage entry : entries.reversed()) {
            if (usedBytes > maxBytes && deleteEntry(entry)) {
                usedBytes -= entry.sizeBytes();
            }
        }
        return usedBytes;
    }

    @Override
    public synchronized void close() throws IOException {
        if (isEvictionDue) {
            evictLeastRecentlyUsed();
        }
        if (temporaryDirectory != null) {
            FileTrees.deleteTree(temporaryDirectory);
        }
        locks.close();
    }
}
