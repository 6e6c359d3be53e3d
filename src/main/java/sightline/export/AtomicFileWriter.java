package sightline.export;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Collection;

/** Writes a file atomically, and never over an input file. */
public final class AtomicFileWriter {
    private AtomicFileWriter() {}

    public interface ContentWriter<T> {
        void writeTo(T out) throws IOException;
    }

    /** Writes UTF-8. */
    public static void writeText(Path file, Collection<Path> inputs, ContentWriter<Writer> content) throws IOException {
        writeBytes(file, inputs, bytes -> {
            Writer text = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
            content.writeTo(text);
            text.flush();
        });
    }

    public static void writeBytes(Path file, Collection<Path> inputs, ContentWriter<OutputStream> content)
            throws IOException {
        boolean exists = Files.exists(file);
        for (Path input : inputs) {
            if (exists && Files.exists(input) && Files.isSameFile(file, input)) {
                throw new FileSystemException(
                        file.toString(), null, "it is a trace that was read, and traces are never changed");
            }
        }
        if (exists && !Files.isRegularFile(file)) {
            // A device or a pipe cannot be replaced, and has no previous content.
            writeStream(file, content);
            return;
        }
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        if (exists && !Files.isWritable(target)) {
            throw new AccessDeniedException(file.toString());
        }
        Path temporaryFile =
                target.resolveSibling(".sightline-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
        // For SIGINT and SIGTERM, which skip the finally block.
        temporaryFile.toFile().deleteOnExit();
        try {
            writeStream(temporaryFile, content);
            if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(temporaryFile, Files.getPosixFilePermissions(target));
            }
            Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporaryFile);
        }
    }

    private static void writeStream(Path file, ContentWriter<OutputStream> content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            content.writeTo(out);
        }
    }
}
