package sightline.timeline.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.timeline.Timelines.US;
import static sightline.timeline.Timelines.findRow;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.model.EventKind;
import sightline.table.Column;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.timeline.lanes.Lane;
import sightline.util.TimeRange;

class RowsTest {
    @TempDir
    Path directory;

    private static List<RowBounds> layOutRows(RowTree tree) {
        return new RowLayout(tree, 1).findRowsBetween(false, 0, Integer.MAX_VALUE);
    }

    private static List<String> formatTree(RowTree tree) {
        return layOutRows(tree).stream()
                .map(row -> " ".repeat(row.depth()) + row.title())
                .toList();
    }

    private static List<TimeRange> getEventTimes(List<Lane> strip) {
        return strip.stream()
                .flatMap(lane -> IntStream.range(0, lane.size())
                        .mapToObj(index -> new TimeRange(lane.getStartNs(index), lane.getEndNs(index))))
                .toList();
    }

    @Test
    void firstRankIsExpandedInSmallJob() {
        assertThat(formatTree(
                        new RowTree(Timelines.openTimeline(Traces.HEAT_NAIVE).getRoots())))
                .containsExactly(
                        "Rank 0",
                        " NVTX",
                        " OpenACC",
                        " CUDA API",
                        " MPI",
                        " Profiler",
                        " GPU 0",
                        "  NVTX on GPU",
                        "  Stream 7",
                        "  In flight",
                        "  Synchronization",
                        " 3 helper threads",
                        "Rank 1",
                        "Rank 2",
                        "Rank 3");
    }

    @Test
    void auxiliaryProcessesAndThreadsStartCollapsed() {
        TraceBuilder trace = new TraceBuilder().addCall("cuInit", 1, 9);
        trace.setThread(101)
                .addCall("cuLaunchKernel", 20, 30)
                .addCall("cuLaunchKernel", 40, 50)
                .setThread(102)
                .addCall("cuLaunchKernel", 20, 30);
        trace.setThread(103).addThreadEvent("OSRT_API", 1, 99, "nameId", trace.internString("poll"));
        trace.setProcess(50).addThreadEvent("OSRT_API", 1, 99, "nameId", trace.internString("waitpid"));
        RowTree tree = new RowTree(Timelines.createTimeline(trace, directory).getRoots());

        assertThat(formatTree(tree))
                .containsExactly(
                        "Process (100)",
                        " Thread 100",
                        "  CUDA API",
                        " Thread 101",
                        " Thread 102",
                        " 1 helper thread",
                        "1 other process");
        tree.expandAll();
        assertThat(formatTree(tree)).filteredOn("  CUDA API"::equals).hasSize(3);
        assertThat(formatTree(tree)).endsWith(" 1 helper thread", "1 other process");
    }

    @Test
    void everyEventHasExactlyOneLanePosition() {
        Timeline timeline = Timelines.openTimeline(Traces.CUDA_MIX);
        assertThat(Timelines.getEvents(timeline)
                        .filter(event ->
                                event.table() != event.process().getEvents().getTable(EventKind.GPU_MEMORY)))
                .isNotEmpty()
                .allSatisfy(event -> assertThat(
                                timeline.findLanePosition(event).flatMap(trackKey -> trackKey.findNeighbor(0)))
                        .contains(event));
        assertThat(timeline.getEventRows())
                .extracting(TimelineRow::getTitle)
                .contains("NVTX solver", "NVTX start/end", "NVTX marks", "Unified memory");
    }

    @Test
    void collapsedRankShowsDirectivesAboveGpuWork() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        RowTree tree = new RowTree(timeline.getRoots());
        tree.collapseAll();

        assertThat(layOutRows(tree)).hasSize(1);
        List<List<Lane>> strips = layOutRows(tree).getFirst().strips();
        assertThat(getEventTimes(strips.getFirst()))
                .hasSize(6)
                .startsWith(new TimeRange(200 * US, 600 * US), new TimeRange(700 * US, 850 * US));
        assertThat(getEventTimes(strips.get(1)))
                .hasSize(6)
                .startsWith(new TimeRange(400 * US, 500 * US), new TimeRange(750 * US, 800 * US));
    }

    @Test
    void projectedRangesSpanTheirGpuWork() {
        TraceBuilder trace = new TraceBuilder()
                .addNvtx("outer", 10, 100)
                .addNvtx("inner", 50, 90)
                .addNvtx("idle", 200, 300);
        trace.addCall("cuLaunchKernel", 20, 30)
                .addKernel("a", 1000, 1100)
                .addCall("cuLaunchKernel", 60, 70)
                .addKernel("b", 1500, 1700);
        trace.setStream(1, 9).addCall("cuLaunchKernel", 92, 95).addKernel("elsewhere", 5000, 6000);
        Timeline timeline = Timelines.createTimeline(trace, directory);

        assertThat(findRow(timeline, "GPU 0 › NVTX on GPU").getStrips())
                .map(RowsTest::getEventTimes)
                .containsExactly(List.of(new TimeRange(1000, 1700)), List.of(new TimeRange(1500, 1700)));
        assertThat(findRow(timeline, "GPU 1 › NVTX on GPU").getStrips())
                .map(RowsTest::getEventTimes)
                .containsExactly(List.of(new TimeRange(5000, 6000)));
    }

    @Test
    void overlappingRangesUseSeparateLanes() {
        TraceBuilder trace =
                new TraceBuilder().addNvtx("a", 10, 50).addNvtx("b", 30, 80).addNvtx("c", 60, 90);
        assertThat(findRow(Timelines.createTimeline(trace, directory), "NVTX").getStrips())
                .map(RowsTest::getEventTimes)
                .containsExactly(List.of(new TimeRange(10, 50), new TimeRange(60, 90)), List.of(new TimeRange(30, 80)));
    }

    @Test
    void filterExpandsAncestorsTemporarily() {
        RowTree tree = new RowTree(
                Timelines.createTimeline(Timelines.createRing(3, 1), directory).getRoots());
        List<String> before = formatTree(tree);

        tree.setFilter(" mpi");
        assertThat(formatTree(tree)).containsExactly("Rank 0", " MPI", "Rank 1", " MPI", "Rank 2", " MPI");
        tree.setFilter("");
        assertThat(formatTree(tree)).isEqualTo(before);
    }

    @Test
    void largeJobHasCompactRowsSortedByRankOrMetric() {
        Timeline timeline = Timelines.createTimeline(Timelines.createRing(12, 2), directory);
        RowTree tree = new RowTree(timeline.getRoots());
        assertThat(formatTree(tree))
                .isEqualTo(
                        IntStream.range(0, 12).mapToObj(rank -> "Rank " + rank).toList());
        assertThat(layOutRows(tree))
                .allMatch(row -> row.height() <= 16 && row.strips().size() == 1);

        tree.setOrder(
                new RankOrder(Column.createDuration("MPI Time (ns)"), Map.of(9, 198_000, 10, 220_000, 11, 242_000)));
        assertThat(formatTree(tree)).startsWith("Rank 11", "Rank 10", "Rank 9");
        assertThat(layOutRows(tree).getFirst().detail()).isEqualTo("242.00 µs");
    }

    @Test
    void rankHeaderSticksUntilNextRankReachesIt() {
        RowTree tree = new RowTree(Timelines.openTimeline(Traces.HEAT_NAIVE).getRoots());
        tree.expandAll();
        RowLayout layout = new RowLayout(tree, 1);
        int second = layOutRows(tree).stream()
                .filter(row -> row.title().equals("Rank 1"))
                .findFirst()
                .orElseThrow()
                .top();

        assertThat(layout.findStickyHeader(0)).isEmpty();
        assertThat(layout.findStickyHeader(100).map(row -> row.title() + " at " + row.top()))
                .contains("Rank 0 at 100");
        assertThat(layout.findStickyHeader(second - 5).map(RowBounds::getBottom))
                .contains(second);
        assertThat(layout.findStickyHeader(second + 5).map(RowBounds::title)).contains("Rank 1");
    }
}
