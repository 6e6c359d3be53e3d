package sightline.model;

import java.util.Locale;
import sightline.util.Units;

/** A numeric column of an event kind. */
public enum EventColumn {
    CORRELATION("Correlation ID", Type.ID),
    BYTES("Bytes", Type.BYTES),
    ADDRESS("Address", Type.ADDRESS),
    COUNT("Faults", Type.COUNT),
    VALUE("Value", Type.COUNT),
    RECEIVED_BYTES("Received", Type.BYTES),
    PEER("Peer", Type.ID),
    TAG("Tag", Type.ID),
    COMMUNICATOR("Communicator", Type.ADDRESS),
    COMMUNICATOR_UID("Communicator UID", Type.ID),
    REQUEST("Request", Type.ADDRESS),
    STREAM("Stream", Type.ID),
    CUDA_EVENT("CUDA event", Type.ID),
    /** The row id in the export. */
    RECORD("Record ID", Type.ID);

    /** Represents NULL. It fits in an {@code int}, and is far from every real value. */
    public static final long ABSENT = Integer.MIN_VALUE;

    /** The meaning of a column's values. */
    public enum Type {
        ID,
        ADDRESS,
        COUNT,
        BYTES
    }

    private final String title;
    private final Type type;

    EventColumn(String title, Type type) {
        this.title = title;
        this.type = type;
    }

    public String getTitle() {
        return title;
    }

    public boolean isQuantity() {
        return type == Type.COUNT || type == Type.BYTES;
    }

    public String formatValue(long value) {
        return switch (type) {
            case ID -> Long.toString(value);
            case ADDRESS -> "0x" + Long.toHexString(value).toUpperCase(Locale.ROOT);
            case COUNT -> Units.formatCount(value);
            case BYTES -> Units.formatBytes(value);
        };
    }
}
