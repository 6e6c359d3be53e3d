package sightline.cli;

import picocli.CommandLine.Option;

/** The option of the commands that can print a recorded command line. */
final class ArgumentOptions {
    @Option(
            names = "--show-arguments",
            description = "Show the arguments of the recorded program. They can hold secrets.")
    private boolean showArguments;

    boolean showsArguments() {
        return showArguments;
    }
}
