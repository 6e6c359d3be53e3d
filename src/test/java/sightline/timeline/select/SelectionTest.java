package sightline.timeline.select;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.timeline.Timelines.findEvents;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.scope.Scope;
import sightline.model.EventRef;
import sightline.model.SourceLocation;
import sightline.model.TracedProcess;
import sightline.testing.TraceBuilder;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.util.LogHistogram;
import sightline.util.Progress;
import sightline.util.TimeRange;

class SelectionTest {
    @TempDir
    Path directory;

    private static List<String> getProperties(Timeline timeline, EventRef event) {
        return EventDetails.describeEvent(event, timeline, new Progress()).properties().stream()
                .map(fact -> fact.name() + ": " + fact.value())
                .toList();
    }

    @Test
    void selectingAnyEventHighlightsWholeFlow() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        List<EventRef> members = Stream.of("compute a.c:10", "launch a.c:10", "cuLaunchKernel", "saxpy")
                .map(name -> findEvents(timeline, name).get(1))
                .toList();

        for (EventRef member : members) {
            EventFlow flow = EventFlow.traceFlow(member, timeline.getMessageIndex());
            assertThat(flow.members()).startsWith(member).containsExactlyInAnyOrderElementsOf(members);
            assertThat(flow.links())
                    .containsExactlyInAnyOrder(
                            new EventFlow.Link(members.get(1), members.get(2)),
                            new EventFlow.Link(members.get(2), members.get(3)));
            int index = members.indexOf(member);
            assertThat(flow.findPrevious())
                    .isEqualTo(index == 0 ? Optional.empty() : Optional.of(members.get(index - 1)));
            assertThat(flow.findNext())
                    .isEqualTo(index == 3 ? Optional.empty() : Optional.of(members.get(Math.max(2, index + 1))));
        }
    }

    @Test
    void workWithoutApiCallIsSingleEventFlow() {
        Timeline timeline = Timelines.createTimeline(new TraceBuilder().addKernel("orphan", 5, 9), directory);
        EventRef kernel = findEvents(timeline, "orphan").getFirst();
        assertThat(EventFlow.traceFlow(kernel, timeline.getMessageIndex()))
                .isEqualTo(new EventFlow(List.of(kernel), List.of()));
        assertThat(getProperties(timeline, kernel)).noneMatch(fact -> fact.startsWith("Launch"));
    }

    @Test
    void detailsListKnownProperties() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        EventRef kernel = findEvents(timeline, "saxpy").get(1);

        assertThat(EventOrigins.findSourceLocation(kernel)).contains(new SourceLocation("a.c", 10));
        assertThat(getProperties(timeline, kernel))
                .contains(
                        "Duration: 200.00 µs",
                        "Grid: 64",
                        "Block: 128",
                        "Launch delay: 140.00 µs",
                        "Launched by: cuLaunchKernel",
                        "Inside: compute a.c:10",
                        "NVTX range: step",
                        "Start: 1.4 ms",
                        "End: 1.6 ms");
        assertThat(getProperties(timeline, findEvents(timeline, "HtoD").getFirst()))
                .contains("Bytes: 200.0 kB", "Bandwidth: 4.0 GB/s");
        assertThat(getProperties(
                        timeline, findEvents(timeline, "compute a.c:10").getFirst()))
                .contains("Exclusive: 300.00 µs", "Launched: saxpy");
        assertThat(getProperties(timeline, findEvents(timeline, "step").getFirst()))
                .contains("GPU time: 150.00 µs in 2 operations", "Copied: 200.0 kB");
    }

    @Test
    void messageLinksToPeerEvent() {
        Timeline timeline = Timelines.createTimeline(Timelines.createRing(3, 1), directory);
        EventRef send = findEvents(timeline, "MPI_Send").get(2);
        EventRef receive = findEvents(timeline, "MPI_Recv").getFirst();

        assertThat(EventFlow.traceFlow(send, timeline.getMessageIndex()).findNext())
                .contains(receive);
        assertThat(EventFlow.traceFlow(receive, timeline.getMessageIndex()).findPrevious())
                .contains(send);
        assertThat(getProperties(timeline, send))
                .contains("To: peer 0, tag 5, 4.0 kB", "Received by: Rank 0, MPI_Recv");
        assertThat(getProperties(timeline, receive))
                .contains("From: peer 2, tag 5, 4.0 kB", "Sent by: Rank 2, MPI_Send");
    }

    @Test
    void histogramGroupsNumberedNames() {
        TraceBuilder trace = new TraceBuilder()
                .addNvtx("step 1", 0, 9)
                .addNvtx("step 2", 100, 199)
                .addNvtx("step 3", 1000, 10_999)
                .addNvtx("stepper", 20_000, 20_005);
        Timeline timeline = Timelines.createTimeline(trace.addCall("step 4", 1, 2), directory);
        EventRef event = findEvents(timeline, "step 2").getFirst();
        List<TracedProcess> processes = timeline.getLoadedRun().processes();
        SameNameStats all = SameNameStats.computeStats(event, processes, Scope.ALL, new Progress())
                .orElseThrow();
        assertThat(SameNameStats.computeStats(
                                event, processes, Scope.ALL.withTime(new TimeRange(100, 2000)), new Progress())
                        .map(SameNameStats::totalNs))
                .contains(99L + 1000);
        LogHistogram histogram = all.histogram();

        assertThat(all.formatSummary())
                .isEqualTo("Median 99 ns, total 10.11 µs. This one is longer than 50% of the others.");
        assertThat(IntStream.range(0, histogram.getBinCount()).filter(bin -> histogram.getCount(bin) == 1))
                .containsExactly(0, histogram.getBinCount() / 3, histogram.getBinCount() - 1);
    }
}
