package sightline.importer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.sqlite.CorruptFileException;
import sightline.importer.sqlite.Database;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.EventSource;
import sightline.model.Recording;
import sightline.model.Run;
import sightline.storage.cache.CacheEntry;
import sightline.storage.cache.IndexCache;
import sightline.util.BadInputException;
import sightline.util.FileStamp;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Opens files, directories and glob patterns as one run. It reads metadata, and no events. */
public final class RunOpener {
    private final ReportExporter exporter;
    private final IndexCache cache;

    /** {@code nsys} is the program that exports reports, if it is not the one on the PATH. */
    public RunOpener(Optional<Path> nsys, IndexCache cache) {
        exporter = new ReportExporter(nsys);
        this.cache = cache;
    }

    /** Loads SQLite on another thread, while the caller parses its arguments or starts the GUI. */
    public static void preloadDriver() {
        Thread.ofPlatform().daemon().start(Database::preloadDriver);
    }

    /** Throws {@link BadInputException}, or {@link MultipleRunsException} if the files are from several runs. */
    public Run openRun(List<Path> paths, Progress progress) {
        List<InputFiles.Input> inputs = InputFiles.findInputs(paths);
        List<Diagnostic> diagnostics = new ArrayList<>();
        checkPackedFiles(inputs, diagnostics);
        progress.beginStage(
                "Opening", filterInputs(inputs, FileKind.SQLITE, FileKind.OTHER).size());
        return openInputs(inputs, diagnostics, progress).orElseThrow(() -> createNoTraceError(paths));
    }

    /**
     * Returns a function for each recording of {@code shard} that opens it as a run of its own, or returns empty for a
     * file that is no trace. The files of the other shards are not read, and are protected from eviction.
     */
    public List<Function<Progress, Optional<Run>>> findRecordings(List<Path> paths, Shard shard) {
        List<InputFiles.Input> inputs = InputFiles.findInputs(paths);
        checkPackedFiles(inputs, new ArrayList<>());
        Map<String, List<InputFiles.Input>> inputsByStem = new LinkedHashMap<>();
        for (InputFiles.Input input : filterInputs(inputs, FileKind.SQLITE, FileKind.REPORT, FileKind.OTHER)) {
            openEntry(input.file());
            inputsByStem
                    .computeIfAbsent(getStem(input.file()), _ -> new ArrayList<>())
                    .add(input);
        }
        if (inputsByStem.isEmpty()) {
            throw createNoTraceError(paths);
        }
        return shard.selectItems(List.copyOf(inputsByStem.values())).stream()
                .<Function<Progress, Optional<Run>>>map(
                        group -> progress -> openInputs(group, new ArrayList<>(), progress))
                .toList();
    }

    /** Throws {@link BadInputException} if two of {@code runs} are ranks of one job. */
    public static void requireSeparateJobs(List<Run> runs) {
        for (int index = 0; index < runs.size(); index++) {
            Run run = runs.get(index);
            runs.stream()
                    .skip(index + 1L)
                    .filter(other -> RunAssembler.areOneJob(run, other))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new BadInputException(
                                run.getFiles().getFirst() + " and "
                                        + other.getFiles().getFirst()
                                        + " are ranks of one job, and each argument must be a whole run: name their directory, or put a pattern such as 'job-rank*' in quotes.");
                    });
        }
    }

    private static BadInputException createNoTraceError(List<Path> paths) {
        return new BadInputException(paths.stream().map(Path::toString).collect(Collectors.joining(", "))
                + " holds no trace: no SQLite export, nsys report or nvprof file.");
    }

    private Optional<Run> openInputs(List<InputFiles.Input> inputs, List<Diagnostic> diagnostics, Progress progress) {
        Map<String, FileStamp> reportsByStem = new HashMap<>();
        filterInputs(inputs, FileKind.REPORT)
                .forEach(report -> reportsByStem.put(getStem(report.file()), report.file()));
        List<TraceIndex> traces = new ArrayList<>();
        Parallel.mapTasks(
                        filterInputs(inputs, FileKind.SQLITE, FileKind.OTHER),
                        input -> openDatabase(input, reportsByStem.get(getStem(input.file())), progress))
                .forEach(trace -> trace.ifPresent(traces::add));
        Map<String, TraceIndex> exportsByStem = new HashMap<>();
        traces.forEach(trace -> exportsByStem.putIfAbsent(getStem(getFile(trace)), trace));
        filterInputs(inputs, FileKind.REPORT)
                .forEach(report -> addReport(
                        report.file(),
                        Optional.ofNullable(exportsByStem.get(getStem(report.file()))),
                        traces,
                        diagnostics,
                        progress));
        Map<Path, Integer> inputIndexes = new HashMap<>();
        inputs.forEach(input -> inputIndexes.put(input.file().path(), inputIndexes.size()));
        traces.sort(Comparator.comparing(
                trace -> inputIndexes.getOrDefault(getFile(trace).path(), 0)));
        Map<Path, EventSource> sources = new HashMap<>();
        traces.forEach(trace -> sources.put(
                getFile(trace).path(), withExportFallback(trace, reportsByStem.get(getStem(getFile(trace))))));
        return traces.isEmpty()
                ? Optional.empty()
                : Optional.of(RunAssembler.assembleRun(
                        traces.stream().map(TraceIndex::getMetadata).toList(),
                        metadata -> Objects.requireNonNull(
                                sources.get(metadata.info().file().path())),
                        diagnostics));
    }

    private static FileStamp getFile(TraceIndex trace) {
        return trace.getMetadata().info().file();
    }

    private CacheEntry openEntry(FileStamp file) {
        try {
            return cache.openEntry(file);
        } catch (IOException failure) {
            throw InputFiles.createReadError(file.path(), failure);
        }
    }

    private TraceIndex openReport(FileStamp report, Progress progress) {
        CacheEntry entry = openEntry(report);
        return new TraceIndex(report, entry, new ReportExport(report, cache, entry, exporter), progress);
    }

    private boolean canOpenReport(FileStamp report) {
        return exporter.isAvailable() || TraceIndex.hasMetadata(openEntry(report));
    }

    private static List<InputFiles.Input> filterInputs(List<InputFiles.Input> inputs, FileKind... kinds) {
        return inputs.stream()
                .filter(input -> List.of(kinds).contains(input.kind()))
                .toList();
    }

    /** Rejects a packed file that was named, that replaces a rank of a directory, or that is all there is. */
    private static void checkPackedFiles(List<InputFiles.Input> inputs, List<Diagnostic> diagnostics) {
        Set<String> traceStems = filterInputs(inputs, FileKind.SQLITE, FileKind.REPORT).stream()
                .map(input -> getStem(input.file()))
                .collect(Collectors.toSet());
        for (InputFiles.Input packed : filterInputs(inputs, FileKind.PACKED)) {
            String stem = getStem(packed.file());
            if (traceStems.contains(stem)) {
                continue;
            }
            Path file = packed.file().path();
            String command = PackedFormat.formatUnpackCommand(file);
            String name = String.valueOf(file.getFileName());
            boolean holdsTrace = name.matches("(?i).*\\.((sqlite3?|nsys-rep|qdrep|nvvp|nvprof)\\.\\w+|qdstrm)");
            boolean isOtherFile = !holdsTrace && name.matches("(?i).*\\.(?!tar\\.)[a-z]+\\.(gz|zstd?|xz|bz2)");
            boolean replacesRank = !isOtherFile
                    && traceStems.stream().anyMatch(other -> maskNumbers(other).equals(maskNumbers(stem)));
            if (packed.required() || traceStems.isEmpty() || replacesRank) {
                throw new BadInputException(
                        file + " cannot be opened as it is. Convert it to a trace first: " + command);
            }
            if (holdsTrace) {
                diagnostics.add(DiagnosticCode.ARCHIVE_SKIPPED.create(file.toString(), command));
            }
        }
    }

    /** Returns empty for a file that is no trace and need not be one, and for a broken export of {@code report}. */
    private Optional<TraceIndex> openDatabase(InputFiles.Input input, @Nullable FileStamp report, Progress progress) {
        progress.addProgress(1);
        try {
            if (input.kind() == FileKind.OTHER) {
                throw new BadInputException(FileKind.describeInvalidHeader(input.file()));
            }
            FileKind.requireComplete(input.file());
            return Optional.of(new TraceIndex(input.file(), openEntry(input.file()), null, progress));
        } catch (BadInputException failure) {
            if ((report != null && canOpenReport(report))
                    || (failure instanceof NoTraceException && !input.required())) {
                return Optional.empty();
            }
            throw failure;
        } catch (IOException failure) {
            throw InputFiles.createReadError(input.file().path(), failure);
        }
    }

    /** A report and its export are one recording. The export is used if the report contains its session UUID. */
    private void addReport(
            FileStamp report,
            Optional<TraceIndex> sibling,
            List<TraceIndex> traces,
            List<Diagnostic> diagnostics,
            Progress progress) {

        if (sibling.isPresent() && TraceFiles.isExportOf(sibling.get().getMetadata(), report)) {
            return;
        }
        if (sibling.isPresent() && !canOpenReport(report)) {
            diagnostics.add(DiagnosticCode.EXPORT_UNVERIFIED.create(
                    sibling.get().getMetadata().info().getFileName(),
                    String.valueOf(report.path().getFileName())));
            return;
        }
        TraceIndex exported = openReport(report, progress);
        sibling.ifPresent(traces::remove);
        if (traces.stream()
                .noneMatch(trace -> RunAssembler.isSameRecording(trace.getMetadata(), exported.getMetadata()))) {
            traces.add(exported);
        }
    }

    /** Damage inside an export shows only when its events are read. A new export of {@code report} then replaces it. */
    private EventSource withExportFallback(TraceIndex trace, @Nullable FileStamp report) {
        if (report == null || trace.isReport()) {
            return trace;
        }
        return new EventSource() {
            @Override
            public LoadedEvents loadEvents(
                    Recording recording, Set<EventKind> kinds, ColumnGroup columnGroup, Progress progress) {
                try {
                    return trace.loadEvents(recording, kinds, columnGroup, progress);
                } catch (CorruptFileException failure) {
                    if (!canOpenReport(report)) {
                        throw failure;
                    }
                    TraceIndex exported = openReport(report, progress);
                    if (exported.getMetadata().info().session().epochOfZeroNs()
                            != trace.getMetadata().info().session().epochOfZeroNs()) {
                        throw failure;
                    }
                    return exported.loadEvents(recording, kinds, columnGroup, progress);
                }
            }

            @Override
            public boolean isIndexed(EventKind kind) {
                return trace.isIndexed(kind);
            }

            @Override
            public void checkIntegrity() {
                trace.checkIntegrity();
            }
        };
    }

    /** Returns the absolute path without its extension, and without those of archives and compression. */
    private static String getStem(FileStamp file) {
        return file.path()
                .toAbsolutePath()
                .normalize()
                .toString()
                .replaceFirst("(?i)(\\.[a-z][\\w-]*?)?(\\.tar)?(\\.(gz|zstd?|xz|bz2))?$", "");
    }

    private static String maskNumbers(String stem) {
        return stem.replaceAll("\\d+", "0");
    }
}
