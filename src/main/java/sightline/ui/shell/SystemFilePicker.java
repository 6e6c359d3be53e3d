package sightline.ui.shell;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.Window;
import sightline.ui.settings.Settings;

/** Uses the system's file dialogs. Each starts in the directory of the previous choice. */
public final class SystemFilePicker implements FilePicker {
    private static final String LAST_DIRECTORY_KEY = "lastFolder";

    private final Window owner;
    private final Settings settings;

    public SystemFilePicker(Window owner, Settings settings) {
        this.owner = owner;
        this.settings = settings;
    }

    @Override
    public List<Path> chooseTraces(String title) {
        FileChooser chooser = createChooser(title);
        chooser.getExtensionFilters()
                .addAll(
                        new FileChooser.ExtensionFilter(
                                "Traces", "*.sqlite", "*.nsys-rep", "*.qdrep", "*.nvvp", "*.nvprof"),
                        new FileChooser.ExtensionFilter("All files", "*"));
        return Objects.requireNonNullElse(chooser.showOpenMultipleDialog(owner), List.<File>of()).stream()
                .map(this::rememberDirectory)
                .toList();
    }

    @Override
    public Optional<Path> chooseDirectory(String title) {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(getInitialDirectory());
        return Optional.ofNullable(chooser.showDialog(owner)).map(this::rememberDirectory);
    }

    @Override
    public Optional<Path> chooseSaveFile(String title, String suggestedName) {
        FileChooser chooser = createChooser(title);
        chooser.setInitialFileName(suggestedName);
        return Optional.ofNullable(chooser.showSaveDialog(owner)).map(this::rememberDirectory);
    }

    private FileChooser createChooser(String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(getInitialDirectory());
        return chooser;
    }

    private File getInitialDirectory() {
        return settings.getText(LAST_DIRECTORY_KEY)
                .map(File::new)
                .filter(File::isDirectory)
                .orElse(new File("").getAbsoluteFile());
    }

    private Path rememberDirectory(File file) {
        Optional.ofNullable(file.getParent()).ifPresent(directory -> settings.putValue(LAST_DIRECTORY_KEY, directory));
        return file.toPath();
    }
}
