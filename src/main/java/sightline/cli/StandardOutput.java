package sightline.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Reports write errors, unlike {@code System.out}, and distinguishes a closed pipe from them. */
final class StandardOutput extends OutputStream {
    private static final int FILE_TYPE = 0xF000;
    private static final Set<Integer> PIPE_OR_SOCKET = Set.of(0x1000, 0xC000);

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    /** The reader of the pipe has exited, as {@code head} does. */
    static final class ClosedPipeException extends IOException {}

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException failure) {
            throw isPipe() ? new ClosedPipeException() : failure;
        }
    }

    /** Checks the file type, since the exception's message is localized. */
    private static boolean isPipe() throws IOException {
        Path stdout = Path.of("/dev/stdout");
        return !Files.exists(stdout)
                || PIPE_OR_SOCKET.contains((Integer) Files.getAttribute(stdout, "unix:mode") & FILE_TYPE);
    }
}
