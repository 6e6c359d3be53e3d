package sightline.model;

/** Describes an event that has only a name, such as an OS runtime call. */
public record NamedEvent(EventKind kind, String name) implements EventDescriptor {
    @Override
    public EventKind getEventKind() {
        return kind;
    }
}
