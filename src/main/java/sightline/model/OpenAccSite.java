package sightline.model;

import java.util.Optional;

/**
 * Describes the OpenACC events of one kind at one source line. Unknown strings are empty, and an unknown line is 0.
 *
 * @param file the base name
 * @param detail the kernel or variable
 */
public record OpenAccSite(OpenAccKind kind, String file, int line, String function, String detail)
        implements EventDescriptor {

    /** Returns the name that nvprof uses: {@code acc_enqueue_upload@solve.c:39 (error)}. */
    @Override
    public String name() {
        return kind.getNvprofName() + formatLocationSuffix() + (detail.isEmpty() ? "" : " (" + detail + ")");
    }

    /** Returns the name that nsys uses: {@code Enqueue Upload@solve.c:39}. */
    public String getNsysName() {
        return kind.getTitle() + formatLocationSuffix();
    }

    /** Returns text such as {@code solve.c:39}, without the parts that are unknown. */
    public String formatLocation() {
        return file.isEmpty() || line == 0 ? file : file + ":" + line;
    }

    private String formatLocationSuffix() {
        return file.isEmpty() ? "" : "@" + formatLocation();
    }

    /** Returns true if both the file and the line are known. */
    public boolean hasSourceLocation() {
        return line > 0 && !file.isEmpty();
    }

    public Optional<SourceLocation> findSourceLocation() {
        return hasSourceLocation() ? Optional.of(new SourceLocation(file, line)) : Optional.empty();
    }

    @Override
    public EventKind getEventKind() {
        return EventKind.OPENACC;
    }

    @Override
    public EventCategory getCategory() {
        return switch (kind) {
            case COMPUTE_CONSTRUCT, ENQUEUE_LAUNCH -> EventCategory.LAUNCH;
            case ENQUEUE_UPLOAD -> EventCategory.UPLOAD;
            case ENQUEUE_DOWNLOAD -> EventCategory.DOWNLOAD;
            case UPDATE, ENTER_DATA, EXIT_DATA -> EventCategory.DATA;
            case WAIT, IMPLICIT_WAIT -> EventCategory.WAIT;
            case UNKNOWN, DEVICE_INIT, DEVICE_SHUTDOWN, RUNTIME_SHUTDOWN, CREATE, DELETE, ALLOC, FREE ->
                EventCategory.RUNTIME;
        };
    }
}
