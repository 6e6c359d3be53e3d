package sightline.model;

/** A runtime or driver API call. {@code result} is its return code. */
public record CudaCall(String name, int result) implements EventDescriptor {
    @Override
    public EventKind getEventKind() {
        return EventKind.CUDA_CALLS;
    }

    /** Returns true if the call does nothing but wait for the GPU. */
    public boolean isSynchronization() {
        return name.contains("Synchronize");
    }

    /** Returns true if the call returns only after GPU work has completed: a synchronization or a synchronous copy. */
    public boolean isBlocking() {
        return isSynchronization() || (name.contains("Memcpy") && !name.contains("Async"));
    }

    @Override
    public EventCategory getCategory() {
        if (isSynchronization()) {
            return EventCategory.WAIT;
        }
        if (name.contains("Launch")) {
            return EventCategory.LAUNCH;
        }
        if (name.contains("HtoD") || name.contains("DtoH")) {
            return name.contains("HtoD") ? EventCategory.UPLOAD : EventCategory.DOWNLOAD;
        }
        return name.contains("Memcpy") || name.contains("Memset") || name.contains("Prefetch")
                ? EventCategory.DATA
                : EventCategory.RUNTIME;
    }
}
