package sightline.model;

/**
 * Describes a group of Unified Memory page faults at one address.
 *
 * @param function the host function that caused a fault on the CPU, or empty
 * @param line in {@code file}, or negative if the export has no value
 */
public record PageFault(boolean onGpu, String function, String file, int line) implements EventDescriptor {
    public PageFault(boolean onGpu) {
        this(onGpu, "", "", -1);
    }

    @Override
    public String name() {
        return onGpu ? "GPU page fault" : "CPU page fault";
    }

    @Override
    public EventKind getEventKind() {
        return EventKind.PAGE_FAULTS;
    }
}
