package sightline.storage.codec;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** Returns what a {@link BlobWriter} stored. */
public interface BlobReader {
    MemorySegment readSegment(long id);

    default String readString(long id) {
        return new String(Decoder.copyBytes(readSegment(id)), StandardCharsets.UTF_8);
    }
}
