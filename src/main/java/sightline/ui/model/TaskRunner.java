package sightline.ui.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import sightline.util.Progress;

/** Runs tasks off the JavaFX thread. All methods must be called on that thread, and all callbacks run on it. */
public final class TaskRunner {
    private final Map<Object, Task> running = new HashMap<>();
    private final Map<Object, Task> paused = new HashMap<>();
    private final ReadOnlyBooleanWrapper stopped = new ReadOnlyBooleanWrapper();
    private final ReadOnlyBooleanWrapper busy = new ReadOnlyBooleanWrapper();
    private final Signal<Throwable> failures = new Signal<>();

    private record Task(Progress progress, Runnable restart) {}

    /** Starts a task, and cancels the previous one of the same {@code owner}. */
    public <T> Progress startTask(Object owner, Function<Progress, T> work, Consumer<T> onDone) {
        return startTask(owner, work, onDone, failures::emit);
    }

    public <T> Progress startTask(
            Object owner, Function<Progress, T> work, Consumer<T> onDone, Consumer<Throwable> onFailure) {
        Progress progress = new Progress();
        Task task = new Task(progress, () -> startTask(owner, work, onDone, onFailure));
        Optional.ofNullable(running.put(owner, task)).map(Task::progress).ifPresent(Progress::cancel);
        paused.remove(owner);
        updateProperties();
        Thread thread = new Thread(
                () -> {
                    try {
                        T result = work.apply(progress);
                        finishTask(owner, task, () -> onDone.accept(result));
                    } catch (CancellationException _) {
                        finishTask(owner, task, () -> {});
                    } catch (RuntimeException | OutOfMemoryError failure) {
                        finishTask(owner, task, () -> onFailure.accept(failure));
                    }
                },
                "sightline-background");
        thread.setDaemon(true);
        thread.start();
        return progress;
    }

    private void finishTask(Object owner, Task task, Runnable callback) {
        Platform.runLater(() -> {
            if (running.remove(owner, task)) {
                try {
                    callback.run();
                } finally {
                    updateProperties();
                }
            }
        });
    }

    public void cancelTask(Object owner) {
        Optional.ofNullable(running.remove(owner)).map(Task::progress).ifPresent(Progress::cancel);
        paused.remove(owner);
        updateProperties();
    }

    public void cancelAll() {
        pauseAll();
        paused.clear();
        updateProperties();
    }

    /** Cancels all tasks without calling their callbacks, so that {@link #resumeAll} can restart them. */
    public void pauseAll() {
        running.values().forEach(task -> task.progress().cancel());
        paused.putAll(running);
        running.clear();
        updateProperties();
    }

    /** Restarts the paused tasks whose owner has not started another since. */
    public void resumeAll() {
        List.copyOf(paused.values()).forEach(task -> task.restart().run());
    }

    private void updateProperties() {
        busy.set(!running.isEmpty());
        stopped.set(!paused.isEmpty());
    }

    /** True if there are paused tasks. */
    public ReadOnlyBooleanProperty stoppedProperty() {
        return stopped.getReadOnlyProperty();
    }

    public ReadOnlyBooleanProperty busyProperty() {
        return busy.getReadOnlyProperty();
    }

    /** Fires for the failures of tasks without their own handler. */
    public Signal<Throwable> getFailureSignal() {
        return failures;
    }
}
