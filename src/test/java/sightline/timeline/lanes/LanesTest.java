package sightline.timeline.lanes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sightline.model.CudaCall;
import sightline.model.DerivedParts;
import sightline.model.EventCategory;
import sightline.model.EventColumns;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.MpiCallArguments;
import sightline.model.ProcessEvents;
import sightline.model.Recording;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.storage.cache.PartStore;
import sightline.testing.Traces;
import sightline.timeline.view.Viewport;

/** Compares lane packing and busy-time bins with brute-force loops over all events. */
class LanesTest {
    /** A process with a rank, from a job with several recordings. */
    private static final TracedProcess PROCESS = Traces.loadProcesses(Traces.openAndLoadRun(Traces.HEAT_NAIVE)).stream()
            .filter(process -> process.getRank().isPresent())
            .findFirst()
            .orElseThrow();

    private static final Recording RECORDING =
            Traces.openRun(Traces.NAIVE_RANK_0).recordings().getFirst();
    private static final List<CudaCall> LABELS = List.of(
            new CudaCall("cuLaunchKernel", 0), new CudaCall("cuMemcpyHtoD", 0), new CudaCall("cuCtxSynchronize", 0));

    private final Random random = new Random(3);

    /** Gaps and durations are log-uniformly distributed, and many are 0. */
    private LaneSource createRandomEvents(int count, boolean overlapping) {
        long[][] times = new long[count][];
        long now = 0;
        for (int row = 0; row < count; row++) {
            now += random.nextInt(1 << random.nextInt(random.nextInt(200) == 0 ? 14 : 5));
            times[row] = new long[] {now, now + random.nextInt(1 << random.nextInt(random.nextInt(100) == 0 ? 13 : 5))};
            now = overlapping ? now : times[row][1];
        }
        if (overlapping) {
            Arrays.sort(times, Comparator.<long[]>comparingLong(time -> time[0]).thenComparing(time -> -time[1]));
        }
        EventColumns.Builder columns = new EventColumns.Builder();
        Arrays.stream(times).forEach(time -> columns.addEvent(time[0], time[1], random.nextInt(LABELS.size()), false));
        columns.finishTrack(new TrackKey.HostThread(1));
        EventTable<CudaCall> calls = new EventTable<>(columns.build(Map.of()), LABELS);
        ProcessEvents events = new ProcessEvents(
                kind -> kind == EventKind.CUDA_CALLS ? calls : EventTable.createEmpty(), MpiCallArguments.NONE);
        return new LaneSource(
                RECORDING.createProcess(1, events, new DerivedParts(PartStore.NONE, Set.of())), EventKind.CUDA_CALLS);
    }

    private static List<Lane> packLanes(LaneSource source) {
        return LanePacker.packLanes(source, source.getEvents().getTracks().getFirst());
    }

    @Test
    void everyBinContainsExactBusyTime() {
        for (int round = 0; round < 400; round++) {
            boolean overlapping = round % 2 == 0;
            List<Lane> lanes = packLanes(createRandomEvents(1 + random.nextInt(1 << random.nextInt(13)), overlapping));
            Lane lane = round % 4 == 0 ? LanePacker.mergeLanes(lanes) : lanes.getFirst();
            long length = lane.getEndNs(lane.size() - 1) - lane.getStartNs(0) + 20;
            double span = Math.max(
                    Viewport.MIN_SPAN_NS, 1.3 * (double) length / (1 << random.nextInt(1 + random.nextInt(12))));
            Viewport view =
                    new Viewport(lane.getStartNs(0) + random.nextLong(length), random.nextDouble(), span).panBy(-0.5);
            assertBinsMatch(lane, new TimeBins(view, 1 + random.nextInt(120)), round % 3 == 0);
        }
    }

    private static void assertBinsMatch(Lane lane, TimeBins columns, boolean whole) {
        BusyTimeBins busyTimeBins = new BusyTimeBins(columns);
        List<Integer> boxes = new ArrayList<>();
        if (whole) {
            busyTimeBins.addAllEvents(lane);
        } else {
            busyTimeBins.addShortEvents(lane, boxes::add);
        }
        long[][] busy = new long[columns.getBinCount()][EventCategory.values().length];
        boolean[] used = new boolean[columns.getBinCount()];
        List<Integer> expectedBoxes = new ArrayList<>();
        for (int index = 0; index < lane.size(); index++) {
            long start = lane.getStartNs(index);
            long end = lane.getEndNs(index);
            boolean box = !whole && end - start >= columns.getMaxLengthNs();
            if (box && end > columns.getStartNs(0) && start < columns.getStartNs(columns.getBinCount())) {
                expectedBoxes.add(index);
            }
            for (int column = 0; column < columns.getBinCount() && !box; column++) {
                long overlap =
                        Math.min(end, columns.getStartNs(column + 1)) - Math.max(start, columns.getStartNs(column));
                busy[column][lane.getCategory(index).ordinal()] += Math.max(0, overlap);
                used[column] |=
                        overlap > 0 || (start >= columns.getStartNs(column) && start < columns.getStartNs(column + 1));
            }
        }
        assertThat(boxes).isEqualTo(expectedBoxes);
        for (int column = 0; column < columns.getBinCount(); column++) {
            int index = column;
            assertThat(Arrays.stream(EventCategory.values())
                            .mapToLong(category -> busyTimeBins.getBusyNs(index, category))
                            .toArray())
                    .isEqualTo(busy[column]);
            if (columns.getLengthNs(column) > 0) {
                assertThat(busyTimeBins.isEmpty(column)).isEqualTo(!used[column]);
            }
        }
    }

    @Test
    void eventIsAssignedToFirstFreeLane() {
        LaneSource source = createRandomEvents(5000, true);
        EventTable<?> events = source.getEvents();
        List<List<Integer>> expected = new ArrayList<>();
        for (int row = 0; row < events.size(); row++) {
            long start = events.getStartNs(row);
            int free = IntStream.range(0, expected.size())
                    .filter(lane -> events.getEndNs(
                                    expected.get(lane).get(expected.get(lane).size() - 1))
                            <= start)
                    .findFirst()
                    .orElse(expected.size());
            if (free == expected.size()) {
                expected.add(new ArrayList<>());
            }
            expected.get(free).add(row);
        }
        assertThat(packLanes(source).stream()
                        .map(lane -> IntStream.range(0, lane.size())
                                .mapToObj(lane::getRow)
                                .toList()))
                .containsExactlyElementsOf(expected);
    }

    @Test
    void mergedLanesCountOverlapOnce() {
        LaneSource source = createRandomEvents(3000, true);
        EventTable<?> events = source.getEvents();
        BitSet instants = new BitSet();
        IntStream.range(0, events.size())
                .forEach(row -> instants.set((int) events.getStartNs(row), (int) events.getEndNs(row)));
        Lane merged = LanePacker.mergeLanes(packLanes(source));
        assertThat(IntStream.range(0, merged.size())
                        .mapToLong(index -> merged.getEndNs(index) - merged.getStartNs(index))
                        .sum())
                .isEqualTo(instants.cardinality());
    }
}
