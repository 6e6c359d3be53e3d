package sightline.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import sightline.app.Desktop;
import sightline.util.BadInputException;

/** Runs a command line, and converts any failure to a one-line message and an exit status. */
public final class Cli {
    public static final int SUCCESS = 0;
    public static final int CHECK_FAILED = 1;
    public static final int BAD_INPUT = 2;
    public static final int INTERNAL_ERROR = 70;
    public static final int INTERRUPTED = 130;

    private static final List<Class<? extends Subcommand>> SUBCOMMANDS = List.of(
            StatsCommand.class,
            DiffCommand.class,
            TrendCommand.class,
            BaselineCommand.class,
            ExplainCommand.class,
            InfoCommand.class,
            QueryCommand.class,
            ExportCommand.class,
            ProfileCommand.class,
            RenderCommand.class,
            CompareCommand.class,
            IndexCommand.class,
            CacheCommand.class);

    private Cli() {}

    /** Calls {@code desktop} only for a GUI command, so that the others do not load JavaFX. */
    public static int runCommandLine(String[] arguments, Terminal terminal, Supplier<Desktop> desktop) {
        SightlineCommand root = new SightlineCommand(desktop);

        try {
            // Building a command's model takes a tenth of a short run, so only the requested one is built.
            List<Class<? extends Subcommand>> invokedCommand = SUBCOMMANDS.stream()
                    .filter(type -> arguments.length > 0
                            && type.getAnnotation(Command.class).name().equals(arguments[0]))
                    .toList();
            CommandLine commandLine = createCommandModel(root, invokedCommand.isEmpty() ? SUBCOMMANDS : invokedCommand);
            commandLine.setOut(new PrintWriter(terminal.out()));
            CommandLine.ParseResult parsed = commandLine.parseArgs(arguments);
            Integer help = CommandLine.executeHelpRequest(parsed);
            List<CommandLine> commands = parsed.asCommandLineList();

            int status = help != null
                    ? help
                    : commands.getLast().<Subcommand>getCommand().executeAndClose(terminal);
            terminal.out().flush();
            return status;
        } catch (CommandLine.ParameterException usageError) {
            terminal.printError(String.valueOf(usageError.getMessage()).replaceFirst("\\.?$", ".") + " See '"
                    + usageError.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
            return BAD_INPUT;
        } catch (StandardOutput.ClosedPipeException _) {
            return SUCCESS;
        } catch (CancellationException _) {
            return INTERRUPTED;
        } catch (IOException | RuntimeException | Error failure) {
            terminal.printError(formatFailure(failure));
            if (root.isDebugging()) {
                failure.printStackTrace(terminal.err());
            }
            return failure instanceof BadInputException
                            || failure instanceof IOException
                            || failure instanceof OutOfMemoryError
                    ? BAD_INPUT
                    : INTERNAL_ERROR;
        }
    }

    private static String formatFailure(Throwable failure) {
        String message = BadInputException.formatMessage(failure);
        return switch (failure) {
            case IOException output -> "The output cannot be written: " + BadInputException.formatReason(output) + ".";
            case OutOfMemoryError _ -> message + " Raise the limit with -Xmx in SIGHTLINE_JAVA_OPTIONS.";
            default -> message;
        };
    }

    /** Returns the model from which the help, the completions and the man page are generated. */
    static CommandLine createCommandModel(SightlineCommand root) {
        return createCommandModel(root, SUBCOMMANDS);
    }

    private static CommandLine createCommandModel(
            SightlineCommand root, List<Class<? extends Subcommand>> subcommands) {
        CommandLine commandLine = new CommandLine(root);
        subcommands.forEach(commandLine::addSubcommand);
        Optional.ofNullable(commandLine.getSubcommands().get(ProfileCommand.NAME))
                .ifPresent(profile -> profile.setUnmatchedOptionsArePositionalParams(true)
                        .setPosixClusteredShortOptionsAllowed(false));
        return commandLine
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setUsageHelpLongOptionsMaxWidth(24);
    }
}
