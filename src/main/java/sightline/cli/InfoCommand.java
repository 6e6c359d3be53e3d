package sightline.cli;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.export.TextWriter;
import sightline.model.Run;
import sightline.report.info.RunInfoTables;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Parallel;

@Command(
        name = "info",
        description = "Show the run's metadata, hardware, event counts and missing data.",
        footer = {"  sightline info run.sqlite", "  sightline info ranks/ --check"})
final class InfoCommand extends TraceCommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = PATHS)
    private List<Path> paths = List.of();

    @Option(names = "--check", description = "Also verify the integrity of each file, and list its invalid records.")
    private boolean check;

    @Mixin
    private ArgumentOptions argumentOptions;

    @Mixin
    private OutputOptions output;

    @Override
    int execute(Terminal terminal) throws IOException {
        Run run = terminal.withProgress(progress -> createOpener().openRun(paths, progress));
        List<Table> tables = new ArrayList<>(RunInfoTables.buildTables(run, argumentOptions.showsArguments()));
        if (check) {
            Parallel.runTasks(run.recordings(), recording -> recording.source().checkIntegrity());
            tables.add(terminal.withProgress(progress -> RunInfoTables.buildAnomalyTable(run, progress)));
        }
        if (output.isForTerminal()) {
            for (Table table : output.selectRows(tables, false, terminal)) {
                printAsList(table, terminal);
            }
        } else {
            output.writeTables(output.selectRows(tables, false, terminal), run.getFiles(), terminal);
        }
        return Cli.SUCCESS;
    }

    /** Wraps the values instead of truncating them, since they are messages. */
    private static void printAsList(Table table, Terminal terminal) throws IOException {
        if (table.isEmpty() && table.formatNotes().isEmpty()) {
            return;
        }
        Writer out = terminal.out();
        out.write(table.title() + "\n");
        int keyWidth = table.rows().stream()
                .mapToInt(row -> row.getText(0).length())
                .max()
                .orElse(0);
        String indent = " ".repeat(keyWidth + 4);
        for (Row row : table.rows()) {
            String value = IntStream.range(1, table.columns().size())
                    .mapToObj(i -> table.columns().get(i).formatForDisplay(row.getCell(i)))
                    .collect(Collectors.joining(" "))
                    .strip();
            out.write("  " + row.getText(0)
                    + TextWriter.wrapText(value, indent, terminal.width())
                            .substring(2 + row.getText(0).length()));
        }
        for (String note : table.formatNotes()) {
            out.write(TextWriter.wrapText(note, "  ", terminal.width()));
        }
        out.write("\n");
    }
}
