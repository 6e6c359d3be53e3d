package sightline.storage.codec;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import sightline.storage.column.LongColumn;

/** Writes the numbers of one value as varints. Strings and memory segments become ids of blobs that are stored elsewhere. */
final class Encoder {
    private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
    private final BlobWriter blobWriter;

    Encoder(BlobWriter blobWriter) {
        this.blobWriter = blobWriter;
    }

    void writeLong(long value) {
        long remaining = value;
        for (; remaining >>> 7 != 0; remaining >>>= 7) {
            bytes.write((byte) (remaining | 0x80));
        }
        bytes.write((byte) remaining);
    }

    void writeBlob(MemorySegment blob) {
        writeLong(blobWriter.writeSegment(blob));
    }

    void writeString(String text) {
        writeLong(text.isEmpty() ? 0 : blobWriter.writeBytes(text.getBytes(StandardCharsets.UTF_8)) + 1);
    }

    void writeColumn(LongColumn column) {
        List<LongColumn.Block> blocks = column.getBlocks();
        writeLong(column.size());
        writeLong(blocks.size());
        for (LongColumn.Block block : blocks) {
            writeBlob(block.getBytes());
            writeLong(block.getMinimum());
            writeLong(block.getWidth());
        }
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes.array, bytes.length);
    }
}
