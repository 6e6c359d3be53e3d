package sightline.util;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** An error in the user's input. The message is one line that names the file and the cause. */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }

    public static BadInputException createWriteError(Path file, IOException failure) {
        return new BadInputException("Cannot write " + file + ": " + formatReason(failure) + ".", failure);
    }

    /** Returns the message for the user for any {@code failure}. */
    public static String formatMessage(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            return "The " + Runtime.getRuntime().maxMemory() / 1_000_000 + " MB of memory that are available ran out.";
        }
        return failure instanceof BadInputException
                ? String.valueOf(failure.getMessage())
                : "Internal error (" + failure + "): --debug prints the stack trace.";
    }

    /** Returns the cause without the path. For the most common failures, Java's own message is only the path. */
    public static String formatReason(IOException failure) {
        if (failure instanceof FileSystemException onFile) {
            String unnamed = onFile instanceof AccessDeniedException
                    ? "permission denied"
                    : onFile instanceof NoSuchFileException
                            ? "no such file or directory"
                            : "a file with that name exists";
            return Objects.requireNonNullElse(onFile.getReason(), unnamed);
        }
        return String.valueOf(failure.getMessage());
    }
}
