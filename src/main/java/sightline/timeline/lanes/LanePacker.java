package sightline.timeline.lanes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import sightline.model.EventTable;
import sightline.model.Track;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;

/** Distributes events over lanes, so that those of one lane do not overlap. */
public final class LanePacker {
    private LanePacker() {}

    public static List<Lane> packLanes(LaneSource source, Track track) {
        EventTable<?> events = source.getEvents();
        int row = track.from() + 1;
        while (row < track.to() && events.getStartNs(row) >= events.getEndNs(row - 1)) {
            row++;
        }
        return row == track.to()
                ? List.of(new Lane(source, RowList.fromRange(track.from(), track.to())))
                : packLanes(source, track.size(), index -> track.from() + index);
    }

    /**
     * Puts each row, in track order, into the first lane that is free at its start. For nested events that is their
     * depth, and overlapping ranges get the minimum number of lanes.
     */
    public static List<Lane> packLanes(LaneSource source, int count, IntUnaryOperator rowProvider) {
        EventTable<?> events = source.getEvents();
        LaneAllocator allocator = new LaneAllocator();
        List<LongColumnBuilder> rowsByLane = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int row = rowProvider.applyAsInt(index);
            int lane = allocator.allocateLane(events.getStartNs(row), events.getEndNs(row));
            if (lane == rowsByLane.size()) {
                rowsByLane.add(new LongColumnBuilder());
            }
            rowsByLane.get(lane).add(row);
        }
        return rowsByLane.stream()
                .map(rows -> new Lane(source, RowList.fromColumn(rows.build())))
                .toList();
    }

    /** Returns the union of lanes of one table. Time that several events cover counts once. */
    public static Lane mergeLanes(List<Lane> lanes) {
        if (lanes.size() == 1) {
            return lanes.getFirst();
        }
        LaneSource source = lanes.getFirst().getSource();
        EventTable<?> events = source.getEvents();
        PairSorter rowsByStart = new PairSorter();
        for (Lane lane : lanes) {
            for (int index = 0; index < lane.size(); index++) {
                rowsByStart.addPair(events.getStartNs(lane.getRow(index)), lane.getRow(index));
            }
        }
        LongColumnBuilder rows = new LongColumnBuilder();
        long[] coveredNs = {Long.MIN_VALUE};
        rowsByStart.forEachSorted((_, row) -> {
            if (events.getEndNs((int) row) > coveredNs[0]) {
                coveredNs[0] = events.getEndNs((int) row);
                rows.add(row);
            }
        });
        return new Lane(source, RowList.fromColumn(rows.build()));
    }

    /** Returns {@code lane} without the events that start during an event of {@code other}. */
    public static Lane excludeOverlapping(Lane lane, Lane other) {
        int[] cursor = {0};
        return lane.filterEvents(index -> {
            long startNs = lane.getStartNs(index);
            while (cursor[0] < other.size() && other.getEndNs(cursor[0]) <= startNs) {
                cursor[0]++;
            }
            return cursor[0] == other.size() || other.getStartNs(cursor[0]) > startNs;
        });
    }

    /** A segment tree of the times at which the lanes become free. It finds the first free lane in logarithmic time. */
    private static final class LaneAllocator {
        private int capacity = 1;
        private long[] freeFrom = {Long.MIN_VALUE, Long.MIN_VALUE};

        int allocateLane(long startNs, long endNs) {
            if (freeFrom[1] > startNs) {
                growCapacity();
            }
            int node = 1;
            while (node < capacity) {
                node = freeFrom[2 * node] <= startNs ? 2 * node : 2 * node + 1;
            }
            freeFrom[node] = endNs;
            for (int parent = node / 2; parent > 0; parent /= 2) {
                updateNode(parent);
            }
            return node - capacity;
        }

        private void growCapacity() {
            long[] old = freeFrom;
            freeFrom = new long[4 * capacity];
            Arrays.fill(freeFrom, Long.MIN_VALUE);
            System.arraycopy(old, capacity, freeFrom, 2 * capacity, capacity);
            capacity *= 2;
            for (int node = capacity - 1; node > 0; node--) {
                updateNode(node);
            }
        }

        private void updateNode(int node) {
            freeFrom[node] = Math.min(freeFrom[2 * node], freeFrom[2 * node + 1]);
        }
    }
}
