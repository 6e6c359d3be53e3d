package sightline.importer.load;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.SourceTable;
import sightline.importer.sqlite.StringTable;

/** Maps the tables of one file to event kinds. All differences between formats and versions end in these adapters. */
public abstract class SchemaAdapter {
    private List<TableMapping> mappings = List.of();
    private final TimestampBounds bounds;

    protected SchemaAdapter(TimestampBounds bounds) {
        this.bounds = bounds;
    }

    /** Returns a mapping for each table of the format, including those that {@code table} reports as empty. */
    protected abstract Stream<TableMapping> mapTables(Function<String, SourceTable> table);

    public abstract StringTable openStringTable(Database database);

    /** Creates the mappings. A subclass calls it last in its constructor, while the connection is open. */
    protected final void describeTables(Function<String, SourceTable> tableProvider) {
        mappings = mapTables(tableProvider)
                .filter(mapping -> !mapping.getSource().isEmpty())
                .toList();
    }

    /** Returns the mappings of the tables that have rows. */
    public final List<TableMapping> getMappings() {
        return mappings;
    }

    public final TimestampBounds getTimestampBounds() {
        return bounds;
    }
}
