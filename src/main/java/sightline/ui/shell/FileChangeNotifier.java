package sightline.ui.shell;

import java.util.List;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.scene.Node;
import org.controlsfx.control.NotificationPane;
import org.controlsfx.control.action.Action;
import sightline.model.Run;
import sightline.ui.model.TaskRunner;
import sightline.util.FileStamp;

/** Shows a notification once an input file has changed. It polls, since network file systems send no change events. */
public final class FileChangeNotifier extends NotificationPane {
    private static final double POLL_INTERVAL_SECONDS = 2;

    private final TaskRunner pollRunner = new TaskRunner();
    private final javafx.animation.Timeline timer = new javafx.animation.Timeline();

    public FileChangeNotifier(Node content, List<Run> runs, Runnable reload) {
        super(content);
        getActions().add(new Action("Reload", _ -> reload.run()));
        List<FileStamp> stamps = runs.stream()
                .flatMap(run -> run.recordings().stream())
                .map(recording -> recording.info().file())
                .toList();
        timer.getKeyFrames()
                .add(new KeyFrame(javafx.util.Duration.seconds(POLL_INTERVAL_SECONDS), _ -> pollFiles(stamps)));
        timer.setCycleCount(Animation.INDEFINITE);
        timer.play();
    }

    public void stopPolling() {
        timer.stop();
        pollRunner.cancelAll();
    }

    private void pollFiles(List<FileStamp> stamps) {
        if (!pollRunner.busyProperty().get()) {
            pollRunner.startTask(
                    this,
                    _ -> stamps.stream().filter(stamp -> !stamp.isCurrent()).findFirst(),
                    changed -> changed.ifPresent(this::showNotification));
        }
    }

    private void showNotification(FileStamp changed) {
        stopPolling();
        show(changed.path().getFileName() + " has changed on disk. This tab still shows its previous content.");
    }
}
