package sightline.ui;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import sightline.timeline.Timeline;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.model.TaskRunner;
import sightline.ui.shell.Page;
import sightline.ui.timeline.TimelinePane;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;
import sightline.util.Units;

/** The page of a tab whose run is being loaded. */
final class LoadingPage implements Page {
    private final String name;
    private final TaskRunner taskRunner = new TaskRunner();
    private final ProgressBar bar = Widgets.fillParent(new ProgressBar(0));
    private final Label stage = Widgets.fillParent(Widgets.createLabel("", "muted"));
    private final VBox box;
    private final BorderPane content = new BorderPane();
    private final Runnable cancel;
    private final javafx.animation.Timeline poll = new javafx.animation.Timeline();

    LoadingPage(String name, Consumer<Page> close) {
        this.name = name;
        cancel = () -> close.accept(this);
        box = Widgets.withStyle(
                new VBox(
                        Widgets.createLabel("Opening " + name, "heading"),
                        bar,
                        Widgets.withStyle(new HBox(stage, Widgets.createButton("Cancel", cancel)), "start-row")),
                "opening");
        box.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        content.setCenter(box);
        poll.setCycleCount(Animation.INDEFINITE);
    }

    static String formatName(List<Path> paths) {
        Path first = Collections.min(paths).toAbsolutePath().normalize();
        return Objects.requireNonNullElse(first.getFileName(), first)
                + (paths.size() > 1 ? " and " + Units.formatCount(paths.size() - 1) + " more" : "");
    }

    /** Shows the rows that are indexed so far above the progress. */
    void showPreview(Timeline preview, ObservableValue<Boolean> dark) {
        TimelinePane pane = new TimelinePane(new RunModel(preview));
        pane.darkProperty().bind(dark);
        content.setCenter(pane);
        content.setBottom(box);
        BorderPane.setAlignment(box, Pos.CENTER);
        BorderPane.setMargin(box, new Insets(16));
    }

    /** Runs the loading in the background, and shows its progress. */
    <T> void runTask(Function<Progress, T> work, Consumer<T> onDone, Consumer<Throwable> onFailure) {
        Progress progress = taskRunner.startTask(this, work, onDone, onFailure);
        poll.stop();
        poll.getKeyFrames().setAll(new KeyFrame(javafx.util.Duration.millis(100), _ -> {
            double fraction = progress.getFraction();
            // The animation of an indeterminate bar would take a core from the loader.
            bar.setProgress(Math.max(0, fraction));
            stage.setText(
                    progress.getStage() + (fraction > 0 && fraction < 1 ? ", " + (int) (100 * fraction) + "%" : "…"));
        }));
        poll.play();
    }

    @Override
    public String getTitle() {
        return name;
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public TaskRunner getTaskRunner() {
        return taskRunner;
    }

    @Override
    public List<Action.Group> createActions() {
        return List.of(
                new Action.Group("File", "Files", List.of(Action.createAction("Cancel opening", "Esc", cancel))));
    }

    @Override
    public void stopTasks() {
        cancel.run();
    }

    @Override
    public void close() {
        poll.stop();
    }
}
