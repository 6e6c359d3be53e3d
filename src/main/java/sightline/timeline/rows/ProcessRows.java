package sightline.timeline.rows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import sightline.model.EventKind;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.timeline.lanes.CounterTrack;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LaneSource;
import sightline.util.Lazy;
import sightline.util.Parallel;
import sightline.util.Units;

/**
 * The rows of one process.
 *
 * @param host the activity of its main thread
 * @param gpu the activity of all its GPUs
 * @param isWorker false for a launcher such as {@code mpirun}, which has only OS calls
 */
public record ProcessRows(TimelineRow row, List<Lane> host, List<Lane> gpu, boolean isWorker) {
    /** With more threads, only the main thread is expanded initially. */
    private static final int MAX_EXPANDED_THREADS = 2;

    /** Takes the rows from the index, and builds them in a pass over all events if they are not there. */
    public static ProcessRows loadRows(TracedProcess process) {
        return process.findOrBuildPart(
                        "timeline", EventKind.ALL, RowIndex.class, () -> RowIndex.fromRows(buildRows(process)))
                .restoreRows(process);
    }

    private static ProcessRows buildRows(TracedProcess process) {
        Map<EventKind, LaneSource> sources = new ConcurrentHashMap<>();
        Function<EventKind, LaneSource> sourceByKind =
                kind -> sources.computeIfAbsent(kind, _ -> new LaneSource(process, kind));
        Lazy<GpuRows> gpuRows = new Lazy<>(() -> new GpuRows(process, sourceByKind));
        Lazy<List<ThreadRows>> threadRows = new Lazy<>(() -> buildThreadRows(process, sourceByKind));
        Parallel.runTasks(List.of(gpuRows, threadRows), Lazy::get);
        return assembleRows(process, threadRows.get(), gpuRows.get());
    }

    private static List<ThreadRows> buildThreadRows(
            TracedProcess process, Function<EventKind, LaneSource> sourceByKind) {
        return process.getEvents().getTables().stream()
                .flatMap(table -> table.getTracks().stream())
                .map(Track::key)
                .filter(TrackKey.HostThread.class::isInstance)
                .distinct()
                .sorted(TrackKey.ORDER)
                .map(thread -> new ThreadRows(process, (TrackKey.HostThread) thread, sourceByKind))
                .filter(thread -> !thread.getRows().isEmpty())
                .toList();
    }

    private static ProcessRows assembleRows(TracedProcess process, List<ThreadRows> threads, GpuRows gpus) {
        List<Lane> host =
                findMainThread(threads).map(ThreadRows::getActivityLanes).orElse(List.of());
        List<ThreadRows> working =
                threads.stream().filter(thread -> thread.getWeight() > 0).toList();
        List<ThreadRows> helpers =
                threads.stream().filter(thread -> thread.getWeight() == 0).toList();
        boolean isWorker = !working.isEmpty() || !gpus.getRows().isEmpty();

        List<TimelineRow> children = new ArrayList<>(buildHostRows(isWorker ? working : helpers));
        children.addAll(gpus.getRows());
        CounterTrack.createRunningThreads(process)
                .ifPresent(counter -> children.add(TimelineRow.createCounterRow("CPU utilization", process, counter)));
        if (isWorker && !helpers.isEmpty()) {
            children.add(TimelineRow.createGroupRow(
                    TimelineRow.Kind.AUXILIARY,
                    Units.formatCount(helpers.size(), "helper thread"),
                    "",
                    process,
                    helpers.stream()
                            .map(thread -> thread.toGroupRow(TimelineRow.Kind.GROUP))
                            .toList(),
                    List.of()));
        }
        return createForProcess(process, children, host, gpus.getActivityLanes(), isWorker);
    }

    static ProcessRows createForProcess(
            TracedProcess process, List<TimelineRow> children, List<Lane> host, List<Lane> gpu, boolean isWorker) {
        TimelineRow row = TimelineRow.createGroupRow(
                TimelineRow.Kind.PROCESS,
                process.getTitle(),
                process.getRank().isPresent() ? process.getInfo().machine().host() : "",
                process,
                children,
                List.of(host, gpu));
        return new ProcessRows(row, host, gpu, isWorker);
    }

    private static List<TimelineRow> buildHostRows(List<ThreadRows> threads) {
        if (threads.size() == 1) {
            return threads.getFirst().getRows();
        }
        Optional<ThreadRows> main = findMainThread(threads);
        return threads.stream()
                .map(thread -> thread.toGroupRow(
                        threads.size() <= MAX_EXPANDED_THREADS || main.equals(Optional.of(thread))
                                ? TimelineRow.Kind.GROUP
                                : TimelineRow.Kind.WORKER))
                .toList();
    }

    private static Optional<ThreadRows> findMainThread(List<ThreadRows> threads) {
        return threads.stream().max(Comparator.comparingLong(ThreadRows::getWeight));
    }

    /** Returns the rows of the worker processes, followed by one group row for all others. */
    public static List<TimelineRow> buildRoots(List<ProcessRows> processes) {
        Map<Boolean, List<TimelineRow>> byWork = processes.stream()
                .filter(process -> process.row().isGroup())
                .collect(Collectors.partitioningBy(
                        ProcessRows::isWorker, Collectors.mapping(ProcessRows::row, Collectors.toList())));
        List<TimelineRow> roots = new ArrayList<>(byWork.getOrDefault(true, List.of()));
        List<TimelineRow> others = byWork.getOrDefault(false, List.of());
        if (roots.isEmpty() || others.isEmpty()) {
            return roots.isEmpty() ? others : roots;
        }
        String title = others.size() + (others.size() == 1 ? " other process" : " other processes");
        roots.add(TimelineRow.createGroupRow(TimelineRow.Kind.AUXILIARY, title, "", null, others, List.of()));
        return roots;
    }
}
