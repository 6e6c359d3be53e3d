package sightline.importer;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import sightline.importer.load.TraceFile;
import sightline.importer.load.TraceMetadata;
import sightline.importer.nsys.NsysMetadataReader;
import sightline.importer.nvprof.NvprofMetadataReader;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.util.FileStamp;

/** Opens a SQLite file with the importer of its format. */
final class TraceFiles {
    /** A report contains its session UUID as plain text, near its start and near its end. */
    private static final int UUID_SEARCH_BYTES = 1 << 18;

    private TraceFiles() {}

    /** Opens {@code database}, which is either {@code inputFile} or the export of that report. */
    static TraceFile openTrace(FileStamp inputFile, FileStamp database) {
        Supplier<Database> connect = () -> new Database(database.path(), inputFile.path());
        try (Database connection = connect.get()) {
            Schema schema = new Schema(connection);
            if (schema.hasTable("StringIds")) {
                return new NsysMetadataReader(connection, schema).readMetadata(inputFile, database, connect);
            }
            if (schema.hasTable("StringTable")) {
                return new NvprofMetadataReader(connection, schema).readMetadata(inputFile, database);
            }
            throw new NoTraceException(
                    inputFile.path() + " is a SQLite file, but not a trace from Nsight Systems or nvprof.");
        }
    }

    static boolean isExportOf(TraceMetadata export, FileStamp report) {
        try (RandomAccessFile input = new RandomAccessFile(report.path().toFile(), "r")) {
            int length = (int) Math.min(UUID_SEARCH_BYTES, input.length());
            byte[] headAndTail = new byte[2 * length];
            input.readFully(headAndTail, 0, length);
            input.seek(input.length() - length);
            input.readFully(headAndTail, length, length);
            return !export.sessionUuid().isEmpty()
                    && new String(headAndTail, StandardCharsets.ISO_8859_1).contains(export.sessionUuid());
        } catch (IOException failure) {
            throw InputFiles.createReadError(report.path(), failure);
        }
    }
}
