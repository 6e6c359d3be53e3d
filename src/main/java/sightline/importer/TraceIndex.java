package sightline.importer;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.importer.load.TablePart;
import sightline.importer.load.TraceFile;
import sightline.importer.load.TraceMetadata;
import sightline.importer.sqlite.CorruptFileException;
import sightline.model.AnomalyCounters;
import sightline.model.ColumnGroup;
import sightline.model.DerivedParts;
import sightline.model.EventKind;
import sightline.model.EventSource;
import sightline.model.Recording;
import sightline.model.TracedProcess;
import sightline.storage.cache.CacheEntry;
import sightline.util.BadInputException;
import sightline.util.FileStamp;
import sightline.util.Parallel;
import sightline.util.Progress;

/** The index of one input file. It takes each part from the cache, and reads the file only for those that are missing. */
final class TraceIndex implements EventSource {
    private static final String METADATA_PART = "metadata";
    private static final int MAX_EXPORT_ATTEMPTS = 3;

    private final CacheEntry entry;
    private final @Nullable ReportExport export;
    private final FileStamp input;
    private final TraceMetadata metadata;
    private @Nullable TraceFile file;

    /** {@code export} is null if {@code input} is a SQLite file itself. */
    TraceIndex(FileStamp input, CacheEntry entry, @Nullable ReportExport export, Progress progress) {
        this.input = input;
        this.entry = entry;
        this.export = export;
        TraceMetadata stored = findOrRead(
                () -> entry.findPart(METADATA_PART, TraceMetadata.class),
                opened -> {
                    opened.requireUnchanged();
                    return entry.storePart(METADATA_PART, TraceMetadata.class, opened.metadata());
                },
                progress);
        metadata = new TraceMetadata(stored.info().withFile(input), stored.ranks(), stored.sessionUuid());
        deleteExportIfIndexed();
    }

    /** The export has the recorded environment, and is larger than the index. */
    private void deleteExportIfIndexed() {
        if (export != null
                && export.exists()
                && findRecordedKinds(EventKind.ALL).allMatch(this::isIndexed)) {
            export.deleteFile();
        }
    }

    static boolean hasMetadata(CacheEntry entry) {
        return entry.hasPart(METADATA_PART);
    }

    TraceMetadata getMetadata() {
        return metadata;
    }

    boolean isReport() {
        return export != null;
    }

    @Override
    public LoadedEvents loadEvents(
            Recording recording, Set<EventKind> requestedKinds, ColumnGroup requestedGroup, Progress progress) {
        Set<EventKind> kinds = completeKinds(requestedKinds);
        ColumnGroup group = EventKind.includesLaunches(requestedKinds) ? ColumnGroup.DETAILS : requestedGroup;
        Map<EventKind, TablePart> parts = loadParts(kinds, group, progress);
        DerivedParts derivedParts = new DerivedParts(entry, group == ColumnGroup.DETAILS ? kinds : Set.of());
        List<Long> pids = parts.values().stream()
                .flatMap(part -> part.tablesByPid().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        AnomalyCounters anomalies = new AnomalyCounters();
        parts.values().forEach(part -> part.getAnomalies(group).forEach(anomalies::addCount));
        List<TracedProcess> processes = Parallel.mapTasks(pids, pid -> {
            TracedProcess process = recording.createProcess(pid, TablePart.createEvents(parts, pid), derivedParts);
            if (EventKind.includesLaunches(requestedKinds)) {
                process.getCorrelationIndex().getAnomalies().forEach(anomalies::addCount);
            }
            return process;
        });
        return new LoadedEvents(processes, anomalies.getCounts());
    }

    /**
     * Adds the kinds that the file lacks, and the other kinds of GPU work, which share a table. Only while that table is
     * not indexed, and no launches are needed, some of them are read alone: a first kernel summary reads no copies.
     */
    private Set<EventKind> completeKinds(Set<EventKind> requestedKinds) {
        Set<EventKind> kinds = EnumSet.allOf(EventKind.class);
        kinds.removeIf(kind -> metadata.info().hasData(kind) && !requestedKinds.contains(kind));
        if (EventKind.includesLaunches(requestedKinds)
                || (!Collections.disjoint(requestedKinds, EventKind.GPU_WORK) && isIndexed(EventKind.KERNELS))) {
            kinds.addAll(EventKind.GPU_WORK);
        }
        return kinds;
    }

    private Map<EventKind, TablePart> loadParts(Set<EventKind> kinds, ColumnGroup group, Progress progress) {
        Map<EventKind, TablePart> parts = new ConcurrentSkipListMap<>();
        return findOrRead(
                () -> {
                    addStoredParts(kinds, ColumnGroup.DETAILS, parts, progress);
                    if (group != ColumnGroup.DETAILS) {
                        addStoredParts(kinds, group, parts, progress);
                    }
                    return Optional.of(parts)
                            .filter(_ -> findMissingKinds(kinds, parts).isEmpty());
                },
                opened -> {
                    opened.buildParts(
                            findMissingKinds(kinds, parts),
                            group,
                            (tableKind, part) -> parts.put(
                                    tableKind,
                                    entry.storePart(getPartName(tableKind, kinds, group), TablePart.class, part)),
                            progress);
                    deleteExportIfIndexed();
                    return parts;
                },
                progress);
    }

    private void addStoredParts(
            Set<EventKind> kinds, ColumnGroup group, Map<EventKind, TablePart> parts, Progress progress) {
        Set<EventKind> missingKinds = findMissingKinds(kinds, parts);
        Parallel.runTasks(
                missingKinds.stream().map(EventKind::getTableKind).distinct().toList(),
                tableKind -> entry.findPart(getPartName(tableKind, kinds, group), TablePart.class)
                        .ifPresent(part -> parts.put(tableKind, part)));
        progress.addProgress(metadata.info().getRowCount(missingKinds)
                - metadata.info().getRowCount(findMissingKinds(kinds, parts)));
    }

    private Set<EventKind> findMissingKinds(Set<EventKind> kinds, Map<EventKind, TablePart> parts) {
        return findRecordedKinds(kinds)
                .filter(kind -> !parts.containsKey(kind.getTableKind()))
                .collect(Collectors.toSet());
    }

    private Stream<EventKind> findRecordedKinds(Set<EventKind> kinds) {
        return kinds.stream().filter(metadata.info()::hasData).sorted();
    }

    private String getPartName(EventKind tableKind, Set<EventKind> kinds, ColumnGroup group) {
        return findRecordedKinds(kinds)
                .filter(kind -> kind.getTableKind() == tableKind)
                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(
                        "+", "", group == ColumnGroup.TIMES && tableKind.hasDetails() ? "-times" : ""));
    }

    @Override
    public boolean isIndexed(EventKind kind) {
        return entry.hasPart(getPartName(kind.getTableKind(), EventKind.ALL, ColumnGroup.DETAILS));
    }

    /** Checks nothing for a report whose export is no longer needed. */
    @Override
    public void checkIntegrity() {
        if (export == null || export.exists()) {
            findOrRead(
                    Optional::empty,
                    opened -> {
                        opened.checkIntegrity();
                        return opened;
                    },
                    new Progress());
        }
    }

    /**
     * Calls {@code reader} if {@code finder} has no result. Both are tried again if a cached export is damaged, or if another
     * process has finished the index and deleted the export.
     */
    private <T> T findOrRead(Supplier<Optional<T>> finder, Function<TraceFile, T> reader, Progress progress) {
        for (int attempt = 1; ; attempt++) {
            Optional<T> found = finder.get();
            if (found.isPresent() || export == null) {
                return found.orElseGet(() -> reader.apply(openFile(input)));
            }
            boolean wasCached = export.exists();
            Optional<FileStamp> database = export.findOrExport(progress);
            try {
                return reader.apply(openFile(database.orElseThrow(() -> new BadInputException(
                        "The export of " + input.path() + " was deleted by another process: open it again."))));
            } catch (BadInputException failure) {
                boolean isDamaged = wasCached && failure instanceof CorruptFileException;
                if (attempt == MAX_EXPORT_ATTEMPTS
                        || (!isDamaged && database.filter(FileStamp::isCurrent).isPresent())) {
                    throw failure;
                }
                if (isDamaged) {
                    export.deleteFile();
                }
            }
        }
    }

    private synchronized TraceFile openFile(FileStamp database) {
        if (file == null || !file.database().equals(database)) {
            file = TraceFiles.openTrace(input, database);
        }
        return file;
    }
}
