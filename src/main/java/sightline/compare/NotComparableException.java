package sightline.compare;

import sightline.util.BadInputException;

/** The runs are valid, but a difference between their times would be meaningless. */
public final class NotComparableException extends BadInputException {
    NotComparableException(String reason) {
        super("The runs are not comparable: " + reason + ".");
    }
}
