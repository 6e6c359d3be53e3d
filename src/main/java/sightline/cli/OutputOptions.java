package sightline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.export.AtomicFileWriter;
import sightline.export.HtmlPage;
import sightline.export.OutputFormat;
import sightline.export.OutputLimits;
import sightline.table.ColumnFilter;
import sightline.table.RowFilter;
import sightline.table.RowSelection;
import sightline.table.SortOrder;
import sightline.table.Table;
import sightline.table.TimeUnitConversion;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** The options for the format and the destination of tables. */
final class OutputOptions {
    private static final int DEFAULT_TERMINAL_ROWS = 20;
    private static final int DEFAULT_PAGE_ROWS = 100;

    @Option(
            names = {"-f", "--format"},
            paramLabel = "FORMAT",
            completionCandidates = FormatNames.class,
            converter = FormatNames.class,
            description = "table, csv, tsv, json, md or html. Default: table, or csv with -o.")
    private @Nullable OutputFormat format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description =
                    "Write each table to a file of its name in this directory, or a page to this .html file. - is standard output.")
    private @Nullable Path outputDirectory;

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "The first N rows of each table; 0 is all. Default: 20 in a table, 100 in html, else all.")
    private @Nullable Integer top;

    @Option(
            names = "--where",
            paramLabel = "FILTER",
            description = "Only the rows that pass, such as 'duration>1ms', stream=14 or 'name~halo'. Can be repeated.")
    private List<String> filters = List.of();

    @Option(
            names = "--sort",
            paramLabel = "COLUMN",
            description = "Sort by this column: metrics from the largest, unless :asc or :desc follows.")
    private @Nullable String sortColumn;

    @Option(
            names = "--timeunit",
            paramLabel = "UNIT",
            description = "Print times as plain numbers in ns, us, ms or sec.")
    private String timeUnit = "ns";

    /** The names of {@code -f}, in lowercase. {@code column} is the name that nsys has for {@code table}. */
    static final class FormatNames implements Iterable<String>, CommandLine.ITypeConverter<OutputFormat> {
        @Override
        public OutputFormat convert(String name) {
            return Arrays.stream(OutputFormat.values())
                    .filter(format -> format.name().equalsIgnoreCase(name.equals("column") ? "table" : name))
                    .findFirst()
                    .orElseThrow(() -> new CommandLine.TypeConversionException(
                            "expected one of " + String.join(", ", this) + " but was '" + name + "'"));
        }

        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(OutputFormat.values())
                    .map(item -> item.name().toLowerCase(Locale.ROOT))
                    .iterator();
        }
    }

    OutputFormat getFormat() {
        return format != null
                ? format
                : namesPage() ? OutputFormat.HTML : hasOutputDirectory() ? OutputFormat.CSV : OutputFormat.TABLE;
    }

    private boolean namesPage() {
        return outputDirectory != null
                && outputDirectory.toString().matches("(?is).*\\.html?")
                && !Files.isDirectory(outputDirectory);
    }

    boolean isForPage() {
        return getFormat() == OutputFormat.HTML;
    }

    /** Writes the page to standard output, to the file of {@code -o}, or as {@code name} into its directory. */
    void writePage(HtmlPage page, String name, Collection<Path> inputs, Terminal terminal) throws IOException {
        OutputLimits limits = getLimits(terminal);
        if (outputDirectory == null || !hasOutputDirectory()) {
            page.writePage(limits, terminal.out());
            terminal.out().flush();
            return;
        }
        Path file = namesPage() ? outputDirectory : outputDirectory.resolve(name + ".html");
        try {
            if (!namesPage() && !Files.isDirectory(outputDirectory)) {
                Files.createDirectories(outputDirectory);
            }
            AtomicFileWriter.writeText(file, inputs, out -> page.writePage(limits, out));
        } catch (IOException failure) {
            throw BadInputException.createWriteError(file, failure);
        }
    }

    /** Returns true if the output is a text table on standard output. */
    boolean isForTerminal() {
        return getFormat() == OutputFormat.TABLE && !hasOutputDirectory();
    }

    boolean hasOutputDirectory() {
        return outputDirectory != null && !outputDirectory.toString().equals("-");
    }

    /**
     * Applies {@code --where}, {@code --sort} and {@code --timeunit}.
     *
     * @param areExplicit false if the user did not name the tables. Those that lack a column are then omitted, unless all do
     */
    List<Table> selectRows(List<Table> tables, boolean areExplicit, Terminal terminal) {
        RowSelection selection = new RowSelection(
                filters.stream().<RowFilter>map(ColumnFilter::parseFilter).toList(),
                Optional.ofNullable(sortColumn).map(SortOrder::parseOrder));
        TimeUnitConversion conversion = TimeUnitConversion.parseUnit(timeUnit);
        Map<Boolean, List<Table>> byApplicability =
                tables.stream().collect(Collectors.partitioningBy(selection::appliesTo));
        List<Table> applicable = byApplicability.getOrDefault(true, List.of());
        List<Table> selected = areExplicit || applicable.isEmpty() ? tables : applicable;
        if (selected.size() < tables.size()) {
            terminal.printNote("Omitted, since they lack a column of --where or --sort: "
                    + byApplicability.getOrDefault(false, List.of()).stream()
                            .map(Table::name)
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        return selected.stream()
                .map(table -> {
                    Table matches = selection.selectRows(table, new Progress());
                    return matches.withDiagnosticIf(
                            matches.isEmpty() && !table.isEmpty(), DiagnosticCode.NO_ROWS_MATCH.create());
                })
                .map(conversion::convertTable)
                .toList();
    }

    OutputLimits getLimits(Terminal terminal) {
        int rows = top != null
                ? top
                : switch (getFormat()) {
                    case TABLE -> DEFAULT_TERMINAL_ROWS;
                    case HTML -> DEFAULT_PAGE_ROWS;
                    case CSV, TSV, JSON, MD -> 0;
                };
        if (rows < 0) {
            throw new BadInputException("--top must be 0 or more, not " + rows + ".");
        }
        return new OutputLimits(rows == 0 ? OutputLimits.NONE.maxRows() : rows, terminal.width());
    }

    /**
     * Writes the tables, never over one of {@code inputs}. Notes go to standard error if the format does not support
     * them.
     */
    void writeTables(List<Table> tables, Collection<Path> inputs, Terminal terminal) throws IOException {
        if (isForPage()) {
            writePage(HtmlPage.fromTables(tables), "tables", inputs, terminal);
        } else if (outputDirectory == null || !hasOutputDirectory()) {
            getFormat().writeTables(tables, getLimits(terminal), terminal.out());
            terminal.out().flush();
        } else {
            try {
                getFormat().saveToDirectory(tables, getLimits(terminal), outputDirectory, inputs);
            } catch (IOException failure) {
                throw new BadInputException(
                        "Cannot write into " + outputDirectory + ": " + BadInputException.formatReason(failure) + ".",
                        failure);
            }
        }
        if (!getFormat().supportsNotes()) {
            Map<Diagnostic, List<String>> tableNames = new LinkedHashMap<>();
            tables.forEach(table -> table.diagnostics()
                    .forEach(diagnostic -> tableNames
                            .computeIfAbsent(diagnostic, _ -> new ArrayList<>())
                            .add(table.name())));
            tableNames.forEach((diagnostic, names) ->
                    terminal.printNote(String.join(", ", names) + ": " + diagnostic.formatMessage()));
        }
    }
}
