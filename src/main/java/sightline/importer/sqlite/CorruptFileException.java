package sightline.importer.sqlite;

import sightline.util.BadInputException;

/** The content of a file is inconsistent. */
public final class CorruptFileException extends BadInputException {
    CorruptFileException(String message, Throwable cause) {
        super(message, cause);
    }
}
