package sightline.ui;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import sightline.ui.shell.FilePicker;

/** Replaces the native file dialogs, which the headless platform lacks. Cancels if no result is set. */
public final class ScriptedPicker implements FilePicker {
    private final Queue<List<Path>> buttons = new ConcurrentLinkedQueue<>();
    private volatile String suggestedName = "";

    /** Sets the result of the next dialog. */
    public void setResult(Path... paths) {
        buttons.add(List.of(paths));
    }

    /** Returns the file name that the last save dialog proposed. */
    public String getSuggestedName() {
        return suggestedName;
    }

    @Override
    public List<Path> chooseTraces(String title) {
        return Objects.requireNonNullElse(buttons.poll(), List.of());
    }

    @Override
    public Optional<Path> chooseDirectory(String title) {
        return chooseTraces(title).stream().findFirst();
    }

    @Override
    public Optional<Path> chooseSaveFile(String title, String name) {
        suggestedName = name;
        return chooseDirectory(title);
    }
}
