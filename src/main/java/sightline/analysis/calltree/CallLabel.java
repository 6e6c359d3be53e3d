package sightline.analysis.calltree;

import org.jspecify.annotations.Nullable;
import sightline.model.CallStack;
import sightline.model.EventCategory;
import sightline.model.EventDescriptor;
import sightline.model.NvtxRange;
import sightline.model.OpenAccSite;
import sightline.model.SourceLocation;

/**
 * What a node of a {@link CallTree} stands for. Siblings differ in their labels.
 *
 * @param module the binary of a sampled function, and otherwise the empty string
 */
public record CallLabel(
        Kind kind, String name, String module, @Nullable SourceLocation location) {
    public enum Kind {
        RANGE("range", EventCategory.NVTX),
        ROUTINE("routine", EventCategory.RUNTIME),
        DIRECTIVE("directive", EventCategory.LAUNCH),
        MPI_CALL("MPI call", EventCategory.MPI),
        KERNEL("kernel", EventCategory.KERNEL),
        COPY("copy", EventCategory.DATA),
        FUNCTION("function", EventCategory.NVTX),
        LIBRARY("library", EventCategory.SYSTEM),
        /** Stands in for a caller that is unknown. */
        PLACEHOLDER("other", EventCategory.SYSTEM);

        private final String title;
        private final EventCategory category;

        Kind(String title, EventCategory category) {
            this.title = title;
            this.category = category;
        }

        public String getTitle() {
            return title;
        }

        public EventCategory getCategory() {
            return category;
        }
    }

    public CallLabel(Kind kind, String name) {
        this(kind, name, "", null);
    }

    /** Returns true if events with {@code descriptor} can have a node with this label, at any path. */
    public boolean isLabelOf(EventDescriptor descriptor) {
        return switch (descriptor) {
            case NvtxRange range ->
                kind == Kind.RANGE
                        && (name.equals(range.getShortName())
                                || name.equals(range.foldCounters().getShortName()));
            case OpenAccSite site ->
                kind == Kind.ROUTINE
                        ? name.equals(site.function())
                        : kind == Kind.DIRECTIVE && name.equals(getDirectiveName(site));
            case CallStack stack ->
                stack.frames().stream()
                        .anyMatch(frame -> module.equals(frame.module())
                                && name.equals(
                                        StackFilter.foldUnresolvedFrame(frame).function()));
            default -> name.equals(descriptor.name());
        };
    }

    static String getDirectiveName(OpenAccSite site) {
        return site.hasSourceLocation() ? site.formatLocation() : site.kind().getNvprofName();
    }
}
