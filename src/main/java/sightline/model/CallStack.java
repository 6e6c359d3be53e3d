package sightline.model;

import java.util.List;

/** Describes a CPU sample. {@code frames} has the innermost frame first, and is not empty. */
public record CallStack(List<Frame> frames) implements EventDescriptor {
    /** A function and the base name of its binary. Without a symbol, {@code function} is an address. */
    public record Frame(String function, String module) {
        public boolean hasSymbol() {
            return !function.startsWith("0x");
        }
    }

    @Override
    public EventKind getEventKind() {
        return EventKind.CPU_SAMPLES;
    }

    @Override
    public String name() {
        return frames.getFirst().function();
    }
}
