package sightline.analysis.managed;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

/** Tracks the migrations of each page, to tell pages that go back and forth from those that move in and out once. */
final class PageHistory {
    private static final int PAGE_BITS = 12;
    private static final int BLOCK_BITS = 9;
    private static final int BLOCK_MASK = (1 << BLOCK_BITS) - 1;

    /** The driver migrates at most 2 MiB at once, so only a damaged record is larger than this. */
    private static final long MAX_MIGRATION_BYTES = 1L << 30;

    /** For each page, how many times in a row it changed its side, up to 2. The sign is that of the last direction. */
    private final Long2ObjectMap<byte[]> statesByBlock = new Long2ObjectOpenHashMap<>();

    /** Takes the migrations in the order of time. Returns the bytes that have moved in this direction and back before. */
    long addMigration(long address, long bytes, boolean isDownload) {
        int sign = isDownload ? -1 : 1;
        long repeatedPages = 0;
        long lastPage = (address + Math.min(bytes, MAX_MIGRATION_BYTES) - 1) >> PAGE_BITS;
        for (long page = address >> PAGE_BITS; page <= lastPage; page++) {
            byte[] states = statesByBlock.computeIfAbsent(page >> BLOCK_BITS, _ -> new byte[BLOCK_MASK + 1]);
            int index = (int) (page & BLOCK_MASK);
            int reversalCount = Math.max(0, -sign * states[index]);
            repeatedPages += reversalCount == 2 ? 1 : 0;
            // A second move in one direction is that of a new allocation at the same address.
            states[index] = (byte) (sign * Math.min(2, reversalCount + 1));
        }
        return Math.min(bytes, repeatedPages << PAGE_BITS);
    }
}
