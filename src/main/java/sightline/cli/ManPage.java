package sightline.cli;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates the man page in roff. */
final class ManPage {
    private final StringBuilder page = new StringBuilder();

    private ManPage() {}

    static String generatePage(CommandSpec root) {
        List<CommandSpec> commands = Stream.concat(
                        Stream.of(root), root.subcommands().values().stream().map(CommandLine::getCommandSpec))
                .toList();
        ManPage page = new ManPage();
        page.appendRequest(".TH SIGHTLINE 1 \"\" \"" + root.version()[0] + "\" \"User Commands\"");
        page.appendRequest(".SH NAME");
        page.appendText("sightline - " + root.usageMessage().description()[0]);
        page.appendRequest(".SH SYNOPSIS");
        page.appendVerbatim(commands.stream().map(ManPage::formatSynopsis));
        for (CommandSpec command : commands) {
            page.appendRequest(".SH "
                    + (command.equals(root)
                            ? "DESCRIPTION"
                            : command.qualifiedName().toUpperCase(Locale.ROOT)));
            page.appendText(String.join(" ", command.usageMessage().description()));
            command.positionalParameters().forEach(parameter -> page.appendEntry(parameter.paramLabel(), parameter));
            command.options().stream()
                    .filter(option -> !option.hidden() && (command.equals(root) || !isOnEveryCommand(option)))
                    .forEach(option -> page.appendEntry(formatOptionNames(option), option));
            page.appendRequest(".PP");
            page.appendVerbatim(Arrays.stream(command.usageMessage().footer()));
        }
        return page.page.toString();
    }

    private static boolean isOnEveryCommand(OptionSpec option) {
        return option.inherited() || option.usageHelp() || option.versionHelp();
    }

    private static String formatSynopsis(CommandSpec command) {
        return command.qualifiedName() + " [OPTIONS]"
                + command.positionalParameters().stream()
                        .map(parameter -> {
                            String label = parameter.paramLabel() + (parameter.isMultiValue() ? "..." : "");
                            return parameter.required() ? " " + label : " [" + label + "]";
                        })
                        .collect(Collectors.joining());
    }

    private static String formatOptionNames(OptionSpec option) {
        return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
    }

    private void appendEntry(String term, ArgSpec argument) {
        appendRequest(".TP");
        appendRequest("\\fB" + escapeText(term) + "\\fR");
        appendText(String.join(" ", argument.description()));
    }

    private void appendVerbatim(Stream<String> lines) {
        appendRequest(".nf");
        lines.forEach(this::appendText);
        appendRequest(".fi");
    }

    private void appendText(String line) {
        appendRequest("\\&" + escapeText(line));
    }

    private void appendRequest(String line) {
        page.append(line).append('\n');
    }

    /** Escapes the characters that roff would replace with typographic ones, which break pasted commands. */
    private static String escapeText(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("~", "\\(ti");
    }
}
