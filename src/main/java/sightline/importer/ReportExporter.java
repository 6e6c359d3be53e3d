package sightline.importer;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import sightline.util.BadInputException;
import sightline.util.Executables;
import sightline.util.FileStamp;
import sightline.util.Progress;

/** Runs the user's nsys to export a report, whose format is proprietary. */
final class ReportExporter {
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,3})%");
    private static final Pattern PROGRESS_BAR = Pattern.compile("\\[[ =]*\\d{1,3}%[ =]*]");
    private static final int POLL_MILLIS = 100;
    private static final int SIGNAL_STATUS_BASE = 128;
    private static final int MIN_FREE_BYTES = 1 << 16;

    private final Optional<Path> configuredNsys;

    ReportExporter(Optional<Path> nsys) {
        configuredNsys = nsys;
    }

    boolean isAvailable() {
        return findExecutable().isPresent();
    }

    static boolean isCompleteExport(Path file) {
        try {
            FileKind.requireComplete(FileStamp.readStamp(file));
            return FileKind.detectKind(file) == FileKind.SQLITE;
        } catch (BadInputException | IOException _) {
            return false;
        }
    }

    private static String describeFailure(int exitStatus, Path log) throws IOException {
        String output =
                PROGRESS_BAR.matcher(readLog(log)).replaceAll(" ").strip().replaceAll("\\s+", " ");
        String cause = exitStatus == 0
                ? "it wrote no complete export"
                : exitStatus > SIGNAL_STATUS_BASE && exitStatus < 2 * SIGNAL_STATUS_BASE - 1
                        ? "it was killed by signal " + (exitStatus - SIGNAL_STATUS_BASE)
                        : "it exited with status " + exitStatus;

        return cause + (output.isEmpty() ? "." : ". Its output: " + output);
    }

    private Optional<Path> findExecutable() {
        return Executables.findExecutable(configuredNsys.orElse(Path.of("nsys")));
    }

    /** Throws {@code IOException} if the directory of {@code target} is at fault, so that another can be tried. */
    void runNsys(FileStamp report, Path target, Progress progress) throws IOException {
        Path nsys = findExecutable()
                .or(() -> configuredNsys)
                .orElseThrow(() -> new BadInputException(report.path()
                        + " is a report that only nsys can read, and there is no nsys on the PATH: give --nsys, or run this where"
                        + " nsys is, and open the .sqlite file: nsys export --type sqlite "
                        + Executables.quotePath(report.path())));
        Path log = target.resolveSibling("log");
        Process process;
        try {
            process = new ProcessBuilder(
                            nsys.toAbsolutePath().toString(),
                            "export",
                            "--type=sqlite",
                            "--output=" + target.getFileName(),
                            report.path().toAbsolutePath().toString())
                    .directory(Objects.requireNonNull(target.getParent()).toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException failure) {
            throw new BadInputException(report.path() + " cannot be exported: " + nsys + " cannot be run.", failure);
        }
        waitForProcess(process, log, "Exporting " + report.path().getFileName(), progress);
        if (process.exitValue() != 0 || !isCompleteExport(target)) {
            // Unlike the free space of the file system, a write also detects an exceeded quota.
            Files.write(target.resolveSibling("probe"), new byte[MIN_FREE_BYTES]);
            throw new BadInputException(report.path() + " could not be exported by " + nsys + ": "
                    + describeFailure(process.exitValue(), log));
        }
        if (!report.isCurrent()) {
            throw new BadInputException(report.path() + " is still being written: wait, and open it again.");
        }
    }

    private static void waitForProcess(Process process, Path log, String stage, Progress progress) throws IOException {
        try {
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                progress.beginStage(stage, 100);
                progress.addProgress(PERCENT.matcher(readLog(log))
                        .results()
                        .mapToInt(found -> Integer.parseInt(found.group(1)))
                        .max()
                        .orElse(0));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            // The nsys on the PATH is often a wrapper script.
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    private static String readLog(Path log) throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }
}
