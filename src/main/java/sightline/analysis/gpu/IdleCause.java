package sightline.analysis.gpu;

/** The reason for an idle interval of a GPU. */
public enum IdleCause {
    MPI("MPI"),
    OPENACC("OpenACC"),
    CUDA("CUDA"),
    HOST("host code"),
    /** The next work was already submitted: launch latency, or another process is using the GPU. */
    QUEUED("queued"),
    /** The next work has no CUDA call, as with Unified Memory migrations. */
    NO_CALL("no call");

    private final String title;

    IdleCause(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }
}
