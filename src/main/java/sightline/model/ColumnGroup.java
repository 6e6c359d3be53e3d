package sightline.model;

/** The groups of columns that an index is built for on demand. Each includes the previous one. */
public enum ColumnGroup {
    /** The times, tracks and names of events, which suffice for a summary of durations. */
    TIMES,
    /** Also the numeric columns, launch configurations, memory kinds and return codes. */
    DETAILS;

    public boolean includes(ColumnGroup other) {
        return compareTo(other) >= 0;
    }
}
