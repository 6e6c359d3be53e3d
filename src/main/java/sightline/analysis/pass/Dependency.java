package sightline.analysis.pass;

/** A fact about the whole run that must be computed before a pass starts. */
public enum Dependency {
    ALIGNED_CLOCKS,
    MPI_MATCHING,
    GPU_ACTIVITY,
    GPU_METRICS,
    STEPS,
    CRITICAL_PATH,
    /** Up to the last CPU sample. Samples are slow to index, so the critical path alone does not need them. */
    SAMPLE_SPAN
}
