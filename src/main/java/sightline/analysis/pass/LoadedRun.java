package sightline.analysis.pass;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.util.Progress;

/**
 * A run whose index is open, as the timeline needs it.
 *
 * @param processes ordered by rank, with those that have no rank last
 */
public record LoadedRun(AnalysisCache cache, List<TracedProcess> processes) {
    public static LoadedRun loadRun(Run run, Progress progress) {
        return loadKinds(new AnalysisCache(run), EventKind.ALL, progress);
    }

    /** Loads only the events of {@code kinds}, on aligned clocks. */
    public static LoadedRun loadKinds(AnalysisCache unloaded, Set<EventKind> kinds, Progress progress) {
        AnalysisCache cache = unloaded.retainEvents(kinds, progress);
        return new LoadedRun(
                cache,
                cache.getRun().recordings().stream()
                        .flatMap(recording -> recording.loadEvents(kinds, progress).processes().stream())
                        .sorted(Comparator.comparingInt(
                                process -> process.getRank().orElse(Integer.MAX_VALUE)))
                        .toList());
    }

    public Run getRun() {
        return cache.getRun();
    }
}
