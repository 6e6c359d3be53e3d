package sightline.ui;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import sightline.model.EventTable;
import sightline.timeline.Timeline;
import sightline.ui.compare.OpenRun;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.model.TaskRunner;
import sightline.ui.shell.FileChangeNotifier;
import sightline.ui.shell.Page;
import sightline.ui.shell.WindowContext;
import sightline.ui.timeline.DetailsPane;
import sightline.ui.timeline.TimelinePane;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** The page of one run: the timeline and the details above, and the panels below. */
final class RunPage implements Page {
    private final WindowContext context;
    private final RunTabController runTabs;

    private final RunRequest request;
    private final OpenRun openRun;
    private final List<Path> inputs;
    private final RunModel model;
    private final PanelTabs panels;
    private final TimelinePane timeline;
    private final RunLayout layout;
    private final FileChangeNotifier changeNotifier;

    RunPage(
            WindowContext context,
            RunTabController runTabs,
            Timeline loaded,
            RunRequest request,
            Optional<Path> sourceDirectory) {
        this.context = context;
        this.runTabs = runTabs;

        this.request = request;
        openRun = new OpenRun(request.paths(), loaded);
        model = new RunModel(loaded);
        model.scopeProperty().set(request.scope());
        inputs = Stream.concat(model.getRun().getFiles().stream(), request.paths().stream())
                .toList();
        panels = new PanelTabs(model, context, inputs, sourceDirectory);

        timeline = new TimelinePane(model);
        DetailsPane details = new DetailsPane(model);
        timeline.darkProperty().bind(context.dark());
        details.darkProperty().bind(context.dark());
        layout = new RunLayout(context.settings(), timeline, details, panels, !loaded.isEmpty());
        Stream.of(
                        model.getLongestRequests(),
                        model.getTimeRequests(),
                        model.getEventRequests(),
                        model.getEventListRequests(),
                        model.getSourceRequests())
                .forEach(requests -> requests.addListener(_ -> layout.restoreSplit()));
        model.getLongestRequests().addListener(_ -> timeline.showLongest());
        VBox content = new VBox(Widgets.fillParent(layout.getRoot()));
        changeNotifier = new FileChangeNotifier(content, List.of(model.getRun()), this::reloadRun);
    }

    RunModel getModel() {
        return model;
    }

    OpenRun getOpenRun() {
        return openRun;
    }

    private void reloadRun() {
        runTabs.reopenRun(
                this, new RunRequest(request.paths(), model.scopeProperty().get()));
    }

    @Override
    public String getTitle() {
        return model.getRun().getName();
    }

    @Override
    public Node getContent() {
        return changeNotifier;
    }

    @Override
    public TaskRunner getTaskRunner() {
        return model.getTaskRunner();
    }

    @Override
    public String getSummary() {
        long events = model.getProcesses().stream()
                .flatMap(process -> process.getEvents().getTables().stream())
                .mapToLong(EventTable::size)
                .sum();
        int ranks = model.getRun().getRanks().size();
        StringJoiner summary = new StringJoiner("  ·  ");
        if (ranks > 0) {
            summary.add(Units.formatCount(ranks, "rank"));
        }
        summary.add(Units.formatCount(events, "event"));
        model.getRun()
                .findRecordingDurationNs()
                .ifPresent(durationNs -> summary.add(Units.formatDuration((double) durationNs)));
        return summary.toString();
    }

    @Override
    public List<Action.Group> createActions() {
        List<Action.Group> groups = new ArrayList<>();
        groups.add(new Action.Group(
                "File",
                "Files",
                List.of(
                        Action.createAction("Compare with…", "Shortcut+D", () -> runTabs.compareWith(this)),
                        Action.createAction("Reload", "F5", this::reloadRun))));
        groups.addAll(timeline.getActions());
        groups.addAll(panels.createActions());
        groups.add(timeline.saveActions(inputs, context.files()::chooseSaveFile, context.messages()::emit));
        groups.add(layout.createActions());
        return groups;
    }

    @Override
    public List<Node> createToolbarNodes() {
        return List.of(timeline.getSearchBar(), Widgets.createButton("Compare with…", () -> runTabs.compareWith(this)));
    }

    @Override
    public void focus() {
        // A split pane adds its items to the scene only when its skin is created.
        changeNotifier.applyCss();
        (timeline.getScene() == null ? changeNotifier : timeline).requestFocus();
    }

    @Override
    public void close() {
        changeNotifier.stopPolling();
    }
}
