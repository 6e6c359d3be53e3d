package sightline.cli;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import sightline.util.BadInputException;

@Command(
        name = "compare",
        description = "Open two runs side by side in the GUI, or the trend of more.",
        footer = "  sightline compare before/ after/ --source src")
final class CompareCommand extends TraceCommand {
    @ParentCommand
    private SightlineCommand root;

    @Parameters(
            paramLabel = "RUN",
            arity = "2..*",
            description = "One run for each argument: a file, a directory or a quoted glob.")
    private List<Path> paths = List.of();

    @Mixin
    private WindowOptions window;

    @Override
    int execute(Terminal terminal) {
        root.getDesktop()
                .showWindow(window.createRequest(paths.stream().map(List::of).toList(), createOpener()))
                .ifPresent(reason -> {
                    throw new BadInputException(WindowOptions.formatOpenFailure(reason)
                            + " 'sightline diff' and 'sightline trend' compare runs on the command line.");
                });
        return Cli.SUCCESS;
    }
}
