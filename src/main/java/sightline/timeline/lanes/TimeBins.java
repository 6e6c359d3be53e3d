package sightline.timeline.lanes;

import java.util.Arrays;
import sightline.timeline.view.Viewport;

/** Divides a viewport into bins of equal width, with boundaries at whole nanoseconds. */
public final class TimeBins {
    private final long[] edges;
    private final long maxLengthNs;

    public TimeBins(Viewport view, int count) {
        edges = new long[count + 1];
        Arrays.setAll(edges, bin -> view.getFirstTimeAtOrAfter((double) bin / count));
        long maximum = 1;
        for (int bin = 0; bin < count; bin++) {
            maximum = Math.max(maximum, getLengthNs(bin));
        }
        maxLengthNs = maximum;
    }

    public int getBinCount() {
        return edges.length - 1;
    }

    /** Also accepts the bin count, for the end of the last bin. */
    public long getStartNs(int bin) {
        return edges[bin];
    }

    public long getLengthNs(int bin) {
        return edges[bin + 1] - edges[bin];
    }

    /** An event of this duration is at least one bin wide. */
    public long getMaxLengthNs() {
        return maxLengthNs;
    }
}
