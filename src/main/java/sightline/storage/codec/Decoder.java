package sightline.storage.codec;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import sightline.storage.column.LongColumn;

/** Reads what an {@link Encoder} wrote. */
final class Decoder {
    private final byte[] bytes;
    private final BlobReader blobReader;
    private int position;

    Decoder(MemorySegment encoded, BlobReader blobReader) {
        bytes = copyBytes(encoded);
        this.blobReader = blobReader;
    }

    long readLong() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int readInt() {
        return (int) readLong();
    }

    MemorySegment readBlob() {
        return blobReader.readSegment(readLong());
    }

    LongColumn readColumn() {
        int size = readInt();
        List<LongColumn.Block> blocks = new ArrayList<>();
        for (int remaining = readInt(); remaining > 0; remaining--) {
            blocks.add(new LongColumn.Block(readBlob(), readLong(), readInt()));
        }
        return size == 0 ? LongColumn.EMPTY : new LongColumn(size, blocks);
    }

    String readString() {
        long idPlusOne = readLong();
        return idPlusOne == 0 ? "" : blobReader.readString(idPlusOne - 1);
    }

    /** Equals {@link MemorySegment#toArray}, which is several times slower for a few bytes. */
    static byte[] copyBytes(MemorySegment segment) {
        byte[] copy = new byte[Math.toIntExact(segment.byteSize())];
        MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, 0, copy, 0, copy.length);
        return copy;
    }
}
