package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.compare.baseline.BaselineFile;
import sightline.compare.profile.RunSource;
import sightline.export.AtomicFileWriter;
import sightline.util.BadInputException;

@Command(
        name = "baseline",
        description = "Write a small file that stands for a run, or for the mean of its repeats, in diff and trend.",
        footer = {
            "  sightline baseline run1/ run2/ run3/ -o baseline.json",
            "  sightline baseline run.sqlite -o steps.json --steps"
        })
final class BaselineCommand extends TraceCommand {
    @Parameters(
            paramLabel = "RUN",
            arity = "1..*",
            description = "A run, or several repeats of it: each a file, a directory or a quoted glob.")
    private List<Path> paths = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE.json",
            required = true,
            description = "The file to write. - is standard output.")
    private Path file = Path.of("");

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        List<RunSource> sources = openSources(
                scopeOptions.createScope(),
                (opener, progress) -> List.of(opener.openRepeats(paths, progress)),
                terminal);
        String text = terminal.withProgress(progress -> BaselineFile.formatBaseline(sources.getFirst(), progress));
        if (file.toString().equals("-")) {
            terminal.out().write(text);
            return Cli.SUCCESS;
        }
        try {
            AtomicFileWriter.writeText(file, listInputs(sources, List.of()), out -> out.write(text));
        } catch (IOException failure) {
            throw BadInputException.createWriteError(file, failure);
        }
        return Cli.SUCCESS;
    }
}
