package sightline.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.timeline.select.EventDetails;
import sightline.util.Progress;

class EventKindTest {
    private static Timeline openTimeline(Run run) {
        return Timeline.buildTimeline(Traces.loadRun(run), new Progress());
    }

    @Test
    void cudaSynchronizationsHaveADeviceRowAndTheirColumnsInTheDetails() {
        Timeline timeline = openTimeline(Traces.openRun(Traces.CUDA_MIX));
        List<EventRef> events = Timelines.findEvents(timeline, "Synchronization");

        // The export has 45 waits for an event, and 46 for a stream.
        assertThat(events).hasSize(91).allMatch(event -> event.getDescriptor().getCategory() == EventCategory.WAIT);
        assertThat(timeline.findLanePosition(events.getFirst())
                        .orElseThrow()
                        .row()
                        .getPath())
                .endsWith("GPU 0 › Synchronization");
        List<EventDetails> details = events.stream()
                .map(event -> EventDetails.describeEvent(event, timeline, new Progress()))
                .toList();
        assertThat(details).extracting(EventDetails::kind).containsOnly("CUDA synchronization");
        List<String> factNames = details.stream()
                .flatMap(item -> item.properties().stream())
                .map(EventDetails.Property::name)
                .toList();
        assertThat(factNames).filteredOn("CUDA event"::equals).hasSize(45);
        assertThat(factNames).filteredOn("Stream"::equals).hasSize(46);
    }

    @Test
    void cublasCallsHaveAThreadRowAndProfilerMarksAreSkipped(@TempDir Path directory) {
        Path file = TraceBuilder.editDatabase(
                Traces.CUDA_MIX,
                directory.resolve("cublas.sqlite"),
                "CREATE TABLE CUBLAS_EVENTS (start, end, eventClass, globalTid, nameId)",
                "INSERT INTO StringIds VALUES (900001, 'cublasDgemm_v2')",
                "INSERT INTO CUBLAS_EVENTS SELECT start, end, 29, globalTid, 900001 FROM CUPTI_ACTIVITY_KIND_RUNTIME LIMIT 2",
                "INSERT INTO CUBLAS_EVENTS SELECT start, start, 35, globalTid, nameId FROM CUBLAS_EVENTS");
        Timeline timeline = openTimeline(Traces.openRun(file));

        assertThat(Timelines.findEvents(timeline, "cublasDgemm_v2")).hasSize(2).allSatisfy(event -> {
            assertThat(timeline.findLanePosition(event).orElseThrow().row().getTitle())
                    .isEqualTo("cuBLAS");
            assertThat(EventDetails.describeEvent(event, timeline, new Progress())
                            .kind())
                    .isEqualTo("cuBLAS call");
        });
    }

    @Test
    void streamsOfDifferentGreenContextsAreSeparateTracks(@TempDir Path directory) {
        Path file = new TraceBuilder()
                .addGpuWork("MEMSET", 10, 20, "greenContextId", 1)
                .addGpuWork("MEMSET", 30, 40, "greenContextId", 2)
                .writeTo(directory.resolve("green.sqlite"));
        assertThat(Traces.loadProcesses(Traces.openRun(file))
                        .getFirst()
                        .getEvents()
                        .getGpuWork()
                        .getTracks())
                .extracting(track -> ((TrackKey.GpuStream) track.key()).greenContext())
                .containsExactly(1L, 2L);
    }
}
