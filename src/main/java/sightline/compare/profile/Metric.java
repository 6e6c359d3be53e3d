package sightline.compare.profile;

/** The scalar metrics of a run. Those that grow with its length are per step if steps are compared. */
public enum Metric {
    ELAPSED,
    STARTUP,
    /** The elapsed time without the idle part of the warm-up. */
    STEADY_STATE,
    MEAN_STEP,
    MEDIAN_STEP,
    WARM_UP_STEPS,
    /** How much longer than the median the slowest step after the warm-up is. */
    SLOWEST_STEP_EXCESS,
    /** The sum over all ranks, without NCCL. */
    KERNEL_TIME,
    /** The sum over all ranks. */
    COPY_BYTES,
    /** The sum over all ranks within the elapsed time, without the warm-up. */
    MPI_TIME,
    /** The mean time of MPI, NCCL and copies behind kernels. */
    HIDDEN_COMMUNICATION,
    /** The mean GPU time of a step that is after the end of that step. */
    GPU_TIME_AFTER_STEP,
    /** How long submitted work waited for the mean GPU, where no other rank of the job can have had that GPU. */
    FOREIGN_QUEUE_TIME
}
