package sightline.model;

/** Describes an event that changes a per-device running total by its {@link EventColumn#BYTES}. */
public sealed interface CounterDelta extends EventDescriptor permits MemoryChange {
    int device();

    /** Returns 1 for an increment, -1 for a decrement, and 0 for an event that does not count. */
    int getSign();
}
