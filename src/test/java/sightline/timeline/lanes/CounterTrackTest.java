package sightline.timeline.lanes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.model.CopyKind;
import sightline.testing.TraceBuilder;
import sightline.timeline.Timelines;
import sightline.timeline.view.Viewport;
import sightline.util.TimeRange;

class CounterTrackTest {
    @TempDir
    Path directory;

    @Test
    void bytesInFlightEqualSizeOfActiveCopies() {
        Random random = new Random(5);
        long[] level = new long[30_000];
        TraceBuilder trace = new TraceBuilder();
        for (int copy = 0; copy < 1500; copy++) {
            int start = 1 + random.nextInt(19_000);
            int end = start + random.nextInt(40);
            long bytes = 1 + random.nextInt(1000);
            trace.setStream(0, random.nextInt(3)).addCopy(CopyKind.HOST_TO_DEVICE, bytes, start, end);
            for (int time = start; time < end; time++) {
                level[time] += bytes;
            }
        }
        CounterTrack graph = Timelines.findRow(Timelines.createTimeline(trace, directory), "In flight")
                .findCounter()
                .orElseThrow();

        assertThat(graph.getPeak()).isEqualTo(Arrays.stream(level).max().orElseThrow());
        for (int round = 0; round < 200; round++) {
            Viewport view = new Viewport(random.nextInt(9000), 0, 50 + random.nextInt(20_000 >> random.nextInt(8)));
            TimeBins columns = new TimeBins(view, 1 + random.nextInt(50));
            graph.forEachBin(columns, (column, peak, mean) -> {
                LongSummaryStatistics expected = Arrays.stream(
                                level, (int) columns.getStartNs(column), (int) columns.getStartNs(column + 1))
                        .summaryStatistics();
                assertThat(peak).isEqualTo(expected.getMax());
                assertThat(mean).isCloseTo(expected.getAverage(), within(1e-6));
            });
        }
    }

    @Test
    void memoryInUseEqualsAllocatedMinusFreed() {
        TraceBuilder trace = new TraceBuilder().addCall("cuMemAlloc", 1, 900);
        long[][] changes = {{100, 2, 0, 1000}, {200, 2, 0, 500}, {250, 1, 0, 9999}, {300, 2, 1, 1000}};
        for (long[] change : changes) {
            trace.addRow(
                    "CUDA_GPU_MEMORY_USAGE_EVENTS",
                    "start",
                    change[0],
                    "memKind",
                    change[1],
                    "memoryOperationType",
                    change[2],
                    "bytes",
                    change[3],
                    "globalPid",
                    100L << 24,
                    "deviceId",
                    0);
        }
        CounterTrack graph = Timelines.findRow(Timelines.createTimeline(trace, directory), "Memory")
                .findCounter()
                .orElseThrow();

        assertThat(Arrays.stream(new long[] {50, 150, 270, 400})
                        .map(time -> graph.getPeak(new TimeRange(time, time + 1))))
                .containsExactly(0L, 1000L, 1500L, 500L);
    }
}
