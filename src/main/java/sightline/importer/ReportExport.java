package sightline.importer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import sightline.storage.cache.CacheEntry;
import sightline.storage.cache.IndexCache;
import sightline.util.BadInputException;
import sightline.util.FileStamp;
import sightline.util.Progress;
import sightline.util.ShutdownGuard;

/** The SQLite export of one report. It is in the cache or, if that cannot hold it, in a temporary directory. */
final class ReportExport {
    private static final String FILE_NAME = "trace.sqlite";

    private final FileStamp report;
    private final IndexCache cache;
    private final CacheEntry entry;
    private final ReportExporter exporter;
    private volatile Path file;

    ReportExport(FileStamp report, IndexCache cache, CacheEntry entry, ReportExporter exporter) {
        this.report = report;
        this.cache = cache;
        this.entry = entry;
        this.exporter = exporter;
        file = entry.resolveFile(".sqlite");
    }

    boolean exists() {
        return Files.exists(file);
    }

    void deleteFile() {
        file.toFile().delete();
    }

    /** Returns empty if another process has deleted the export at once. */
    Optional<FileStamp> findOrExport(Progress progress) {
        ShutdownGuard guard = new ShutdownGuard();
        try {

            if (exists() && !ReportExporter.isCompleteExport(file)) {
                deleteFile();
            }
            if (!exists()) {
                exportReport(progress);
            }
            return readStampIfPresent();
        } catch (IOException failure) {
            throw new BadInputException(
                    report.path() + " cannot be exported into " + cache.getDirectory() + " or "
                            + System.getProperty("java.io.tmpdir") + ": " + BadInputException.formatReason(failure)
                            + ". Choose another directory with --cache.",
                    failure);
        } finally {
            guard.close();
        }
    }

    private Optional<FileStamp> readStampIfPresent() throws IOException {
        try {
            return Optional.of(FileStamp.readStamp(file));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    private void exportReport(Progress progress) throws IOException {
        try {
            entry.publishFile(file, FILE_NAME, false, target -> exporter.runNsys(report, target, progress));
        } catch (IOException _) {
            file = cache.createTemporaryDirectory().resolve(FILE_NAME).toAbsolutePath();
            exporter.runNsys(report, file, progress);
        }
    }
}
