package sightline.importer.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.sqlite.Schema;
import sightline.model.EventKind;
import sightline.model.SchemaCoverage;

/** Compares a file's tables and columns with those that its {@link SchemaAdapter} reads. */
public final class SchemaCoverageScanner {
    /** Tables with a timestamp that are read as metadata. */
    private static final Set<String> METADATA_TABLES = Set.of("DIAGNOSTIC_EVENT", "MPI_COMMUNICATORS");

    /** An unread table whose name contains the key probably holds events of that kind. The first match counts. */
    private static final List<Map.Entry<String, EventKind>> KINDS_BY_KEYWORD = List.of(
            Map.entry("OPENACC", EventKind.OPENACC),
            Map.entry("OPENMP", EventKind.OPENMP),
            Map.entry("NVTX", EventKind.NVTX),
            Map.entry("MARKER", EventKind.NVTX),
            Map.entry("MPI_", EventKind.MPI),
            Map.entry("OSRT", EventKind.OS_CALLS),
            Map.entry("RUNTIME", EventKind.CUDA_CALLS),
            Map.entry("KERNEL", EventKind.KERNELS),
            Map.entry("MEMCPY", EventKind.COPIES),
            Map.entry("MEMSET", EventKind.MEMSETS),
            Map.entry("GRAPH_TRACE", EventKind.GRAPHS),
            Map.entry("COMPOSITE", EventKind.CPU_SAMPLES));

    private SchemaCoverageScanner() {}

    public static SchemaCoverage scanSchema(Schema schema, SchemaAdapter adapter, List<Diagnostic> fileDiagnostics) {
        List<SchemaCoverage.Gap> gaps = new ArrayList<>();
        Set<String> readTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        readTables.addAll(METADATA_TABLES);
        adapter.getMappings().forEach(table -> {
            readTables.add(table.getSource().name());
            table.getMissingColumns()
                    .forEach(column -> gaps.add(new SchemaCoverage.Gap(
                            table.getKind(),
                            DiagnosticCode.COLUMN_MISSING.create(
                                    table.getSource().name(), column))));
        });
        List<String> otherTables = new ArrayList<>();
        for (String table : schema.findEventTables(name -> !readTables.contains(name))) {
            KINDS_BY_KEYWORD.stream()
                    .filter(keyword -> table.contains(keyword.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .ifPresentOrElse(
                            kind -> gaps.add(new SchemaCoverage.Gap(
                                    kind, DiagnosticCode.TABLE_NOT_READ.create(table, kind.getPluralName()))),
                            () -> otherTables.add(table));
        }
        return new SchemaCoverage(fileDiagnostics, gaps, otherTables);
    }
}
