package sightline.importer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.load.TraceMetadata;
import sightline.model.Communicator;
import sightline.model.EventSource;
import sightline.model.RankMapping;
import sightline.model.Recording;
import sightline.model.RecordingInfo;
import sightline.model.Run;
import sightline.model.Session;

/** Verifies that files form one run, assigns their ranks, and computes their clock offsets. */
final class RunAssembler {
    /** Host clocks differ by milliseconds, and two runs of a job are further apart than this. */
    private static final long HOST_CLOCK_TOLERANCE_NS = 200_000_000;

    private RunAssembler() {}

    /** {@code files} must be in the natural order of their names. */
    static Run assembleRun(
            List<TraceMetadata> files,
            Function<TraceMetadata, EventSource> toSource,
            List<Diagnostic> inputDiagnostics) {
        requireOneRun(files);
        List<Diagnostic> diagnostics = new ArrayList<>(inputDiagnostics);
        List<RankMapping> ranks = assignRanks(files, diagnostics);
        long first = files.stream()
                .mapToLong(file -> getSession(file).startNs())
                .min()
                .orElseThrow();
        if (files.size() > 1 && first == 0) {
            diagnostics.add(DiagnosticCode.SESSION_START_UNKNOWN.create());
        }
        List<Recording> recordings = IntStream.range(0, files.size())
                .mapToObj(i -> new Recording(
                        files.get(i).info(),
                        ranks.get(i),
                        getSession(files.get(i)).epochOfZeroNs() - first,
                        toSource.apply(files.get(i))))
                .sorted(Comparator.comparingInt(
                        recording -> recording.ranks().getAllRanks().min().orElse(Integer.MAX_VALUE)))
                .toList();
        return new Run(recordings, List.copyOf(diagnostics));
    }

    /** Returns true if both runs name MPI ranks, and their files together are one run. */
    static boolean areOneJob(Run first, Run second) {
        List<TraceMetadata> files = Stream.of(first, second)
                .flatMap(run -> run.recordings().stream())
                .map(recording -> new TraceMetadata(recording.info(), recording.ranks(), ""))
                .toList();
        if (files.stream().anyMatch(file -> file.ranks().byPid().isEmpty())) {
            return false;
        }
        try {
            requireOneRun(files);
            return true;
        } catch (MultipleRunsException _) {
            return false;
        }
    }

    static boolean isSameRecording(TraceMetadata a, TraceMetadata b) {
        return getSession(a).startNs() != 0
                && getSession(a).startNs() == getSession(b).startNs()
                && getRecordingIdentity(a).equals(getRecordingIdentity(b));
    }

    private static List<Object> getRecordingIdentity(TraceMetadata file) {
        RecordingInfo info = file.info();
        return List.of(
                getSession(file).startNs(),
                info.machine().host(),
                info.programs().keySet(),
                file.ranks().byPid());
    }

    /** Groups the files by time overlap, and then so that no group has a rank or a recording twice. */
    private static void requireOneRun(List<TraceMetadata> files) {
        List<List<TraceMetadata>> runs = new ArrayList<>();
        List<String> reasons = new ArrayList<>();
        for (List<TraceMetadata> group : groupByOverlap(files, reasons)) {
            Map<Object, List<TraceMetadata>> filesByKey = new HashMap<>();
            int firstRun = runs.size();
            for (TraceMetadata file : group) {
                int repeats = 0;
                for (Object uniqueKey : getUniqueKeys(file)) {
                    List<TraceMetadata> previous = filesByKey.computeIfAbsent(uniqueKey, _ -> new ArrayList<>());
                    if (!previous.isEmpty()) {
                        reasons.add(formatConflict(previous.getFirst(), file)
                                + (uniqueKey instanceof Integer rank
                                        ? "both hold rank " + rank
                                        : "they hold the same recording"));
                    }
                    repeats = Math.max(repeats, previous.size());
                    previous.add(file);
                }
                while (runs.size() <= firstRun + repeats) {
                    runs.add(new ArrayList<>());
                }
                runs.get(firstRun + repeats).add(file);
            }
        }
        if (runs.size() > 1) {
            throw new MultipleRunsException(
                    reasons.getFirst() + ". "
                            + (areSingletonWorlds(files)
                                            && groupByOverlap(files, new ArrayList<>())
                                                            .size()
                                                    == 1
                                            && !isSameRecording(files.getFirst(), files.getLast())
                                    ? DiagnosticCode.SINGLETON_MPI_WORLDS
                                            .create()
                                            .formatMessage()
                                    : "Open one run at a time, or compare them with sightline diff or sightline trend."),
                    runs.stream()
                            .map(run -> run.stream()
                                    .map(file -> file.info().file().path())
                                    .toList())
                            .toList());
        }
    }

    private static boolean areSingletonWorlds(List<TraceMetadata> files) {
        return files.stream()
                .map(file -> file.info().communicators())
                .allMatch(communicators -> communicators.stream()
                                .mapToInt(Communicator::size)
                                .max()
                                .orElse(0)
                        == 1);
    }

    /** Returns the keys that no two files of a run can share. */
    private static List<Object> getUniqueKeys(TraceMetadata file) {
        List<Object> uniqueKeys = new ArrayList<>();
        if (file.ranks().fromRankTable()) {
            file.ranks().getAllRanks().forEach(uniqueKeys::add);
        }
        uniqueKeys.add(getRecordingIdentity(file));
        return uniqueKeys;
    }

    private static List<List<TraceMetadata>> groupByOverlap(List<TraceMetadata> files, List<String> reasons) {
        List<List<TraceMetadata>> groups = new ArrayList<>();
        TraceMetadata latest = null;
        for (TraceMetadata file : files.stream()
                .sorted(Comparator.comparingLong(item -> getSession(item).startNs()))
                .toList()) {
            if (latest == null || !sessionsOverlap(latest, file)) {
                if (latest != null) {
                    reasons.add(formatConflict(latest, file)
                            + (getSession(latest).startNs() == 0
                                    ? "nothing shows that they were recorded together"
                                    : "one session ended before the other started"));
                }
                groups.add(new ArrayList<>());
                latest = file;
            }
            groups.get(groups.size() - 1).add(file);
            latest = getSessionEndNs(file) > getSessionEndNs(latest) ? file : latest;
        }
        return groups;
    }

    /** Old exports have no start time, so only their MPI ranks indicate that they belong together. */
    private static boolean sessionsOverlap(TraceMetadata previous, TraceMetadata next) {
        if (getSession(previous).startNs() == 0) {
            return getSession(next).startNs() == 0
                    && !previous.ranks().byPid().isEmpty()
                    && !next.ranks().byPid().isEmpty();
        }
        boolean oneHost =
                previous.info().machine().host().equals(next.info().machine().host());
        return getSession(previous).durationNs() == 0
                || getSession(next).startNs() <= getSessionEndNs(previous) + (oneHost ? 0 : HOST_CLOCK_TOLERANCE_NS);
    }

    private static List<RankMapping> assignRanks(List<TraceMetadata> files, List<Diagnostic> diagnostics) {
        List<Integer> named = files.stream()
                .flatMap(file -> file.ranks().byPid().values().stream())
                .toList();
        boolean hasDuplicateRanks = new HashSet<>(named).size() < named.size();
        if (!hasDuplicateRanks && (!named.isEmpty() || files.size() == 1)) {
            return files.stream().map(TraceMetadata::ranks).toList();
        }
        if (areSingletonWorlds(files)) {
            diagnostics.add(DiagnosticCode.SINGLETON_MPI_WORLDS.create());
        }
        diagnostics.add((hasDuplicateRanks ? DiagnosticCode.RANK_NAMES_CLASH : DiagnosticCode.RANKS_UNNAMED).create());
        List<RankMapping> numbered = new ArrayList<>();
        int next = 0;
        for (TraceMetadata file : files) {
            Map<Long, Integer> byPid = new TreeMap<>();
            for (long pid : file.ranks().byPid().keySet()) {
                byPid.put(pid, next++);
            }
            numbered.add(new RankMapping(byPid, byPid.isEmpty() ? OptionalInt.of(next++) : OptionalInt.empty(), false));
        }
        return numbered;
    }

    private static String formatConflict(TraceMetadata a, TraceMetadata b) {
        return a.info().file().path() + " and " + b.info().file().path() + " are not one run: ";
    }

    private static long getSessionEndNs(TraceMetadata file) {
        return getSession(file).startNs() + getSession(file).durationNs();
    }

    private static Session getSession(TraceMetadata file) {
        return file.info().session();
    }
}
