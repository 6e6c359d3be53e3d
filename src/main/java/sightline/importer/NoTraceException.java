package sightline.importer;

import sightline.util.BadInputException;

/** The file is valid, but no trace. In a directory it is skipped, unless it has the extension of a trace. */
final class NoTraceException extends BadInputException {
    NoTraceException(String message) {
        super(message);
    }
}
