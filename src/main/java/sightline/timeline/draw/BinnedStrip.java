package sightline.timeline.draw;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Gatherers;
import sightline.timeline.lanes.BusyTimeBins;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.TimeBins;
import sightline.util.Parallel;

/**
 * The events of one strip in a frame.
 *
 * @param wideEventsByLane the indexes of the events that are drawn as boxes; {@code busyTimes} has the others
 */
record BinnedStrip(List<Lane> lanes, BusyTimeBins busyTimes, List<IntList> wideEventsByLane) {
    /** Bounds the memory of an exported image with thousands of strips. */
    private static final int MAX_BATCH_SIZE = 64;

    static BinnedStrip binLanes(List<Lane> lanes, TimeBins bins) {
        BusyTimeBins busyTimes = new BusyTimeBins(bins);
        List<IntList> wideEventsByLane = new ArrayList<>();
        for (Lane lane : lanes) {
            IntList wideEvents = new IntArrayList();
            busyTimes.addShortEvents(lane, wideEvents::add);
            wideEventsByLane.add(wideEvents);
        }
        return new BinnedStrip(lanes, busyTimes, wideEventsByLane);
    }

    /** Returns the visible strips in the order of their rows. Binning is most of a frame's cost, so it uses all cores. */
    static Iterator<BinnedStrip> binVisibleStrips(FrameLayout frame, TimeBins bins) {
        List<List<Lane>> strips = frame.getVisibleRows().stream()
                .flatMap(row -> frame.getVisibleStrips(row).mapToObj(row.strips()::get))
                .toList();
        return strips.stream()
                .gather(Gatherers.windowFixed(MAX_BATCH_SIZE))
                .flatMap(batch -> Parallel.mapTasks(batch, lanes -> binLanes(lanes, bins)).stream())
                .iterator();
    }
}
