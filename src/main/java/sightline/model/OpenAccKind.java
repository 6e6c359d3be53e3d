package sightline.model;

import java.util.Locale;

/** The kind of an OpenACC event. The ordinals are the values in a trace. */
public enum OpenAccKind {
    UNKNOWN("Unknown"),
    DEVICE_INIT("Device Init"),
    DEVICE_SHUTDOWN("Device Shutdown"),
    RUNTIME_SHUTDOWN("Runtime Shutdown"),
    ENQUEUE_LAUNCH("Enqueue Launch"),
    ENQUEUE_UPLOAD("Enqueue Upload"),
    ENQUEUE_DOWNLOAD("Enqueue Download"),
    WAIT("Wait"),
    IMPLICIT_WAIT("Implicit Wait"),
    COMPUTE_CONSTRUCT("Compute Construct"),
    UPDATE("Update"),
    ENTER_DATA("Enter Data"),
    EXIT_DATA("Exit Data"),
    CREATE("Create"),
    DELETE("Delete"),
    ALLOC("Alloc"),
    FREE("Free");

    private final String title;

    OpenAccKind(String title) {
        this.title = title;
    }

    /** Returns the name that nsys uses. */
    public String getTitle() {
        return title;
    }

    public String getNvprofName() {
        return "acc_" + name().toLowerCase(Locale.ROOT);
    }

    public boolean isWait() {
        return this == WAIT || this == IMPLICIT_WAIT;
    }

    public boolean isTransfer() {
        return this == ENQUEUE_UPLOAD || this == ENQUEUE_DOWNLOAD;
    }
}
