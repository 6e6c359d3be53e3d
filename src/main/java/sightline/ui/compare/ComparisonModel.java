package sightline.ui.compare;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallLabel;
import sightline.analysis.scope.Scope;
import sightline.compare.Change;
import sightline.compare.RunPair;
import sightline.compare.match.RunMatching;
import sightline.compare.profile.RecordedRun;
import sightline.model.EventDescriptor;
import sightline.timeline.color.Palette;
import sightline.ui.model.RunModel;
import sightline.ui.model.Signal;
import sightline.ui.model.TaskRunner;
import sightline.util.BadInputException;

/** The shared state of a comparison's views: both runs, and their {@link RunPair} for the current scope. */
final class ComparisonModel {
    private final TaskRunner taskRunner = new TaskRunner();
    private final ReadOnlyObjectWrapper<Optional<RunPair>> comparison = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final Signal<String> statusMessages = new Signal<>();
    private SidePane before;
    private SidePane after;
    private Function<EventDescriptor, String> nameInAfter = Palette::getColorKey;

    ComparisonModel(SidePane before, SidePane after) {
        this.before = before;
        this.after = after;
        shareScope(before.getModel(), after.getModel());
        shareScope(after.getModel(), before.getModel());
    }

    /**
     * Each side has its own time range, since the same work takes a different time. Both ranges are cleared together.
     */
    private void shareScope(RunModel from, RunModel to) {
        from.scopeProperty().addListener((_, previous, now) -> {
            boolean cleared =
                    now.timeRange().isUnbounded() && !previous.timeRange().isUnbounded();
            to.scopeProperty()
                    .set(cleared ? now : now.withTime(to.scopeProperty().get().timeRange()));
            startComparison();
        });
    }

    void swapSides() {
        SidePane first = after;
        after = before;
        before = first;
        startComparison();
    }

    void startComparison() {
        before.setRole(true);
        after.setRole(false);
        comparison.set(Optional.empty());
        statusMessages.emit("Comparing…");
        RecordedRun beforeInput = createInput(before);
        RecordedRun afterInput = createInput(after);
        taskRunner.startTask(
                this,
                progress -> RunPair.compareRuns(beforeInput, afterInput, progress),
                this::setComparison,
                failure -> statusMessages.emit(BadInputException.formatMessage(failure)));
    }

    private static RecordedRun createInput(SidePane side) {
        return new RecordedRun(
                side.getModel().getRun(),
                side.getModel()::getCache,
                side.getModel().scopeProperty().get());
    }

    private void setComparison(RunPair result) {
        RunMatching matching = result.getMatching();
        nameInAfter = descriptor -> Palette.getColorKey(matching.translateDescriptor(descriptor));
        before.getTimelinePane().setColorKey(nameInAfter);
        after.getTimelinePane().setColorKey(Palette::getColorKey);
        comparison.set(Optional.of(result));
    }

    /** Returns a function that gives matching descriptors of both sides the same name. */
    Function<EventDescriptor, String> getSharedNamer(SidePane side) {
        return side.equals(before) ? nameInAfter : Palette::getColorKey;
    }

    /**
     * Selects the events of {@code change} on one side. {@code nameFunction} maps descriptors to the table's row names.
     */
    RunModel.Highlight createHighlight(
            Change change, SidePane side, Function<EventDescriptor, @Nullable String> nameFunction) {
        boolean beforeInput = side.equals(before);
        boolean present = (beforeInput ? change.before() : change.after()) != null;
        String name = beforeInput && present ? change.beforeName() : change.name();
        Scope scope = side.getModel().scopeProperty().get();
        return new RunModel.Highlight(
                name, descriptor -> present && name.equals(nameFunction.apply(scope.normalizeDescriptor(descriptor))));
    }

    /** Selects the events of a node of the after run's call tree on one side. */
    RunModel.Highlight createHighlight(CallLabel label, SidePane side) {
        Optional<RunMatching> matching =
                comparison.get().filter(_ -> side.equals(before)).map(RunPair::getMatching);
        return new RunModel.Highlight(
                label.name(),
                descriptor -> label.isLabelOf(matching.map(renames -> renames.translateDescriptor(descriptor))
                        .orElse(descriptor)));
    }

    SidePane getBefore() {
        return before;
    }

    SidePane getAfter() {
        return after;
    }

    List<SidePane> getSides() {
        return List.of(before, after);
    }

    TaskRunner getTaskRunner() {
        return taskRunner;
    }

    /** Empty while it is computed, and if the runs cannot be compared. */
    ReadOnlyObjectProperty<Optional<RunPair>> comparisonProperty() {
        return comparison.getReadOnlyProperty();
    }

    Signal<String> getStatusMessages() {
        return statusMessages;
    }
}
