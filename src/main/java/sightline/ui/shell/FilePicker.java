package sightline.ui.shell;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Prompts for files. Each result is empty if the user canceled. */
public interface FilePicker {
    List<Path> chooseTraces(String title);

    Optional<Path> chooseDirectory(String title);

    Optional<Path> chooseSaveFile(String title, String suggestedName);
}
