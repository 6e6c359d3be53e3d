package sightline.storage.cache;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import sightline.storage.codec.BlobWriter;
import sightline.storage.codec.RecordCodec;
import sightline.storage.column.ScratchMemory;

/**
 * The file format of an index part: blobs with a length prefix, the offset of the root record, and a CRC-32C of all
 * that. The first blob is the header, which identifies the build, the part and the content of the trace.
 */
final class IndexFile implements BlobWriter {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int TRAILER_BYTES = 2 * Long.BYTES;
    private static final int BUFFER_BYTES = 1 << 17;
    /** Smaller files are read instead, since a job with thousands of ranks would exceed the limit on mappings. */
    private static final int MIN_MAPPED_BYTES = 1 << 17;

    private final DataOutputStream out;
    /** A column that several records share is written once. */
    private final IdentityHashMap<MemorySegment, Long> offsetsByBlob = new IdentityHashMap<>();

    private final byte[] buffer = new byte[BUFFER_BYTES];
    private long position;

    private IndexFile(DataOutputStream out) {
        this.out = out;
    }

    static <T> void writePart(Path file, String header, Class<T> type, T part) throws IOException {
        CRC32C checksum = new CRC32C();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(
                new CheckedOutputStream(Files.newOutputStream(file, StandardOpenOption.WRITE), checksum),
                BUFFER_BYTES))) {
            IndexFile writer = new IndexFile(out);
            writer.writeBlob(encodeHeader(header));
            out.writeLong(writer.writeBytes(RecordCodec.encodeRecord(type, part, writer)));
            out.flush();
            out.writeLong(checksum.getValue());
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    @Override
    public long writeBytes(byte[] bytes) {
        return writeBlob(MemorySegment.ofArray(bytes));
    }

    @Override
    public long writeSegment(MemorySegment segment) {
        return offsetsByBlob.computeIfAbsent(segment, this::writeBlob);
    }

    private long writeBlob(MemorySegment blob) {
        try {
            out.writeLong(blob.byteSize());
            for (long from = 0; from < blob.byteSize(); from += BUFFER_BYTES) {
                int length = (int) Math.min(BUFFER_BYTES, blob.byteSize() - from);
                MemorySegment.copy(blob, ValueLayout.JAVA_BYTE, from, buffer, 0, length);
                out.write(buffer, 0, length);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        long offset = position;
        position += Long.BYTES + blob.byteSize();
        return offset;
    }

    /** Returns empty if the file has another header or a wrong checksum. */
    static <T> Optional<T> readPart(Path file, String header, Class<T> type) throws IOException {
        MemorySegment bytes = mapOrRead(file);
        MemorySegment expectedHeader = encodeHeader(header);
        if (bytes.byteSize() < Long.BYTES + expectedHeader.byteSize() + TRAILER_BYTES
                || bytes.get(WORD, 0) != expectedHeader.byteSize()
                || readBlob(bytes, 0).mismatch(expectedHeader) >= 0
                || !hasValidChecksum(bytes)) {
            return Optional.empty();
        }
        MemorySegment root = readBlob(bytes, bytes.get(WORD, bytes.byteSize() - TRAILER_BYTES));
        return Optional.of(RecordCodec.decodeRecord(type, root, offset -> readBlob(bytes, offset)));
    }

    private static MemorySegment mapOrRead(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() >= MIN_MAPPED_BYTES) {
                return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
            }
            byte[] content = Channels.newInputStream(channel).readAllBytes();
            return ScratchMemory.allocateBytes(content.length).copyFrom(MemorySegment.ofArray(content));
        }
    }

    private static boolean hasValidChecksum(MemorySegment bytes) {
        MemorySegment content = bytes.asSlice(0, bytes.byteSize() - Long.BYTES);
        CRC32C checksum = new CRC32C();
        for (long from = 0; from < content.byteSize(); from += BUFFER_BYTES) {
            checksum.update(sliceBuffer(content, from).asByteBuffer());
        }
        return checksum.getValue() == bytes.get(WORD, content.byteSize());
    }

    private static MemorySegment readBlob(MemorySegment bytes, long offset) {
        return bytes.asSlice(offset + Long.BYTES, bytes.get(WORD, offset));
    }

    private static MemorySegment sliceBuffer(MemorySegment bytes, long from) {
        return bytes.asSlice(from, Math.min(BUFFER_BYTES, bytes.byteSize() - from));
    }

    private static MemorySegment encodeHeader(String header) {
        return MemorySegment.ofArray(header.getBytes(StandardCharsets.UTF_8));
    }
}
