package sightline.app;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sightline.analysis.scope.Scope;
import sightline.importer.RunOpener;

/** The interface through which the command line starts the GUI. */
public interface Desktop {
    /**
     * The initial content of the GUI.
     *
     * @param runs the paths of each run: none for the start page, one to open, two to compare, or more for their trend
     * @param source the directory to search for source files
     */
    record Request(List<List<Path>> runs, Scope scope, Optional<Path> source, RunOpener opener) {}

    /** Blocks until the window is closed. Returns the reason if it cannot be shown. */
    Optional<String> showWindow(Request request);
}
