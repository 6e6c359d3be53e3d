package sightline.model;

import java.util.Set;

/** A traced API: one tab in the GUI, and one value of {@code nsys profile -t}. */
public enum Api {
    OPENACC("OpenACC", "openacc"),
    CUDA("CUDA", "cuda"),
    MPI("MPI", "mpi"),
    NVTX("NVTX", "nvtx"),
    OPENMP("OpenMP", "openmp"),
    OS("OS runtime", "osrt"),
    /** CPU sampling, which has its own nsys option. */
    CPU("CPU samples", "");

    private final String title;
    private final String traceOption;

    Api(String title, String traceOption) {
        this.title = title;
        this.traceOption = traceOption;
    }

    public String getTitle() {
        return title;
    }

    public String getTraceOption() {
        return traceOption;
    }

    /** Returns the kinds whose presence shows that this API was recorded. */
    public Set<EventKind> getEventKinds() {
        return switch (this) {
            case OPENACC -> Set.of(EventKind.OPENACC);
            case CUDA -> EventKind.withGpuWork(EventKind.CUDA_CALLS);
            case MPI -> Set.of(EventKind.MPI);
            case NVTX -> Set.of(EventKind.NVTX);
            case OPENMP -> Set.of(EventKind.OPENMP);
            case OS -> Set.of(EventKind.OS_CALLS);
            case CPU -> Set.of(EventKind.CPU_SAMPLES);
        };
    }
}
