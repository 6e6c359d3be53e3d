package sightline.model;

/** The classes of activity that have their own hue. Stacked bars have this order, from the bottom. */
public enum EventCategory {
    KERNEL("Kernel"),
    LAUNCH("Compute or launch"),
    UPLOAD("Host to device"),
    DOWNLOAD("Device to host"),
    DATA("Other data movement"),
    WAIT("Wait for the GPU"),
    MPI("MPI"),
    RUNTIME("Other call"),
    NVTX("NVTX"),
    SYSTEM("System");

    private final String title;

    EventCategory(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }
}
