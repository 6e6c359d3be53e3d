package sightline.table;

/** The unit of a column, which determines its display format. Machine-readable formats have the plain number. */
public enum Unit {
    TEXT,
    /** An identifier, such as a rank or a process id. It is never grouped or scaled. */
    ID,
    COUNT,
    NANOSECONDS,
    /** A point in time in ns, displayed with all its digits. */
    TIMESTAMP,
    BYTES,
    /** Millions of bytes, as in the reports of nsys. */
    MEGABYTES,
    MEGABYTES_PER_SECOND,
    PERCENT,
    RATIO,
    /** Any other number, displayed as in machine-readable formats. */
    NUMBER
}
