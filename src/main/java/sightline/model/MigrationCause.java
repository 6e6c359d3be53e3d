package sightline.model;

/** Why managed memory migrated. The ordinals are the values in a trace. */
public enum MigrationCause {
    UNKNOWN,
    /** A call such as {@code cudaMemPrefetchAsync}. */
    USER_PREFETCH,
    PAGE_FAULT,
    /** The driver moved the neighbors of a page that faulted. */
    SPECULATIVE,
    /** The GPU's memory was full. */
    EVICTION,
    ACCESS_COUNTERS
}
