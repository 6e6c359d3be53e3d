package sightline.util;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The exact distribution of non-negative values. It lists its values while they are few, and then counts each distinct
 * one. Durations that add up to {@code T} ns have at most {@code sqrt(2 T)} distinct values, however many there are.
 */
public final class Distribution {
    private static final int MAX_LISTED_VALUES = 1 << 13;

    private int[] listed = IntArrays.EMPTY_ARRAY;
    private int listedCount;
    private @Nullable Long2LongOpenHashMap countsByValue;
    private long count;
    private long total;

    /** The statistics that need all values. The standard deviation is that of a sample, and 0 for one value, as in nsys. */
    public record Summary(double mean, double median, long min, long max, double standardDeviation) {}

    public void addValue(long value) {
        if (value > Integer.MAX_VALUE) {
            addValues(value, 1);
            return;
        }
        if (listedCount == listed.length) {
            makeRoom();
        }
        listed[listedCount++] = (int) value;
        count++;
        total += value;
    }

    public void addValues(long value, long valueCount) {
        if (valueCount == 1 && value <= Integer.MAX_VALUE) {
            addValue(value);
            return;
        }
        getCountsByValue().addTo(value, valueCount);
        count += valueCount;
        total += value * valueCount;
    }

    /** Counts the listed values in one batch, during which their map stays in the CPU cache. */
    private void makeRoom() {
        if (listedCount < MAX_LISTED_VALUES) {
            listed = Arrays.copyOf(listed, Math.max(2, 2 * listedCount));
            return;
        }
        Long2LongOpenHashMap counts = getCountsByValue();
        for (int value : listed) {
            counts.addTo(value, 1);
        }
        listedCount = 0;
    }

    private Long2LongOpenHashMap getCountsByValue() {
        if (countsByValue == null) {
            countsByValue = new Long2LongOpenHashMap();
        }
        return countsByValue;
    }

    public void merge(Distribution other) {
        for (int index = 0; index < other.listedCount; index++) {
            addValue(other.listed[index]);
        }
        if (other.countsByValue != null) {
            // Iterating in hash order would fill the slots of this map in clusters, unless it is as large.
            getCountsByValue().ensureCapacity(other.countsByValue.size());
            other.countsByValue
                    .long2LongEntrySet()
                    .fastForEach(entry -> addValues(entry.getLongKey(), entry.getLongValue()));
        }
    }

    public long getCount() {
        return count;
    }

    public long getTotal() {
        return total;
    }

    /** Requires at least one value. Several threads can call it at once. */
    public Summary computeSummary() {
        if (count == 1) {
            return new Summary((double) total, (double) total, total, total, 0);
        }
        int[] sortedListed = Arrays.copyOf(listed, listedCount);
        long[] sortedCounted = countsByValue == null
                ? LongArrays.EMPTY_ARRAY
                : countsByValue.keySet().toLongArray();
        Arrays.sort(sortedListed);
        Arrays.sort(sortedCounted);
        double mean = (double) total / count;
        Moments moments = Moments.createAround(mean);
        long min = Long.MAX_VALUE;
        long value = 0;
        long lowerMiddle = 0;
        long upperMiddle = 0;
        int nextListed = 0;
        int nextCounted = 0;
        while (moments.getCount() < count) {
            boolean isListed = nextCounted == sortedCounted.length
                    || (nextListed < listedCount && sortedListed[nextListed] < sortedCounted[nextCounted]);
            value = isListed ? sortedListed[nextListed++] : sortedCounted[nextCounted++];
            min = Math.min(min, value);
            lowerMiddle = moments.getCount() <= (count - 1) / 2 ? value : lowerMiddle;
            upperMiddle = moments.getCount() <= count / 2 ? value : upperMiddle;
            moments.addValues((double) value, isListed ? 1 : getCountsByValue().get(value));
        }
        return new Summary(mean, (lowerMiddle + upperMiddle) / 2.0, min, value, Math.sqrt(moments.getVariance()));
    }
}
