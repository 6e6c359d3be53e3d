package sightline.storage.column;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import sightline.util.BadInputException;

/**
 * Allocates the memory of temporary columns outside the heap. It is native memory up to half the maximum heap size, and
 * mapped temporary files beyond that, so that the operating system can page it out. The garbage collector frees it.
 */
public final class ScratchMemory {
    private static final long SLAB_BYTES = 1 << 20;
    /** Larger, since the number of mappings of a process is limited. */
    private static final long FILE_SLAB_BYTES = 16 << 20;

    private static final long MIN_COLLECTION_BYTES = 128 << 20;
    private static final long MAX_NATIVE_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private static final List<Slab> SLABS = new ArrayList<>();
    private static MemorySegment currentSlab = MemorySegment.NULL;
    private static long currentOffset;
    private static long nativeBytes;
    private static long bytesUntilCollection = MIN_COLLECTION_BYTES;

    private record Slab(WeakReference<MemorySegment.Scope> scope, long sizeBytes, boolean isNative) {}

    private ScratchMemory() {}

    /** Returns zeroed memory that is aligned for {@code long} values. Thread-safe. */
    public static synchronized MemorySegment allocateBytes(long sizeBytes) {
        if (sizeBytes > SLAB_BYTES / 4) {
            return allocateSlab(sizeBytes, sizeBytes);
        }
        if (currentOffset + sizeBytes > currentSlab.byteSize()) {
            currentSlab = allocateSlab(SLAB_BYTES, FILE_SLAB_BYTES);
            currentOffset = 0;
        }
        MemorySegment slice = currentSlab.asSlice(currentOffset, sizeBytes);
        currentOffset += Math.ceilDiv(sizeBytes, Long.BYTES) * Long.BYTES;
        return slice;
    }

    private static MemorySegment allocateSlab(long bytesIfNative, long bytesIfMapped) {
        if (bytesUntilCollection < 0) {
            collectGarbage();
        }
        boolean isNative = nativeBytes + bytesIfNative <= MAX_NATIVE_BYTES;
        MemorySegment slab =
                isNative ? Arena.ofAuto().allocate(bytesIfNative, Long.BYTES) : mapTemporaryFile(bytesIfMapped);
        SLABS.add(new Slab(new WeakReference<>(slab.scope()), slab.byteSize(), isNative));
        nativeBytes += isNative ? slab.byteSize() : 0;
        bytesUntilCollection -= slab.byteSize();
        return slab;
    }

    /** Loops over columns allocate too little on the heap to start a collection, so one is forced when the memory has doubled. */
    private static void collectGarbage() {
        System.gc();
        SLABS.removeIf(slab -> slab.scope().refersTo(null));
        nativeBytes =
                SLABS.stream().filter(Slab::isNative).mapToLong(Slab::sizeBytes).sum();
        Runtime runtime = Runtime.getRuntime();
        long liveBytes = SLABS.stream().mapToLong(Slab::sizeBytes).sum() + runtime.totalMemory() - runtime.freeMemory();
        bytesUntilCollection = Math.max(MIN_COLLECTION_BYTES, liveBytes);
    }

    /** Writes the zeros, since a full disk would otherwise fault a later store into the mapping. */
    private static MemorySegment mapTemporaryFile(long sizeBytes) {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("sightline-", ".scratch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer zeros = ByteBuffer.allocate((int) SLAB_BYTES / 4);
            while (file.position() < sizeBytes) {
                file.write(zeros.clear());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, 0, sizeBytes, Arena.ofAuto());
        } catch (IOException failure) {
            throw new BadInputException(
                    "Temporary data exceeds the memory, and cannot be written to "
                            + System.getProperty("java.io.tmpdir") + ": " + BadInputException.formatReason(failure)
                            + ". Choose another directory with TMPDIR.",
                    failure);
        }
    }
}
