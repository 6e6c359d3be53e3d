package sightline.export;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import sightline.table.Table;

/** The output formats of tables. */
public enum OutputFormat {
    /** Aligned text for a terminal. */
    TABLE("txt"),
    CSV("csv"),
    TSV("tsv"),
    JSON("json"),
    MD("md"),
    HTML("html");

    private final String extension;

    OutputFormat(String extension) {
        this.extension = extension;
    }

    public String getExtension() {
        return extension;
    }

    /** Returns false if the format cannot hold diagnostics, so that the caller must print them. */
    public boolean supportsNotes() {
        return this == TABLE || this == MD || this == HTML;
    }

    public void writeTables(List<Table> tables, Writer out) throws IOException {
        writeTables(tables, OutputLimits.NONE, out);
    }

    public void writeTables(List<Table> tables, OutputLimits limits, Writer out) throws IOException {
        switch (this) {
            case TABLE -> TextWriter.writeTables(tables, limits, out);
            case CSV -> CsvWriter.writeTables(tables, limits, out);
            case TSV -> TsvWriter.writeTables(tables, limits, out);
            case JSON -> JsonWriter.writeJson(tables, limits, out);
            case HTML -> HtmlPage.fromTables(tables).writePage(limits, out);
            case MD -> MarkdownWriter.writeTables(tables, limits, out);
        }
    }

    public void saveFile(List<Table> tables, OutputLimits limits, Path file, Collection<Path> inputs)
            throws IOException {
        AtomicFileWriter.writeText(file, inputs, out -> writeTables(tables, limits, out));
    }

    /** Writes each table to a file of its name in {@code directory}. */
    public void saveToDirectory(List<Table> tables, OutputLimits limits, Path directory, Collection<Path> inputs)
            throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        for (Table table : tables) {
            saveFile(List.of(table), limits, directory.resolve(table.name() + "." + extension), inputs);
        }
    }
}
