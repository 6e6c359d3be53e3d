package sightline.storage.cache;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells all processes which cache entries are in use. Each entry has one byte of a lock file, so thousands of entries
 * need one file descriptor, and the system releases the locks of a process that is killed. On a file system without
 * locks, only this instance's entries are protected.
 */
final class EntryLocks implements AutoCloseable {
    private static final String LOCK_FILE = "index.lock";

    private final Path directory;
    private final Set<Path> entriesInUse = new HashSet<>();
    private final Set<Path> lockedEntries = new HashSet<>();
    private @Nullable FileChannel lockFile;

    EntryLocks(Path directory) {
        this.directory = directory;
    }

    /** Waits while another process deletes the entry. */
    synchronized void lockEntry(Path entry) {
        entriesInUse.add(entry);
        try {
            if (!lockedEntries.contains(entry)) {
                openLockFile().lock(getPosition(entry), 1, true);
                lockedEntries.add(entry);
            }
        } catch (IOException | OverlappingFileLockException _) {
            // The cache does not exist yet, is read-only or has no locks, or this JVM holds the lock already.
        }
    }

    /** Marks an unfinished file as being written, until the result is closed. Returns null if that is not possible. */
    synchronized @Nullable FileLock lockUnfinished(Path file) {
        try {
            return openLockFile().lock(getPosition(file), 1, true);
        } catch (IOException | OverlappingFileLockException _) {
            return null;
        }
    }

    /** Returns true only if it is certain that no process is writing the unfinished file. */
    synchronized boolean isAbandoned(Path file) {
        try (FileLock lock = openLockFile().tryLock(getPosition(file), 1, false)) {
            return lock != null;
        } catch (IOException | OverlappingFileLockException _) {
            return false;
        }
    }

    /** Runs {@code action} on an entry unless it is in use. Returns false if it is. */
    synchronized boolean runIfUnused(Path entry, BooleanSupplier action) {
        if (entriesInUse.contains(entry)) {
            return false;
        }
        try (FileLock lock = openLockFile().tryLock(getPosition(entry), 1, false)) {
            return lock != null && action.getAsBoolean();
        } catch (OverlappingFileLockException _) {
            return false;
        } catch (IOException _) {
            return action.getAsBoolean();
        }
    }

    private FileChannel openLockFile() throws IOException {
        if (lockFile == null) {
            lockFile = FileChannel.open(
                    directory.resolve(LOCK_FILE),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    LinkOption.NOFOLLOW_LINKS);
        }
        return lockFile;
    }

    private static long getPosition(Path entry) {
        return String.valueOf(entry.getFileName()).hashCode() & Integer.MAX_VALUE;
    }

    @Override
    public synchronized void close() throws IOException {
        if (lockFile != null) {
            lockFile.close();
        }
    }
}
