package sightline.storage.column;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link LongColumn} in {@link ScratchMemory}. Only the last block is on the heap. */
public final class LongColumnBuilder {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final MemorySegment NO_BYTES = ScratchMemory.allocateBytes(Long.BYTES);
    private static final ThreadLocal<byte[]> PACKED_BYTES =
            ThreadLocal.withInitial(() -> new byte[(LongColumn.BLOCK_SIZE + 1) * Long.BYTES]);

    private final List<LongColumn.Block> blocks = new ArrayList<>();
    private long[] pending = new long[4];
    private int pendingCount;

    public void add(long value) {
        if (pendingCount == pending.length) {
            makeRoom();
        }
        pending[pendingCount++] = value;
    }

    private void makeRoom() {
        if (pendingCount < LongColumn.BLOCK_SIZE) {
            pending = Arrays.copyOf(pending, 4 * pendingCount);
        } else {
            blocks.add(packBlock());
            pendingCount = 0;
        }
    }

    public int size() {
        return Math.addExact(blocks.size() * LongColumn.BLOCK_SIZE, pendingCount);
    }

    /** Returns a value that was added. */
    public long get(int row) {
        int block = row >> LongColumn.BLOCK_BITS;
        int index = row & (LongColumn.BLOCK_SIZE - 1);
        return block < blocks.size() ? blocks.get(block).get(index) : pending[index];
    }

    /** Returns the values so far. More can be added afterward. */
    public LongColumn build() {
        if (pendingCount == 0) {
            return LongColumn.EMPTY;
        }
        List<LongColumn.Block> allBlocks = new ArrayList<>(blocks);
        allBlocks.add(packBlock());
        return new LongColumn(size(), allBlocks);
    }

    private LongColumn.Block packBlock() {
        long minimum = pending[0];
        long maximum = minimum;
        for (int index = 1; index < pendingCount; index++) {
            minimum = Math.min(minimum, pending[index]);
            maximum = Math.max(maximum, pending[index]);
        }
        if (minimum == maximum) {
            return new LongColumn.Block(NO_BYTES, minimum, 0);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(maximum - minimum) / Byte.SIZE;
        byte[] packed = PACKED_BYTES.get();
        // Each store overwrites the unused high bytes of the previous one.
        for (int index = 0; index < pendingCount; index++) {
            WORD.set(packed, index * width, pending[index] - minimum);
        }
        int sizeBytes = LongColumn.Block.computeSizeBytes(pendingCount, width);
        MemorySegment bytes = ScratchMemory.allocateBytes(sizeBytes);
        MemorySegment.copy(packed, 0, bytes, ValueLayout.JAVA_BYTE, 0, sizeBytes);
        return new LongColumn.Block(bytes, minimum, width);
    }
}
