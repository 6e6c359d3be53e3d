package sightline.analysis.path;

import org.jspecify.annotations.Nullable;
import sightline.model.SourceLocation;

/**
 * What the critical path is in.
 *
 * @param directive the outermost directive that it is, or that launched it
 */
public record PathActivity(Kind kind, String name, @Nullable SourceLocation directive) {
    static final PathActivity UNKNOWN = new PathActivity(Kind.UNKNOWN, "(outside the traced events)", null);

    public enum Kind {
        KERNEL("kernel"),
        COPY("copy"),
        NCCL("NCCL"),
        /** GPU work is ready, and has not started. */
        QUEUED("queued"),
        DIRECTIVE("directive"),
        CUDA_CALL("CUDA call"),
        MPI_CALL("MPI call"),
        HOST_CODE("host code"),
        UNKNOWN("unknown");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }
}
