package sightline.model;

/** An allocation or a free. Pageable and pinned memory do not count toward a device's total. */
public record MemoryChange(int device, MemoryKind memory, boolean allocates) implements CounterDelta {
    @Override
    public EventKind getEventKind() {
        return EventKind.GPU_MEMORY;
    }

    @Override
    public String name() {
        return (allocates ? "Allocate " : "Free ") + memory.getTitle();
    }

    @Override
    public int getSign() {
        boolean isHostMemory = memory == MemoryKind.PAGEABLE || memory == MemoryKind.PINNED;
        return isHostMemory ? 0 : allocates ? 1 : -1;
    }
}
