package sightline.compare;

import java.util.Locale;

/** The classification of a change. For a size, {@code FASTER} means smaller. */
public enum ChangeStatus {
    FASTER,
    SLOWER,
    SAME,
    ADDED,
    REMOVED,
    /** Only for a verdict: the runs differ in a way that makes their times meaningless to compare. */
    NOT_COMPARABLE;

    public String getKeyword() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
