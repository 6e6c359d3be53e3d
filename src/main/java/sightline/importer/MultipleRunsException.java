package sightline.importer;

import java.nio.file.Path;
import java.util.List;
import sightline.util.BadInputException;

/** The files are valid, but they are from different executions. */
public final class MultipleRunsException extends BadInputException {
    private final transient List<List<Path>> runs;

    MultipleRunsException(String message, List<List<Path>> runs) {
        super(message);
        this.runs = runs;
    }

    /** Returns the files in groups that can each be opened as a run. */
    public List<List<Path>> getRuns() {
        return runs;
    }
}
