package sightline.model;

import java.util.List;
import sightline.diagnostic.Diagnostic;

/**
 * The parts of a file that the importer does not read or does not recognize.
 *
 * @param fileDiagnostics apply to all events of the file
 * @param gaps the unread tables and missing columns that affect an event kind
 * @param otherUnreadTables the tables with timestamps and rows that belong to no event kind
 */
public record SchemaCoverage(List<Diagnostic> fileDiagnostics, List<Gap> gaps, List<String> otherUnreadTables) {
    /** A reason why events of one kind, or some of their values, are missing. */
    public record Gap(EventKind kind, Diagnostic diagnostic) {}
}
