package sightline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Generates the man page and the shell completions in a {@code share} directory. */
public final class ShellFiles {
    private ShellFiles() {}

    public static void main(String[] arguments) throws IOException {
        CommandLine model = Cli.createCommandModel(new SightlineCommand(() -> _ -> Optional.empty()));
        Path directory = Path.of(arguments[0]);
        writeFile(directory.resolve("bash-completion/completions/sightline"), AutoComplete.bash("sightline", model));
        writeFile(
                directory.resolve("zsh/site-functions/_sightline"),
                ZshCompletion.generateScript(model.getCommandSpec()));
        writeFile(directory.resolve("man/man1/sightline.1"), ManPage.generatePage(model.getCommandSpec()));
    }

    private static void writeFile(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
