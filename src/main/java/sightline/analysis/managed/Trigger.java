package sightline.analysis.managed;

import sightline.analysis.correlation.Origin;

/**
 * What made managed memory migrate or fault.
 *
 * @param name the function, kernel or call, or a placeholder in parentheses
 */
public record Trigger(Kind kind, String name, Origin origin) {
    public enum Kind {
        HOST("host function"),
        KERNEL("kernel"),
        /** A copy or a memset of managed memory. */
        MEMORY_OPERATION("copy"),
        MPI("MPI call"),
        PREFETCH("prefetch"),
        EVICTION("eviction");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }

    Trigger(Kind kind, String name) {
        this(kind, name, Origin.UNKNOWN);
    }

    public boolean isIdentified() {
        return !name.startsWith("(");
    }
}
