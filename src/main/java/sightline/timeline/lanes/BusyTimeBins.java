package sightline.timeline.lanes;

import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import sightline.model.EventCategory;
import sightline.util.BinarySearch;

/**
 * The exact busy time by bin and category of the events that are too short for boxes. The cost of adding a lane is
 * linear in the number of bins, regardless of the number of events.
 */
public final class BusyTimeBins {
    private static final List<EventCategory> CATEGORIES = List.of(EventCategory.values());
    private static final int CATEGORY_COUNT = CATEGORIES.size();

    private final TimeBins bins;
    private final long[] busy;

    /** The category of any short event in each bin, or null. It also marks events without duration. */
    private final @Nullable EventCategory[] sampleCategories;

    public BusyTimeBins(TimeBins bins) {
        this.bins = bins;
        busy = new long[bins.getBinCount() * CATEGORY_COUNT];
        sampleCategories = new EventCategory[bins.getBinCount()];
    }

    /**
     * Adds the short events of {@code lane}, and passes the index of each visible event of at least one bin's width to
     * the consumer.
     */
    public void addShortEvents(Lane lane, IntConsumer wideEventConsumer) {
        long left = bins.getStartNs(0);
        long right = bins.getStartNs(bins.getBinCount());
        int index = lane.findFirstStartingAtOrAfter(left);
        if (index > 0 && lane.getEndNs(index - 1) > left) {
            if (isWide(lane, index - 1)) {
                wideEventConsumer.accept(index - 1);
            } else {
                addOverflow(lane, index - 1, 0);
            }
        }
        int[] lastBlocks = lane.findLastBlocks(bins);
        int bin = 0;
        while (index < lane.size() && lane.getStartNs(index) < right) {
            if (isWide(lane, index)) {
                wideEventConsumer.accept(index++);
            } else {
                long startNs = lane.getStartNs(index);
                while (bins.getStartNs(bin + 1) <= startNs) {
                    bin++;
                }
                index = fillBin(lane, index, bin, lastBlocks[bin]);
            }
        }
    }

    /** Adds the short and the wide events of {@code lane}. */
    public void addAllEvents(Lane lane) {
        addShortEvents(lane, index -> {
            long startNs = lane.getStartNs(index);
            long endNs = lane.getEndNs(index);
            EventCategory category = lane.getCategory(index);
            int bin = BinarySearch.findFirst(
                    0, bins.getBinCount(), candidate -> bins.getStartNs(candidate + 1) > startNs);
            for (; bin < bins.getBinCount() && bins.getStartNs(bin) < endNs; bin++) {
                sampleCategories[bin] = category;
                busy[bin * CATEGORY_COUNT + category.ordinal()] +=
                        Math.min(endNs, bins.getStartNs(bin + 1)) - Math.max(startNs, bins.getStartNs(bin));
            }
        });
    }

    /** Only the last event that starts in a bin can be wide, or extend into the next bin. */
    private int fillBin(Lane lane, int first, int bin, int lastBlock) {
        long limit = bins.getStartNs(bin + 1);
        sampleCategories[bin] = lane.getCategory(first);
        int next = lane.accumulateDurations(first, limit, lastBlock, busy, bin * CATEGORY_COUNT);
        int last = next - 1;
        long endNs = lane.getEndNs(last);
        if (endNs < limit) {
            return next;
        }
        int slot = bin * CATEGORY_COUNT + lane.getCategory(last).ordinal();
        if (isWide(lane, last)) {
            busy[slot] -= endNs - lane.getStartNs(last);
            return last;
        }
        busy[slot] -= endNs - limit;
        if (endNs > limit && bin + 1 < bins.getBinCount()) {
            addOverflow(lane, last, bin + 1);
        }
        return next;
    }

    private void addOverflow(Lane lane, int index, int bin) {
        sampleCategories[bin] = lane.getCategory(index);
        busy[bin * CATEGORY_COUNT + lane.getCategory(index).ordinal()] += lane.getEndNs(index) - bins.getStartNs(bin);
    }

    private boolean isWide(Lane lane, int index) {
        return lane.getEndNs(index) - lane.getStartNs(index) >= bins.getMaxLengthNs();
    }

    public boolean isEmpty(int bin) {
        return sampleCategories[bin] == null;
    }

    public long getBusyNs(int bin, EventCategory category) {
        return busy[bin * CATEGORY_COUNT + category.ordinal()];
    }

    public long getTotalNs(int bin) {
        long totalNs = 0;
        for (int slot = bin * CATEGORY_COUNT; slot < (bin + 1) * CATEGORY_COUNT; slot++) {
            totalNs += busy[slot];
        }
        return totalNs;
    }

    /** Returns the category with the most time. The bin must not be empty. */
    public EventCategory getDominantCategory(int bin) {
        int index = bin * CATEGORY_COUNT;
        int best = Objects.requireNonNull(sampleCategories[bin]).ordinal();
        for (int category = 0; category < CATEGORY_COUNT; category++) {
            best = busy[index + category] > busy[index + best] ? category : best;
        }
        return CATEGORIES.get(best);
    }
}
