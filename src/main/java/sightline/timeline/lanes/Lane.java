package sightline.timeline.lanes;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import sightline.model.EventCategory;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.util.BinarySearch;
import sightline.util.TimeRange;

/**
 * A sequence of non-overlapping events of one table. At every sixteenth event it stores the prefix sums of the
 * durations by category, so the busy time of any range costs a search and a short scan. That takes about one byte per event, and two more if the rows are not contiguous.
 */
public final class Lane {
    /** The maximum number of events that are read for one bin. */
    public static final int BLOCK_SIZE = 16;

    private static final int BLOCK_BITS = Integer.numberOfTrailingZeros(BLOCK_SIZE);
    private static final int BLOCK_MASK = BLOCK_SIZE - 1;
    private static final LongColumn SINGLE_BLOCK_START = LongColumn.fromValues(0);
    private static final int PREFETCH_STRIDE = 7;
    private static final List<EventCategory> CATEGORIES = List.of(EventCategory.values());

    private final LaneSource source;
    private final EventTable<?> events;

    private final RowList rows;
    private final int size;
    private final int[] categories;

    private final long originNs;
    private final LongColumn blockStarts;
    private final LongColumn sumsBefore;
    private final Index storedIndex;

    /** Prevents the compiler from eliminating the reads of {@link #prefetchBlocks}. */
    @SuppressWarnings("UnusedVariable")
    private long prefetchChecksum;

    /**
     * The stored form of a lane.
     *
     * @param categoryMask has a bit for the ordinal of each category that occurs
     * @param blockStarts relative to the start of the first event, and so equal on every clock
     * @param sumsBefore the prefix sum of the durations before each block, for each of those categories
     */
    public record Index(RowList rows, int categoryMask, LongColumn blockStarts, LongColumn sumsBefore) {}

    /** The starts and the ends of {@code rows} must both ascend. Where two overlap, the later one is clipped. */
    Lane(LaneSource source, RowList rows) {
        this(source, sumBlocks(source, rows));
    }

    public Lane(LaneSource source, Index index) {
        this.source = source;
        storedIndex = index;
        rows = index.rows;
        size = rows.size();
        events = source.getEvents();
        categories = listCategories(index.categoryMask);
        originNs = size == 0 ? 0 : getStartNs(0);
        blockStarts = size > 0 && size <= BLOCK_SIZE ? SINGLE_BLOCK_START : index.blockStarts;
        sumsBefore = index.sumsBefore;
    }

    private static int[] listCategories(int mask) {
        return BitSet.valueOf(new long[] {mask}).stream().toArray();
    }

    private static Index sumBlocks(LaneSource source, RowList rows) {
        // Ranges that are never popped have a lane each, so a lane of one block has no columns.
        if (rows.size() <= BLOCK_SIZE) {
            return new Index(rows, 0, LongColumn.EMPTY, LongColumn.EMPTY);
        }
        EventTable<?> events = source.getEvents();
        int mask = 0;
        for (int index = 0; index < rows.size(); index++) {
            mask |= 1 << source.getCategoryOrdinal(rows.getRow(index));
        }
        int[] categories = listCategories(mask);
        LongColumnBuilder blockStarts = new LongColumnBuilder();
        LongColumnBuilder sumsBefore = new LongColumnBuilder();
        long[] sums = new long[CATEGORIES.size()];
        long coveredNs = Long.MIN_VALUE;
        for (int index = 0; index < rows.size(); index++) {
            int row = rows.getRow(index);
            long startNs = Math.max(coveredNs, events.getStartNs(row));
            if ((index & BLOCK_MASK) == 0) {
                blockStarts.add(startNs - events.getStartNs(rows.getRow(0)));
                for (int category : categories) {
                    sumsBefore.add(sums[category]);
                }
            }
            coveredNs = events.getEndNs(row);
            sums[source.getCategoryOrdinal(row)] += coveredNs - startNs;
        }
        return new Index(rows, mask, blockStarts.build(), sumsBefore.build());
    }

    public Index getIndex() {
        return storedIndex;
    }

    public LaneSource getSource() {
        return source;
    }

    public int size() {
        return size;
    }

    public int getRow(int index) {
        return rows.getRow(index);
    }

    public long getStartNs(int index) {
        long startNs = events.getStartNs(getRow(index));
        return index == 0 ? startNs : Math.max(startNs, getEndNs(index - 1));
    }

    public long getEndNs(int index) {
        return events.getEndNs(getRow(index));
    }

    public EventCategory getCategory(int index) {
        return CATEGORIES.get(source.getCategoryOrdinal(getRow(index)));
    }

    public EventRef getEvent(int index) {
        return source.getEvent(getRow(index));
    }

    /** Returns {@link #size} if there is none. */
    public int findFirstStartingAtOrAfter(long timeNs) {
        int block = blockStarts.findFirstAtLeast(0, blockStarts.size(), timeNs - originNs);
        return BinarySearch.findFirst(
                Math.max(0, block - 1) << BLOCK_BITS,
                Math.min(size, block << BLOCK_BITS),
                index -> getStartNs(index) >= timeNs);
    }

    /** Counts the events that start within {@code times}. */
    public int countEventsIn(TimeRange times) {
        return findFirstStartingAtOrAfter(times.toNs()) - findFirstStartingAtOrAfter(times.fromNs());
    }

    /**
     * Returns the index of a table row, or {@link EventTable#NONE}. Requires ascending rows, as in a lane of one track.
     */
    public int indexOf(int row) {
        int index = BinarySearch.findFirst(0, size, candidate -> getRow(candidate) >= row);
        return index < size && getRow(index) == row ? index : EventTable.NONE;
    }

    /**
     * Returns the indexes of the last event that starts before {@code timeNs} and of the next one, as far as they
     * exist.
     */
    public IntStream findNeighbors(long timeNs) {
        int next = findFirstStartingAtOrAfter(timeNs);
        return IntStream.range(Math.max(0, next - 1), Math.min(size, next + 1));
    }

    public Lane createEmptyCopy() {
        return new Lane(source, RowList.fromRange(0, 0));
    }

    /** Returns a lane of the events that pass {@code filter}, which is called once for each index, in order. */
    public Lane filterEvents(IntPredicate filter) {
        LongColumnBuilder retained = new LongColumnBuilder();
        for (int index = 0; index < size; index++) {
            if (filter.test(index)) {
                retained.add(getRow(index));
            }
        }
        return retained.size() == size ? this : new Lane(source, RowList.fromColumn(retained.build()));
    }

    /**
     * Returns, for each bin, the last block that starts before its end, or zeros if the events are too few to benefit.
     * Nearly every read misses the CPU cache in a large run, so the binary searches of all bins run in lockstep, and
     * their misses overlap.
     */
    int[] findLastBlocks(TimeBins bins) {
        int[] last = new int[bins.getBinCount()];
        int from = findFirstStartingAtOrAfter(bins.getStartNs(0)) >> BLOCK_BITS;
        int to = (findFirstStartingAtOrAfter(bins.getStartNs(last.length)) + BLOCK_MASK) >> BLOCK_BITS;
        if (to - from < last.length / 4 + 2) {
            return last;
        }
        Arrays.fill(last, from);
        for (int left = to - from; left > 1; left -= left / 2) {
            int half = left / 2;
            for (int bin = 0; bin < last.length; bin++) {
                last[bin] +=
                        half & (int) ((originNs + blockStarts.get(last[bin] + half) - bins.getStartNs(bin + 1)) >> 63);
            }
        }
        prefetchBlocks(last);
        return last;
    }

    /**
     * Loads the data that {@link #accumulateDurations} reads of {@code blocks} into the cache, with overlapping reads.
     */
    private void prefetchBlocks(int[] blocks) {
        long checksum = 0;
        for (int block : blocks) {
            checksum += sumsBefore.get(block * categories.length) + getRow(block << BLOCK_BITS);
        }
        for (int step = 0; step <= BLOCK_MASK; step += PREFETCH_STRIDE) {
            for (int block : blocks) {
                int row = getRow(Math.min(size - 1, (block << BLOCK_BITS) + step));
                checksum += events.getStartNs(row) + events.getEndNs(row) + events.getDescriptorId(row);
            }
        }
        prefetchChecksum = checksum;
    }

    /**
     * Adds the durations of the events from index {@code from} that start before {@code limit} to {@code busy[baseIndex
     * + category]}. Returns the next index. Uses the prefix sums up to {@code lastBlock}, which must start before
     * {@code limit}.
     */
    int accumulateDurations(int from, long limit, int lastBlock, long[] busy, int baseIndex) {

        long coveredNs = getStartNs(from);
        int index = from;
        while (index < size) {
            if ((index & BLOCK_MASK) == 0 && index >> BLOCK_BITS < lastBlock) {
                int before = (index >> BLOCK_BITS) * categories.length;
                for (int slot = 0; slot < categories.length; slot++) {
                    busy[baseIndex + categories[slot]] +=
                            sumsBefore.get(lastBlock * categories.length + slot) - sumsBefore.get(before + slot);
                }
                index = lastBlock << BLOCK_BITS;
                coveredNs = originNs + blockStarts.get(lastBlock);
            }
            int row = getRow(index);
            long startNs = Math.max(coveredNs, events.getStartNs(row));
            if (startNs >= limit) {
                break;
            }
            coveredNs = events.getEndNs(row);
            busy[baseIndex + source.getCategoryOrdinal(row)] += coveredNs - startNs;
            index++;
        }
        return index;
    }
}
