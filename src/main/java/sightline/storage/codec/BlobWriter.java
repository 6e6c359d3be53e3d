package sightline.storage.codec;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Stores the strings and the memory of an encoded record apart from it, and returns an id for each. */
public interface BlobWriter {
    long writeBytes(byte[] bytes);

    default long writeSegment(MemorySegment segment) {
        return writeBytes(segment.toArray(ValueLayout.JAVA_BYTE));
    }
}
