package sightline.table;

/** The function of a column, which lets diffs, by-rank views and bars work on any table. */
public enum Role {
    /** Names the row. A table has exactly one. */
    NAME,
    /** Distinguishes rows with the same name. */
    QUALIFIER,
    /** The primary metric, which is additive over the rows. A table has at most one. */
    TOTAL,
    /** The total as a percentage of the sum of all totals. */
    SHARE,
    /** The number of events in the total. */
    COUNT,
    /** The mean of those events' values. */
    MEAN,
    /** The difference between the totals of two runs. */
    CHANGE,
    /** The standard deviation of those events' values. */
    STDDEV,
    /** A size that is additive over the rows. */
    BYTES,
    /** A metric that is never dropped to fit a terminal. */
    KEY_METRIC,
    /** A key metric of a tree that includes the descendants of a node, and so can be the width in a flame graph. */
    INCLUSIVE,
    /** Any other metric. */
    METRIC,
    /** Dropped first to fit a terminal. */
    DETAIL
}
