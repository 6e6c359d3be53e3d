package sightline.timeline;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.mpi.MessageIndex;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.analysis.steps.RunSteps;
import sightline.model.EventCategory;
import sightline.model.EventKind;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.timeline.rows.ActivityOverview;
import sightline.timeline.rows.LanePosition;
import sightline.timeline.rows.ProcessRows;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.view.Viewport;
import sightline.util.Parallel;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** A loaded run with the indexes that make the cost of a frame independent of the number of events. Immutable. */
public final class Timeline {
    /** Indexing this many takes about a second. */
    private static final long MIN_ROWS_FOR_PREVIEW = 4_000_000;

    private final LoadedRun run;
    private final List<TimelineRow> roots;
    private final List<TimelineRow> eventRows;
    private final Map<EventTable<?>, List<TimelineRow>> rowsByTable;
    private final TimeRange extent;
    private final ActivityOverview activity;
    private final MessageIndex messages;

    private final RunSteps steps;

    private Timeline(LoadedRun run, List<ProcessRows> processes, MessageIndex messages, RunSteps steps) {
        this.steps = steps;
        this.run = run;
        this.messages = messages;
        roots = ProcessRows.buildRoots(processes);
        eventRows = roots.stream()
                .flatMap(TimelineRow::streamSubtree)
                .filter(row -> row.getKind() == TimelineRow.Kind.EVENTS)
                .toList();
        rowsByTable = eventRows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.getStrips().getFirst().getFirst().getSource().getEvents()));
        extent = eventRows.stream()
                .flatMap(row -> row.getStrips().stream())
                .map(strip -> strip.getFirst())
                .map(lane -> new TimeRange(lane.getStartNs(0), lane.getEndNs(lane.size() - 1)))
                .reduce(TimeRange::spanWith)
                .orElse(new TimeRange(0, 0));
        activity = new ActivityOverview(Viewport.fromRange(getBounds()), processes);
    }

    /** Takes a pass over the events that have no indexed rows, so it belongs on a background thread. */
    public static Timeline buildTimeline(LoadedRun run, Progress progress) {
        return buildTimeline(run, run.cache().findSteps(Scope.ALL, progress), progress);
    }

    private static Timeline buildTimeline(LoadedRun run, RunSteps steps, Progress progress) {
        MessageIndex messages = new MessageIndex(run.processes(), run.cache().matchMpiCalls(progress));
        return new Timeline(run, indexRows(run, progress), messages, steps);
    }

    /**
     * Loads a run and builds its timeline. If that takes long, it indexes the smallest kinds first, and passes timelines
     * of the kinds so far to {@code previewConsumer}. Each has at least twice the events of the previous one, so all cost
     * less than the final one.
     */
    public static Timeline buildIncrementally(Run run, Progress progress, Consumer<Timeline> previewConsumer) {
        List<Set<EventKind>> tables = Stream.of(EventKind.values())
                .filter(run::hasData)
                .collect(Collectors.groupingBy(EventKind::getTableKind, TreeMap::new, Collectors.toSet()))
                .values()
                .stream()
                .sorted(Comparator.comparingLong(run::getRowCount))
                .toList();
        long unindexedCount = run.getRowCount(
                EventKind.ALL.stream().filter(kind -> !run.isIndexed(kind)).collect(Collectors.toSet()));
        AnalysisCache unloaded = new AnalysisCache(run);
        Set<EventKind> kinds = EnumSet.noneOf(EventKind.class);
        long minPreviewCount = unindexedCount / 16;
        for (Set<EventKind> table : tables) {
            kinds.addAll(table);
            long rowCount = run.getRowCount(kinds);
            if (unindexedCount >= MIN_ROWS_FOR_PREVIEW
                    && rowCount >= minPreviewCount
                    && rowCount <= unindexedCount / 2) {
                previewConsumer.accept(
                        buildTimeline(LoadedRun.loadKinds(unloaded, kinds, progress), RunSteps.NONE, progress));
                minPreviewCount = 2 * rowCount;
            }
        }
        return buildTimeline(LoadedRun.loadKinds(unloaded, EventKind.ALL, progress), progress);
    }

    /** Returns the rows of each process, and adds those that are missing to the index. */
    public static List<ProcessRows> indexRows(LoadedRun run, Progress progress) {
        progress.beginStage("Building the timeline", run.processes().size());
        return Parallel.mapTasks(run.processes(), process -> {
            progress.addProgress(1);
            return ProcessRows.loadRows(process);
        });
    }

    public MessageIndex getMessageIndex() {
        return messages;
    }

    /** Returns the detected steps. A preview has none. */
    public RunSteps getSteps() {
        return steps;
    }

    public LoadedRun getLoadedRun() {
        return run;
    }

    public Run getRun() {
        return run.getRun();
    }

    /** Returns the categories for a legend. Only one descriptor is read of the kinds that can have millions. */
    public Set<EventCategory> findCategories() {
        Set<EventCategory> categories = EnumSet.noneOf(EventCategory.class);
        for (TracedProcess process : run.processes()) {
            ProcessEvents events = process.getEvents();
            Stream.of(events.getOpenAcc(), events.getCudaCalls(), events.getGpuWork())
                    .forEach(table ->
                            table.getDescriptors().forEach(descriptor -> categories.add(descriptor.getCategory())));
            events.getTables().stream()
                    .filter(table -> !table.isEmpty())
                    .forEach(table -> categories.add(table.getDescriptor(0).getCategory()));
        }
        return categories;
    }

    public List<TimelineRow> getRoots() {
        return roots;
    }

    public List<TimelineRow> getEventRows() {
        return eventRows;
    }

    public boolean isEmpty() {
        return roots.isEmpty();
    }

    /** Returns the range from the first start to the last end of all events. */
    public TimeRange getExtent() {
        return extent;
    }

    /** Returns the widest view: the extent with a margin. */
    public TimeRange getBounds() {
        long margin = Math.max((long) Viewport.MIN_SPAN_NS, extent.getLengthNs() / 200);
        return new TimeRange(extent.fromNs() - margin, extent.toNs() + margin);
    }

    /** Returns the activity within {@link #getBounds}. */
    public ActivityOverview getActivity() {
        return activity;
    }

    /** Returns empty for events that are in no lane, such as allocations. */
    public Optional<LanePosition> findLanePosition(EventRef event) {
        for (TimelineRow row : rowsByTable.getOrDefault(event.table(), List.of())) {
            for (int lane = 0; lane < row.getStrips().size(); lane++) {
                int index = row.getStrips().get(lane).getFirst().indexOf(event.row());
                if (index != EventTable.NONE) {
                    return Optional.of(new LanePosition(row, lane, index));
                }
            }
        }
        return Optional.empty();
    }
}
