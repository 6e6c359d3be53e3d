package sightline.model;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.util.BadInputException;

/**
 * The recordings of one execution, ordered by rank, on a clock whose 0 is the start of the first session. It holds
 * only metadata: events come from {@link Recording#loadEvents}.
 *
 * @param diagnostics on how the files were combined
 */
public record Run(List<Recording> recordings, List<Diagnostic> diagnostics) {
    public Run withRecordings(List<Recording> newRecordings) {
        return new Run(newRecordings, diagnostics);
    }

    /** Returns the run with only the files that contain any of {@code selectedRanks}. The empty set selects all. */
    public Run withRanks(Set<Integer> selectedRanks) {
        List<Integer> present = getRanks();
        for (int rank : new TreeSet<>(selectedRanks)) {
            if (!present.contains(rank)) {
                throw new BadInputException(getName() + " has no rank " + rank + ": "
                        + (present.isEmpty()
                                ? "it has no ranks at all."
                                : "its ranks are " + RankList.formatRanks(present) + "."));
            }
        }
        return selectedRanks.isEmpty()
                ? this
                : withRecordings(recordings.stream()
                        .filter(recording -> recording.ranks().getAllRanks().anyMatch(selectedRanks::contains))
                        .toList());
    }

    public List<Integer> getRanks() {
        return recordings.stream()
                .flatMapToInt(recording -> recording.ranks().getAllRanks())
                .sorted()
                .distinct()
                .boxed()
                .toList();
    }

    /** Returns the size of {@code MPI_COMM_WORLD} if it was recorded. It can exceed the number of recorded ranks. */
    public OptionalInt findWorldSize() {
        return recordings.stream()
                .flatMap(recording -> recording.info().communicators().stream())
                .mapToInt(Communicator::size)
                .filter(size -> size > 0)
                .max();
    }

    /** Returns the number of ranks of the job, recorded or not: at least one more than the highest recorded rank. */
    public int getMinJobSize() {
        List<Integer> ranks = getRanks();
        return Math.max(findWorldSize().orElse(0), ranks.isEmpty() ? 0 : ranks.getLast() + 1);
    }

    /** Returns the diagnostics that apply to every result: missing ranks, and limits of the input files. */
    public List<Diagnostic> getCoverageDiagnostics() {
        List<Integer> ranks = getRanks();
        Stream<Diagnostic> missingRanks = ranks.size() < getMinJobSize()
                ? Stream.of(
                        DiagnosticCode.RANKS_MISSING.create(ranks.size(), getMinJobSize(), RankList.formatRanks(ranks)))
                : Stream.empty();
        return Stream.concat(
                        missingRanks,
                        recordings.stream()
                                .flatMap(recording -> recording.info().coverage().fileDiagnostics().stream()))
                .distinct()
                .toList();
    }

    public List<SchemaCoverage.Gap> getSchemaGaps() {
        return recordings.stream()
                .flatMap(recording -> recording.info().coverage().gaps().stream())
                .distinct()
                .toList();
    }

    public boolean hasData(Api api) {
        return recordings.stream().anyMatch(recording -> recording.info().hasData(api));
    }

    public boolean hasData(EventKind requirement) {
        return recordings.stream().anyMatch(recording -> recording.info().hasData(requirement));
    }

    /** Returns the kinds that have events, in their order. */
    public Set<EventKind> getEventKinds() {
        return Stream.of(EventKind.values()).filter(this::hasData).collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean isIndexed(EventKind kind) {
        return recordings.stream()
                .allMatch(recording ->
                        !recording.info().hasData(kind) || recording.source().isIndexed(kind));
    }

    public boolean hasGpuWork() {
        return EventKind.GPU_WORK.stream().anyMatch(this::hasData);
    }

    public long getRowCount(Set<EventKind> requirements) {
        return recordings.stream()
                .mapToLong(recording -> recording.info().getRowCount(requirements))
                .sum();
    }

    public List<Path> getFiles() {
        return recordings.stream()
                .map(recording -> recording.info().file().path())
                .toList();
    }

    /**
     * Returns the file name without its extension. For several files, returns their common prefix or their directory.
     */
    public String getName() {
        String commonPrefix = recordings.getFirst().info().getFileName().replaceFirst("(?<=.)\\.[^.]*$", "");
        if (recordings.size() == 1) {
            return commonPrefix;
        }
        for (Recording recording : recordings) {
            while (!recording.info().getFileName().startsWith(commonPrefix)) {
                commonPrefix = commonPrefix.substring(0, commonPrefix.length() - 1);
            }
        }
        commonPrefix = commonPrefix.replaceFirst("(?i)[-_. ]*(rank)?[-_. ]*\\d*$", "");
        Path directory = getFiles().getFirst().toAbsolutePath().normalize().getParent();
        return commonPrefix.isEmpty() && directory != null ? String.valueOf(directory.getFileName()) : commonPrefix;
    }

    /** Returns the time from the start of the first session to the end of the last, if the files state it. */
    public OptionalLong findRecordingDurationNs() {
        List<Session> sessions =
                recordings.stream().map(recording -> recording.info().session()).toList();
        long firstStartNs = sessions.stream().mapToLong(Session::startNs).min().orElse(0);
        return sessions.stream()
                .filter(session -> session.durationNs() > 0)
                .mapToLong(session -> session.startNs() + session.durationNs() - firstStartNs)
                .max();
    }
}
