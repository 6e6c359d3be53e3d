package sightline.storage.column;

import it.unimi.dsi.fastutil.ints.AbstractIntList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * An immutable column of integers outside the heap. Each block of rows stores the differences from its minimum in as few
 * bytes as they need, so a timestamp takes about four bytes, and a constant none. Any row is read in constant time.
 */
public final class LongColumn {
    public static final LongColumn EMPTY = new LongColumn(0, List.of());

    static final int BLOCK_BITS = 12;
    static final int BLOCK_SIZE = 1 << BLOCK_BITS;
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /**
     * All reads go through this constant, and {@link Block} has checked their bounds. A read through a block's own segment
     * takes twice as long, and five times once the JIT compiler has seen heap, native and mapped segments.
     */
    @SuppressWarnings("restricted")
    private static final MemorySegment ADDRESS_SPACE = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final int size;
    private final Block[] blocks;

    /** The values of {@link #BLOCK_SIZE} rows, or of fewer at the end of a column. */
    public static final class Block {
        private final MemorySegment bytes;
        private final long address;
        private final long minimum;
        private final long width;
        private final long mask;

        /** {@code bytes} must belong to an automatic arena, and {@code width} is the number of bytes per value. */
        public Block(MemorySegment bytes, long minimum, int width) {
            this.bytes = bytes;
            this.minimum = minimum;
            this.width = Objects.checkIndex(width, Long.BYTES + 1);
            address = bytes.address();
            mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width * Byte.SIZE);
        }

        /** Includes the padding that allows a read of eight bytes at each value. */
        static int computeSizeBytes(int rowCount, int width) {
            return (rowCount - 1) * width + Long.BYTES;
        }

        public MemorySegment getBytes() {
            return bytes;
        }

        public long getMinimum() {
            return minimum;
        }

        public int getWidth() {
            return (int) width;
        }

        void copyValues(int index, long[] target, int from, int to, long addend) {
            long base = minimum + addend;
            long source = address + index * width;
            try {
                for (int position = from; position < to; position++) {
                    target[position] = base + (ADDRESS_SPACE.get(WORD, source) & mask);
                    source += width;
                }
            } finally {
                Reference.reachabilityFence(this);
            }
        }

        /**
         * This method is too large for the first JIT compiler to inline. Its callers so use the optimized code
         * from the start, instead of a profiled copy that is fifteen times slower.
         */
        long get(int index) {
            try {
                return minimum + (ADDRESS_SPACE.get(WORD, address + index * width) & mask);
            } finally {
                Reference.reachabilityFence(this);
            }
        }
    }

    public LongColumn(int size, List<Block> blocks) {
        this.size = size;
        this.blocks = blocks.toArray(Block[]::new);
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            int rowCount = Math.min(BLOCK_SIZE, size - index * BLOCK_SIZE);
            if (!block.bytes.isNative()
                    || block.bytes.byteSize() < Block.computeSizeBytes(rowCount, block.getWidth())) {
                throw new IllegalArgumentException(
                        "Block " + index + " does not have " + rowCount + " rows outside the heap");
            }
        }
    }

    public List<Block> getBlocks() {
        return List.of(blocks);
    }

    public int size() {
        return size;
    }

    public static LongColumn fromValues(long... values) {
        return fromFunction(values.length, row -> values[row]);
    }

    /** Calls {@code values} once for each row, in order. */
    public static LongColumn fromFunction(int size, IntToLongFunction values) {
        LongColumnBuilder builder = new LongColumnBuilder();
        for (int row = 0; row < size; row++) {
            builder.add(values.applyAsLong(row));
        }
        return builder.build();
    }

    public long get(int row) {
        return blocks[Objects.checkIndex(row, size) >> BLOCK_BITS].get(row & (BLOCK_SIZE - 1));
    }

    public int getInt(int row) {
        return (int) get(row);
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Copies {@code count} values from row {@code from}, plus {@code addend}, to the start of {@code target}. */
    public void copyValues(int from, int count, long[] target, long addend) {
        Objects.checkFromIndexSize(from, count, size);
        int copiedCount = 0;
        while (copiedCount < count) {
            Block block = blocks[(from + copiedCount) >> BLOCK_BITS];
            int index = (from + copiedCount) & (BLOCK_SIZE - 1);
            int end = Math.min(count, copiedCount + BLOCK_SIZE - index);
            block.copyValues(index, target, copiedCount, end, addend);
            copiedCount = end;
        }
    }

    /** Returns the first row of {@code [from, to)} with at least {@code value}, or {@code to}. Those rows must ascend. */
    public int findFirstAtLeast(int from, int to, long value) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle) >= value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Equals {@link #findFirstAtLeast}. It gallops, so its cost is logarithmic in the distance of the result from {@code from}. */
    public int findFirstAtLeastNear(int from, int to, long value) {
        int low = from;
        for (int step = 1; step < to - low; step *= 2) {
            if (get(low + step - 1) >= value) {
                return findFirstAtLeast(low, low + step - 1, value);
            }
            low += step;
        }
        return findFirstAtLeast(low, to, value);
    }

    public LongStream streamValues() {
        return IntStream.range(0, size).mapToLong(this::get);
    }

    /** Returns a view of a column whose values fit in an {@code int}. */
    public IntList asIntList() {
        return new AbstractIntList() {
            @Override
            public int getInt(int index) {
                return LongColumn.this.getInt(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
