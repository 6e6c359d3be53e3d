package sightline.compare.profile;

import java.util.List;

/** The lists of costs of a run. The first five are means per process, in which host time counts once. */
public enum CostKind {
    KERNEL("kernel"),
    /** Its secondary metric is the size. */
    COPY("copy"),
    DIRECTIVE("directive"),
    CUDA_CALL("CUDA call"),
    MPI_CALL("MPI call"),
    CRITICAL_PATH("critical path"),
    /** The longest idle gaps, by the kernel after and the kernel before them. */
    IDLE_GAP("idle gap");

    public static final List<CostKind> ON_HOST = List.of(DIRECTIVE, CUDA_CALL, MPI_CALL);
    public static final List<CostKind> PER_PROCESS = List.of(KERNEL, COPY, DIRECTIVE, CUDA_CALL, MPI_CALL);

    private final String title;

    CostKind(String title) {
        this.title = title;
    }

    String getTitle() {
        return title;
    }
}
