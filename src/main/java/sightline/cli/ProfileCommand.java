package sightline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.analysis.scope.Scope;
import sightline.model.Run;
import sightline.recording.Recorder;
import sightline.recording.RecordingPlan;
import sightline.report.registry.DefaultReports;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Executables;
import sightline.util.Units;

@Command(
        name = ProfileCommand.NAME,
        description = {
            "Record a program with nsys, and print its summaries.",
            "Under mpirun or srun, each rank writes one report into the directory of the job."
        },
        footer = {
            "  sightline profile -- ./program input.nml",
            "  sightline profile -o tuned --duration=20 -- ./program",
            "  mpirun -n 4 sightline profile -o job -- ./program"
        })
final class ProfileCommand extends TraceCommand {
    static final String NAME = "profile";

    @CommandLine.Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "[NSYS_OPTION...] -- PROGRAM",
            description = "Further options of nsys profile, and the program with its arguments.")
    private List<String> words = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "NAME",
            description = "The report, or the directory of a job. Default: after the program.")
    private @Nullable Path name;

    @Option(names = "--dry-run", description = "Print the nsys command, and run nothing.")
    private boolean dryRun;

    @Override
    int execute(Terminal terminal) throws IOException {
        List<String> arguments = spec.root().commandLine().getParseResult().originalArgs();
        int programSize = arguments.contains("--") ? arguments.size() - arguments.indexOf("--") - 1 : 0;
        if (programSize == 0) {
            throw new BadInputException("Name the program after two dashes: sightline profile -- ./program");
        }
        Path nsys = getNsys().orElse(Path.of("nsys"));
        RecordingPlan plan = RecordingPlan.createPlan(
                nsys,
                Optional.ofNullable(name),
                words.subList(0, words.size() - programSize),
                words.subList(words.size() - programSize, words.size()),
                System.getenv());
        if (dryRun) {
            terminal.out().write(Executables.formatCommand(plan.command()) + "\n");
            return Cli.SUCCESS;
        }
        if (Executables.findExecutable(nsys).isEmpty()) {
            throw new BadInputException(
                    "Recording needs nsys, and " + nsys + " was not found: put it on the PATH, or give --nsys.");
        }
        try {
            Files.createDirectories(plan.report().toAbsolutePath().getParent());
        } catch (IOException failure) {
            throw BadInputException.createWriteError(plan.report(), failure);
        }
        String openCommand = "sightline " + Executables.quotePath(plan.getRunPath());
        plan.task().ifPresent(task -> {
            if (task.index() == 0) {
                terminal.printNote("Recording " + Units.formatCount(task.count(), "rank")
                        + ". When the job has ended, open it with: " + openCommand);
            }
            Recorder.replaceProcess(plan.command());
        });
        int status = Recorder.runCommand(plan.command());
        if (Files.exists(plan.report())) {
            printSummaries(plan.report(), openCommand, terminal);
        }
        return status;
    }

    /** A failure here does not hide the exit status of the program. */
    private void printSummaries(Path report, String openCommand, Terminal terminal) throws IOException {
        try {
            Run run = openRun(List.of(report), terminal);
            List<Table> tables =
                    terminal.withProgress(progress -> DefaultReports.runDefaultReports(run, Scope.ALL, progress));
            new OutputOptions().writeTables(tables, run.getFiles(), terminal);
            if (tables.isEmpty()) {
                DefaultReports.describeMissingData(run, tables).forEach(terminal::printNote);
            }
            terminal.printNote("Open the recording with: " + openCommand);
        } catch (BadInputException failure) {
            terminal.printError(BadInputException.formatMessage(failure));
        }
    }
}
