package sightline.analysis.pass;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import sightline.analysis.scope.Scope;
import sightline.model.AnomalyCounters;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.EventSource;
import sightline.model.Recording;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Loads the processes in scope, a few files at a time, so that all cores are busy and memory use is bounded. */
final class BatchLoader {
    private static final long MAX_BATCH_ROWS = 4_000_000;

    private final Run run;
    private final Scope scope;
    private final Set<EventKind> requirements;

    private final ColumnGroup columnGroup;
    private final Progress progress;
    private final AnomalyCounters anomalies = new AnomalyCounters();

    BatchLoader(Run run, Scope scope, Set<EventKind> requirements, ColumnGroup columnGroup, Progress progress) {
        this.columnGroup = columnGroup;
        this.run = run.withRanks(scope.ranks());
        this.scope = scope;
        this.requirements = requirements;

        this.progress = progress;
    }

    /** Passes the batches in file order. Returns the anomalies of the records that were loaded. */
    List<AnomalyCounters.Count> forEachBatch(Consumer<List<TracedProcess>> consumer) {
        beginStage(run, requirements, progress);
        for (List<Recording> batch : partitionRecordings()) {
            consumer.accept(Parallel.mapTasks(batch, this::loadProcesses).stream()
                    .flatMap(List::stream)
                    .filter(scope::includesProcess)
                    .toList());
        }
        return anomalies.getCounts();
    }

    static void beginStage(Run run, Set<EventKind> kinds, Progress progress) {
        progress.beginStage(kinds.stream().allMatch(run::isIndexed) ? "Reading" : "Indexing", run.getRowCount(kinds));
    }

    private List<TracedProcess> loadProcesses(Recording recording) {
        EventSource.LoadedEvents loaded = recording.loadEvents(requirements, columnGroup, progress);
        loaded.anomalies().forEach(anomalies::addCount);
        return loaded.processes();
    }

    private List<List<Recording>> partitionRecordings() {
        List<List<Recording>> batches = new ArrayList<>();
        long batchRowCount = 0;
        for (Recording recording : run.recordings()) {
            long rowCount = recording.info().getRowCount(requirements);
            if (batches.isEmpty() || batchRowCount + rowCount > MAX_BATCH_ROWS) {
                batches.add(new ArrayList<>());
                batchRowCount = 0;
            }
            batches.getLast().add(recording);
            batchRowCount += rowCount;
        }
        return batches;
    }
}
