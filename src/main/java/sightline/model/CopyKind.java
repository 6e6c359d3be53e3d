package sightline.model;

/** The direction of a copy. The ordinals are the values in a trace. */
public enum CopyKind {
    UNKNOWN("Unknown"),
    HOST_TO_DEVICE("Host-to-Device"),
    DEVICE_TO_HOST("Device-to-Host"),
    HOST_TO_ARRAY("Host-to-Array"),
    ARRAY_TO_HOST("Array-to-Host"),
    ARRAY_TO_ARRAY("Array-to-Array"),
    ARRAY_TO_DEVICE("Array-to-Device"),
    DEVICE_TO_ARRAY("Device-to-Array"),
    DEVICE_TO_DEVICE("Device-to-Device"),
    HOST_TO_HOST("Host-to-Host"),
    PEER_TO_PEER("Peer-to-Peer"),
    UNIFIED_HOST_TO_DEVICE("Unified Host-to-Device"),
    UNIFIED_DEVICE_TO_HOST("Unified Device-to-Host"),
    UNIFIED_DEVICE_TO_DEVICE("Unified Device-to-Device");

    private final String title;

    CopyKind(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }

    public boolean isUpload() {
        return this == HOST_TO_DEVICE || this == HOST_TO_ARRAY || this == UNIFIED_HOST_TO_DEVICE;
    }

    public boolean isDownload() {
        return this == DEVICE_TO_HOST || this == ARRAY_TO_HOST || this == UNIFIED_DEVICE_TO_HOST;
    }

    /** Returns true for a Unified Memory migration, which has no CUDA call. */
    public boolean isMigration() {
        return this == UNIFIED_HOST_TO_DEVICE || this == UNIFIED_DEVICE_TO_HOST || this == UNIFIED_DEVICE_TO_DEVICE;
    }
}
