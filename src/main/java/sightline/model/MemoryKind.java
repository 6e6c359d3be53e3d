package sightline.model;

/** The kind of memory of a copy's source or target. The ordinals are the values in an nsys export. */
public enum MemoryKind {
    PAGEABLE("Pageable"),
    PINNED("Pinned"),
    DEVICE("Device"),
    ARRAY("Array"),
    MANAGED("Managed"),
    DEVICE_STATIC("Device Static"),
    MANAGED_STATIC("Managed Static"),
    UNKNOWN("Unknown");

    private final String title;

    MemoryKind(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }
}
