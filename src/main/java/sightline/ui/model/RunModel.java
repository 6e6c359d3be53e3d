package sightline.ui.model;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import sightline.analysis.calltree.CallLabel;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.analysis.steps.ProcessSteps;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.ProcessId;
import sightline.model.ProcessTimeRange;
import sightline.model.Run;
import sightline.model.SourceLocation;
import sightline.model.TracedProcess;
import sightline.report.Report;
import sightline.report.events.EventSubset;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.timeline.Timeline;
import sightline.timeline.draw.PathOverlay;
import sightline.util.TimeRange;

/** The shared state of one run's views: scope, selection and highlight. The views do not refer to each other. */
public final class RunModel {
    /** The context on each side of an instant, such as a CPU sample. */
    private static final long INSTANT_MARGIN_NS = 10_000_000;

    private final Timeline timeline;
    private final ObjectProperty<Scope> scope = new SimpleObjectProperty<>(Scope.ALL);
    private final ObjectProperty<Optional<EventRef>> selection = new SimpleObjectProperty<>(Optional.empty());
    private final ObjectProperty<Optional<Highlight>> highlight = new SimpleObjectProperty<>(Optional.empty());
    private final ReadOnlyObjectWrapper<ProcessSteps> steps = new ReadOnlyObjectWrapper<>();
    private final BooleanProperty showsPath = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<Optional<PathOverlay>> path = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final Signal<TimeRange> timeRequests = new Signal<>();
    private final Signal<EventRef> eventRequests = new Signal<>();
    private final Signal<SourceLocation> sourceRequests = new Signal<>();
    private final Signal<Highlight> longestRequests = new Signal<>();
    private final Signal<EventListRequest> eventListRequests = new Signal<>();
    private final TaskRunner taskRunner = new TaskRunner();

    /** The events that a table row, a source line or a search selects. */
    public record Highlight(
            String title, Predicate<EventDescriptor> matches, Optional<Predicate<EventRef>> eventFilter) {
        public Highlight(String title, Predicate<EventDescriptor> matches) {
            this(title, matches, Optional.empty());
        }
    }

    /** What the Events tab is to list: a subset of the events, and the text of its filter field. */
    public record EventListRequest(EventSubset subset, String filterText) {
        /** The GPU work of a directive has its location too, so this takes a filter and no subset of descriptors. */
        public static EventListRequest fromLocation(SourceLocation location) {
            return new EventListRequest(
                    EventSubset.ALL, "location=" + (location.file().contains(" ") ? "\"" + location + "\"" : location));
        }
    }

    public RunModel(Timeline timeline) {
        this.timeline = timeline;
        updateSteps(Scope.ALL);
        scope.addListener((_, _, now) -> updateSteps(now));
        scope.addListener((_, _, _) -> updatePath());
        showsPath.addListener((_, _, _) -> updatePath());
    }

    private void updatePath() {
        Scope now = scope.get();
        path.set(Optional.empty());
        taskRunner.cancelTask(path);
        if (showsPath.get()) {
            taskRunner.startTask(
                    path,
                    progress -> Optional.of(new PathOverlay(
                            getCache().traceCriticalPath(getCache().resolveScope(now, progress), progress),
                            getProcesses())),
                    path::set);
        }
    }

    /** Whether the timeline draws the critical path of the scope. */
    public BooleanProperty showsPathProperty() {
        return showsPath;
    }

    /** Empty while the path is hidden or being traced. */
    public ReadOnlyObjectProperty<Optional<PathOverlay>> pathProperty() {
        return path.getReadOnlyProperty();
    }

    private void updateSteps(Scope now) {
        if (now.steps().name().isEmpty()) {
            taskRunner.cancelTask(steps);
            steps.set(timeline.getSteps().findFirstSteps(getProcesses(), now));
        } else {
            taskRunner.startTask(
                    steps,
                    progress -> getCache().findSteps(now, progress).findFirstSteps(getProcesses(), now),
                    steps::set,
                    // The tables show the error.
                    _ -> steps.set(ProcessSteps.NONE));
        }
    }

    /** The steps of the first process in scope. */
    public ReadOnlyObjectProperty<ProcessSteps> stepsProperty() {
        return steps.getReadOnlyProperty();
    }

    public Timeline getTimeline() {
        return timeline;
    }

    public AnalysisCache getCache() {
        return timeline.getLoadedRun().cache();
    }

    public Run getRun() {
        return timeline.getRun();
    }

    public List<TracedProcess> getProcesses() {
        return timeline.getLoadedRun().processes();
    }

    /** The scope of all tables. */
    public ObjectProperty<Scope> scopeProperty() {
        return scope;
    }

    public ObjectProperty<Optional<EventRef>> selectionProperty() {
        return selection;
    }

    public ObjectProperty<Optional<Highlight>> highlightProperty() {
        return highlight;
    }

    /** Returns a highlight for the events that {@code row} counts, by the report's row names. */
    public Optional<Highlight> createHighlight(Report report, Table table, Row row) {
        Scope now = scope.get();
        Optional<CallLabel> label = row.findKey(CallLabel.class);
        if (label.isPresent() || row.findKey(ProcessTimeRange.class).isPresent()) {
            return label.map(node -> new Highlight(node.name(), node::isLabelOf));
        }
        return table.findColumn(Role.NAME).stream()
                .mapToObj(row::getText)
                .map(name -> new Highlight(
                        name, descriptor -> name.equals(report.rowName().apply(now.normalizeDescriptor(descriptor)))))
                .findFirst();
    }

    /** Returns the events with exactly this start and end. */
    public Stream<EventRef> findEventsWithRange(TimeRange time) {
        return getProcesses().stream()
                .flatMap(process -> process.getEvents().getTables().stream()
                        .flatMap(table -> findEventsStartingAt(process, table, time.fromNs())))
                .filter(event -> event.getTimeRange().equals(time));
    }

    private static Stream<EventRef> findEventsStartingAt(TracedProcess process, EventTable<?> table, long startNs) {
        return table.getTracks().stream()
                .flatMapToInt(track -> IntStream.range(
                        table.findFirstStartingAtOrAfter(track, startNs),
                        table.findFirstStartingAtOrAfter(track, startNs + 1)))
                .mapToObj(row -> new EventRef(process, table, row));
    }

    /** Requests that the timeline shows {@code times}, and selects an event of that process with those times if there is one. */
    public void showTimeRange(ProcessTimeRange times) {
        TimeRange range = times.timeRange();
        findEventsWithRange(range)
                .filter(event -> ProcessId.fromProcess(event.process()).equals(times.process()))
                .findFirst()
                .ifPresent(eventRequests::emit);
        long marginNs = range.getLengthNs() > 0 ? 0 : INSTANT_MARGIN_NS;
        timeRequests.emit(new TimeRange(range.fromNs() - marginNs, range.toNs() + marginNs));
    }

    /** Highlights {@code events}, and requests that the timeline shows the longest. */
    public void showLongestEvent(Highlight events) {
        highlight.set(Optional.of(events));
        longestRequests.emit(events);
    }

    public Signal<Highlight> getLongestRequests() {
        return longestRequests;
    }

    /** Requests that the timeline shows a time range. */
    public Signal<TimeRange> getTimeRequests() {
        return timeRequests;
    }

    /** Requests that the timeline selects an event, expands its row and scrolls to it. */
    public Signal<EventRef> getEventRequests() {
        return eventRequests;
    }

    public Signal<EventListRequest> getEventListRequests() {
        return eventListRequests;
    }

    /** Requests that the Source tab shows a line. */
    public Signal<SourceLocation> getSourceRequests() {
        return sourceRequests;
    }

    public TaskRunner getTaskRunner() {
        return taskRunner;
    }
}
