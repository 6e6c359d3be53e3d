package sightline.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sightline.analysis.scope.Scope;
import sightline.app.RunSources;
import sightline.compare.profile.RunSource;
import sightline.diagnostic.Diagnostic;
import sightline.importer.RunOpener;
import sightline.model.Run;
import sightline.util.Progress;

/** A command that opens traces. */
abstract class TraceCommand extends Subcommand {
    static final String PATHS =
            "The files or directories of one run: nsys reports, their SQLite exports, or nvprof files.";
    static final String RUNS = "One run for each argument: a file, a directory, a quoted glob or a baseline.";

    @Option(
            names = "--nsys",
            paramLabel = "FILE",
            order = LAST,
            description = "The nsys that records, and that exports reports. Default: the one on the PATH.")
    private @Nullable Path nsys;

    final Optional<Path> getNsys() {
        return Optional.ofNullable(nsys);
    }

    final RunOpener createOpener() {
        return new RunOpener(getNsys(), getCache());
    }

    /** Opens runs or baselines, and prints the diagnostics on how their files were combined. */
    final List<RunSource> openSources(
            Scope scope, BiFunction<RunSources, Progress, List<RunSource>> opener, Terminal terminal) {
        List<RunSource> sources =
                terminal.withProgress(progress -> opener.apply(new RunSources(createOpener(), scope), progress));
        sources.stream()
                .flatMap(source -> source.getRuns().stream())
                .flatMap(run -> Diagnostic.formatMessages(run.diagnostics()).stream())
                .forEach(terminal::printNote);
        return sources;
    }

    /** Returns the files that no output may overwrite. */
    static List<Path> listInputs(List<RunSource> sources, List<Path> arguments) {
        return Stream.concat(
                        sources.stream()
                                .flatMap(source -> source.getRuns().stream())
                                .flatMap(run -> run.getFiles().stream()),
                        arguments.stream())
                .toList();
    }

    /** Opens the run, and prints the diagnostics on how its files were combined. */
    final Run openRun(List<Path> paths, Terminal terminal) {
        Run run = terminal.withProgress(progress -> createOpener().openRun(paths, progress));
        Diagnostic.formatMessages(run.diagnostics()).forEach(terminal::printNote);
        return run;
    }
}
