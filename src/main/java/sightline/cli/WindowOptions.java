package sightline.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.importer.RunOpener;
import sightline.util.BadInputException;

/** The options of the commands that open the GUI. */
final class WindowOptions {
    @Option(names = "--source", paramLabel = "DIR", description = "Look for source files under this directory.")
    private @Nullable Path source;

    @Mixin
    private ScopeOptions scope;

    Desktop.Request createRequest(List<List<Path>> runs, RunOpener opener) {
        if (source != null && !Files.isDirectory(source)) {
            throw new BadInputException("--source " + source + " is not a directory.");
        }
        return new Desktop.Request(runs, createScope(), Optional.ofNullable(source), opener);
    }

    Scope createScope() {
        return scope.createScope();
    }

    static String formatOpenFailure(String reason) {
        return "Cannot start the GUI: " + reason.replaceFirst("\\.?$", ".");
    }
}
