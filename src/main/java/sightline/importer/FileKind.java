package sightline.importer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import sightline.util.BadInputException;
import sightline.util.FileStamp;

/** The type of a file, detected from its content, since users rename files and NVIDIA reuses extensions. */
enum FileKind {
    SQLITE,
    /** An {@code .nsys-rep} or {@code .qdrep}, which only nsys can read. */
    REPORT,
    /** A compressed file, an archive or a {@code .qdstrm}, which a command can turn into a trace. */
    PACKED,
    OTHER;

    private static final String SQLITE_MAGIC = "SQLite format 3\0";
    private static final String REPORT_MAGIC = "NVIDIA Tegra Profiler Report";
    private static final int HEADER_BYTES = 100;
    private static final Pattern TRACE_NAME = Pattern.compile("(?i).*\\.(sqlite3?|nsys-rep|qdrep|nvvp|nvprof)");

    static boolean hasTraceExtension(Path file) {
        return TRACE_NAME.matcher(String.valueOf(file.getFileName())).matches();
    }

    static FileKind detectKind(Path file) throws IOException {
        String header = new String(readHeader(file), StandardCharsets.ISO_8859_1);
        if (header.startsWith(SQLITE_MAGIC)) {
            return SQLITE;
        }
        if (PackedFormat.detectFormat(file).isPresent()) {
            return PACKED;
        }
        return header.startsWith(REPORT_MAGIC) ? REPORT : OTHER;
    }

    /** Returns the error message for a file of kind {@link #OTHER}. */
    static String describeInvalidHeader(FileStamp file) throws IOException {
        byte[] header = readHeader(file.path());
        if (header.length == 0) {
            return file.path() + " is empty.";
        }
        if (Arrays.equals(header, new byte[header.length])) {
            return file.path() + " starts with zeros, so it is corrupt or still being written.";
        }
        return new String(header, StandardCharsets.ISO_8859_1).stripLeading().startsWith("<")
                ? file.path()
                        + " is XML, such as a Visual Profiler session, not a trace: open the file that was recorded."
                : file.path() + " is neither a SQLite export nor a report of Nsight Systems.";
    }

    /** Checks the length in the SQLite header, and that no journal exists: reading without a lock is safe only then. */
    static void requireComplete(FileStamp file) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(Arrays.copyOf(readHeader(file.path()), HEADER_BYTES));
        long pageSize = header.getShort(16) == 1 ? 65_536 : Short.toUnsignedInt(header.getShort(16));
        long length = Math.max(HEADER_BYTES, pageSize * Integer.toUnsignedLong(header.getInt(28)));
        if (file.size() < length) {
            throw new BadInputException(file.path() + " is truncated or still being written: it has " + file.size()
                    + " of its " + length + " bytes.");
        }
        for (String suffix : List.of("-journal", "-wal")) {
            // SQLite puts the journal beside the target of a symbolic link.
            Path journal = Path.of(file.path().toRealPath() + suffix);
            if (Files.isRegularFile(journal) && Files.size(journal) > 0) {
                throw new BadInputException(file.path() + " is still being written, or its export was interrupted: "
                        + journal.getFileName() + " exists.");
            }
        }
    }

    private static byte[] readHeader(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(HEADER_BYTES);
        }
    }
}
