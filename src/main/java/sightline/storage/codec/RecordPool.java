package sightline.storage.codec;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import sightline.storage.IdInterner;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.ScratchMemory;

/**
 * Distinct records and their strings, encoded outside the heap, so that a million names are no million objects.
 *
 * @param offsets where each entry starts in {@code bytes}, followed by the end of the last
 */
public record RecordPool(MemorySegment bytes, LongColumn offsets) {
    /** Returns a view of the records with {@code ids}. */
    public <T> List<T> createList(Class<T> type, LongColumn ids) {
        return new DecodedList<>(this, type, ids);
    }

    /** Thread-safe. */
    public static final class Builder {
        private final IdInterner interner = new IdInterner();
        private final LongColumnBuilder offsets = new LongColumnBuilder();
        private MemorySegment bytes = MemorySegment.NULL;
        private long sizeBytes;

        public Builder() {
            offsets.add(0);
        }

        /** Returns an id that is equal for equal records. */
        public <T> int internRecord(Class<T> type, T value) {
            return internEntry(RecordCodec.encodeRecord(type, value, this::internEntry));
        }

        private int internEntry(byte[] entry) {
            CRC32C hash = new CRC32C();
            hash.update(entry);
            return internEntry(entry, (int) hash.getValue());
        }

        private synchronized int internEntry(byte[] entry, int hash) {
            int id = interner.internId(
                    hash,
                    known -> Arrays.equals(
                            entry,
                            Decoder.copyBytes(
                                    bytes.asSlice(offsets.get(known), offsets.get(known + 1) - offsets.get(known)))));
            if (id + 1 == offsets.size()) {
                if (sizeBytes + entry.length > bytes.byteSize()) {
                    bytes = ScratchMemory.allocateBytes(2 * (sizeBytes + entry.length))
                            .copyFrom(bytes);
                }
                MemorySegment.copy(entry, 0, bytes, ValueLayout.JAVA_BYTE, sizeBytes, entry.length);
                sizeBytes += entry.length;
                offsets.add(sizeBytes);
            }
            return id;
        }

        public synchronized RecordPool build() {
            return new RecordPool(bytes.asSlice(0, sizeBytes), offsets.build());
        }
    }
}
