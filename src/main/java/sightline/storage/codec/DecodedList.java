package sightline.storage.codec;

import it.unimi.dsi.fastutil.HashCommon;
import java.lang.foreign.MemorySegment;
import java.util.AbstractList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import sightline.storage.column.LongColumn;

/** A thread-safe list that decodes the records of a pool on access, and keeps a limited number of them. */
final class DecodedList<T> extends AbstractList<T> implements BlobReader {
    private static final int MAX_RETAINED_RECORDS = 1 << 15;
    /** A decoded call stack takes several times its encoded size. */
    private static final int MAX_RETAINED_BYTES = 2 << 20;
    /** The cache of a longer list is small, since its records would only burden the garbage collector. */
    private static final int CACHED_RECORDS = 1 << 9;
    /** Call stacks have the same function names again and again. */
    private static final int MAX_CACHED_STRINGS = 1 << 13;

    private final RecordPool pool;
    private final Class<T> type;
    private final LongColumn ids;
    private final Cache<T> records;
    private final Cache<String> strings;

    /** A direct-mapped cache. It needs no lock, since its entries are immutable. */
    private static final class Cache<V> {
        private final Entry<?>[] entries;
        private final IntFunction<V> loader;

        private record Entry<V>(int key, V value) {}

        Cache(int minSize, IntFunction<V> loader) {
            entries = new Entry<?>[HashCommon.nextPowerOfTwo(Math.max(2, minSize))];
            this.loader = loader;
        }

        @SuppressWarnings("unchecked") // The entries are from the loader.
        V get(int key) {
            Entry<?> entry = entries[key & (entries.length - 1)];
            if (entry == null || entry.key != key) {
                entry = new Entry<>(key, loader.apply(key));
                entries[key & (entries.length - 1)] = entry;
            }
            return (V) entry.value;
        }
    }

    DecodedList(RecordPool pool, Class<T> type, LongColumn ids) {
        this.pool = pool;
        this.type = type;
        this.ids = ids;
        records = new Cache<>(canRetainAll() ? ids.size() : CACHED_RECORDS, this::decodeRecord);
        strings = new Cache<>(Math.min(ids.size(), MAX_CACHED_STRINGS), BlobReader.super::readString);
    }

    private boolean canRetainAll() {
        return ids.size() <= CACHED_RECORDS
                || (ids.size() <= MAX_RETAINED_RECORDS
                        && IntStream.range(0, ids.size())
                                        .mapToLong(index ->
                                                readSegment(ids.get(index)).byteSize())
                                        .sum()
                                <= MAX_RETAINED_BYTES);
    }

    private T decodeRecord(int index) {
        return RecordCodec.decodeRecord(type, readSegment(ids.get(index)), this);
    }

    @Override
    public T get(int index) {
        return records.get(index);
    }

    @Override
    public int size() {
        return ids.size();
    }

    @Override
    public MemorySegment readSegment(long id) {
        long from = pool.offsets().get((int) id);
        return pool.bytes().asSlice(from, pool.offsets().get((int) id + 1) - from);
    }

    @Override
    public String readString(long id) {
        return strings.get((int) id);
    }
}
