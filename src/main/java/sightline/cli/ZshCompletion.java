package sightline.cli;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates a native zsh completion with descriptions. picocli's script needs bashcompinit. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String generateScript(CommandSpec root) {
        StringBuilder commands = new StringBuilder();
        StringBuilder cases = new StringBuilder();
        root.subcommands().forEach((name, command) -> {
            CommandSpec spec = command.getCommandSpec();
            commands.append("  " + quoteText(name + ":" + spec.usageMessage().description()[0]) + "\n");
            cases.append("  1:" + name + ")\n    shift words; (( CURRENT-- ))\n" + formatArguments(spec));
        });
        return """
                #compdef sightline
                local -a subcommands=(
                %s)
                (( CURRENT == 2 )) && _describe command subcommands
                case $(( CURRENT > 2 )):$words[2] in
                %s  *)
                %sesac
                """.formatted(commands, cases, formatArguments(root));
    }

    private static String formatArguments(CommandSpec command) {
        return command.options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Arrays.stream(option.names()).map(name -> quoteText(formatOptionSpec(name, option))))
                .collect(Collectors.joining(
                        " \\\n      ", "    _arguments \\\n      ", " \\\n      '*:trace:_files' ;;\n"));
    }

    private static String formatOptionSpec(String name, OptionSpec option) {
        String description = String.join(" ", option.description()).replaceAll("[\\[\\]:]", "\\\\$0");
        String value = option.arity().max() == 0 ? "" : ":" + option.paramLabel() + ":" + formatValues(option);
        return (option.isMultiValue() ? "*" : "") + name + "[" + description + "]" + value;
    }

    private static String formatValues(OptionSpec option) {
        if (option.completionCandidates() != null) {
            String text = String.join(" ", option.completionCandidates());
            return option.isMultiValue() ? "_values -s , name " + text : "(" + text + ")";
        }
        if (option.type().equals(Path.class)) {
            return option.paramLabel().equals("DIR") ? "_files -/" : "_files";
        }
        return " ";
    }

    private static String quoteText(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
