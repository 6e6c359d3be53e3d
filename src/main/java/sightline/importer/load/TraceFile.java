package sightline.importer.load;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import sightline.importer.sqlite.Database;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.RecordingInfo;
import sightline.util.BadInputException;
import sightline.util.FileStamp;
import sightline.util.Progress;
import sightline.util.Units;

/** An opened SQLite file. It holds no connection, so that a run can have more files than a process may keep open. */
public record TraceFile(TraceMetadata metadata, SchemaAdapter adapter, FileStamp database) {
    /** Rows are indexed by {@code int}. A table of this size takes about 100 GB in an export. */
    private static final long MAX_ROWS_PER_TABLE = 2_000_000_000;

    /** Returns the number of rows of each event kind. */
    public static Map<EventKind, RecordingInfo.RecordCount> countRecords(SchemaAdapter adapter) {
        Map<EventKind, RecordingInfo.RecordCount> records = new EnumMap<>(EventKind.class);
        adapter.getMappings()
                .forEach(table -> records.merge(
                        table.getKind(),
                        table.getSource().count(),
                        (a, b) -> new RecordingInfo.RecordCount(a.rowCount() + b.rowCount(), a.exact() && b.exact())));
        return records;
    }

    /** Reads the events of {@code kinds}. Passes each table kind and its part to {@code consumer}, on any thread. */
    public void buildParts(
            Set<EventKind> kinds, ColumnGroup group, BiConsumer<EventKind, TablePart> consumer, Progress progress) {
        TableIndexer indexer = new TableIndexer(this::openDatabase, adapter, progress);
        // The mappings start with the largest kinds, which balances the threads.
        adapter.getMappings().stream()
                .filter(table -> kinds.contains(table.getKind()))
                .map(table -> table.selectColumnGroup(group))
                .collect(Collectors.groupingBy(
                        table -> table.getKind().getTableKind(), LinkedHashMap::new, Collectors.toList()))
                .forEach((tableKind, tables) -> {
                    requireReadable(tableKind, tables);
                    indexer.addPart(tableKind, tables, part -> {
                        requireUnchanged();
                        consumer.accept(tableKind, part);
                    });
                });
        try {
            indexer.runScans();
        } finally {
            // If the file was replaced, an error can stem from two different files.
            requireUnchanged();
        }
    }

    private void requireReadable(EventKind tableKind, List<TableMapping> tables) {
        if (tables.stream()
                        .mapToLong(table -> table.getSource().count().rowCount())
                        .sum()
                > MAX_ROWS_PER_TABLE) {
            throw new BadInputException(getInputPath() + " has more than " + Units.formatCount(MAX_ROWS_PER_TABLE) + " "
                    + tableKind.getPluralName() + ": export a part of it with nsys export --times.");
        }
        tables.forEach(table -> table.findMissingTimeColumn().ifPresent(column -> {
            throw new BadInputException(getInputPath() + " cannot be read: its table "
                    + table.getSource().name() + " has no column " + column + ".");
        }));
    }

    public void checkIntegrity() {
        try (Database connection = openDatabase()) {
            connection.checkFileIntegrity();
        }
    }

    private Database openDatabase() {
        return new Database(database.path(), getInputPath());
    }

    private Path getInputPath() {
        return metadata.info().file().path();
    }

    public void requireUnchanged() {
        if (!database.isCurrent()) {
            throw new BadInputException(
                    getInputPath() + " changed while it was being read: wait until it is written, and open it again.");
        }
    }
}
