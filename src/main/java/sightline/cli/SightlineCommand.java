package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.app.Desktop;
import sightline.model.Run;
import sightline.report.registry.DefaultReports;
import sightline.util.BadInputException;

/** The root command. It opens the GUI, or prints the default reports if there is no display. */
@Command(
        name = "sightline",
        description = {
            "Shows where the time goes in Nsight Systems traces of OpenACC, CUDA and MPI programs.",
            "With no command it opens the GUI; with no display it prints the summaries."
        },
        footer = {
            "  sightline run.nsys-rep                  open a trace",
            "  sightline ranks/ --source src           open a job, with its source code",
            "  sightline stats ranks/                  print the summaries",
            "  sightline explain ranks/                list the main bottlenecks",
            "  sightline diff before/ after/           compare two runs",
            "",
            "Exit status: 0 done, 1 a --fail-above check failed, 2 bad usage or input,",
            "or runs that are not comparable, 70 an internal error."
        })
final class SightlineCommand extends TraceCommand {
    private final Supplier<Desktop> desktop;

    @Parameters(paramLabel = "PATH", description = PATHS)
    private List<Path> paths = List.of();

    @Mixin
    private WindowOptions window;

    @Option(
            names = "--debug",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Print a stack trace with an error.")
    private boolean debug;

    SightlineCommand(Supplier<Desktop> desktop) {
        this.desktop = desktop;
    }

    Desktop getDesktop() {
        return desktop.get();
    }

    boolean isDebugging() {
        return debug;
    }

    @Override
    int execute(Terminal terminal) throws IOException {
        Optional<String> noWindow = getDesktop()
                .showWindow(window.createRequest(paths.isEmpty() ? List.of() : List.of(paths), createOpener()));
        if (noWindow.isEmpty()) {
            return Cli.SUCCESS;
        }
        String reason = WindowOptions.formatOpenFailure(noWindow.get());
        if (paths.isEmpty()) {
            throw new BadInputException(reason + " Name a trace to print its summaries, or see 'sightline --help'.");
        }
        Run run = openRun(paths, terminal);
        terminal.printNote(
                reason + " Printing the summaries instead, as 'sightline stats' does: its options apply there.");
        new OutputOptions()
                .writeTables(
                        terminal.withProgress(
                                progress -> DefaultReports.runDefaultReports(run, window.createScope(), progress)),
                        run.getFiles(),
                        terminal);
        return Cli.SUCCESS;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Sightline "
                        + Objects.requireNonNullElse(
                                Cli.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
