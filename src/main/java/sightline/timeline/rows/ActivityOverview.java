package sightline.timeline.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sightline.model.EventCategory;
import sightline.timeline.lanes.BusyTimeBins;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.TimeBins;
import sightline.timeline.view.Viewport;

/** The busy fractions of the hosts and the GPUs over the whole run, as means over the processes. */
public final class ActivityOverview {
    public static final int BIN_COUNT = 4096;

    private final List<double[][]> bands = new ArrayList<>();

    public ActivityOverview(Viewport whole, List<ProcessRows> processes) {
        List<ProcessRows> working =
                processes.stream().filter(ProcessRows::isWorker).toList();
        List<ProcessRows> visible = working.isEmpty() ? processes : working;
        TimeBins bins = new TimeBins(whole, BIN_COUNT);
        addBand(bins, visible.stream().map(ProcessRows::host).toList());
        addBand(bins, visible.stream().map(ProcessRows::gpu).toList());
    }

    private void addBand(TimeBins bins, List<List<Lane>> strips) {
        long count = strips.stream().filter(strip -> !strip.isEmpty()).count();
        if (count == 0) {
            return;
        }
        double[][] shares = new double[EventCategory.values().length][BIN_COUNT];
        BusyTimeBins busyTimeBins = new BusyTimeBins(bins);
        strips.stream().flatMap(List::stream).forEach(busyTimeBins::addAllEvents);
        for (EventCategory category : EventCategory.values()) {
            Arrays.setAll(
                    shares[category.ordinal()],
                    bin -> (double) busyTimeBins.getBusyNs(bin, category) / Math.max(1, bins.getLengthNs(bin)) / count);
        }
        bands.add(shares);
    }

    /** The host band precedes the GPU band. A band without events is omitted. */
    public int getBandCount() {
        return bands.size();
    }

    /** Returns the mean busy fraction of {@code category} in the bins {@code [from, to)}. */
    public double getBusyFraction(int band, EventCategory category, int from, int to) {
        double sum = 0;
        for (int bin = from; bin < to; bin++) {
            sum += bands.get(band)[category.ordinal()][bin];
        }
        return sum / (to - from);
    }
}
