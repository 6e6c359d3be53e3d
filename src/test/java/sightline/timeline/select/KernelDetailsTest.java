package sightline.timeline.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.model.EventRef;
import sightline.model.Run;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.timeline.rows.ProcessRows;
import sightline.util.Progress;

class KernelDetailsTest {
    @TempDir
    Path directory;

    private static Timeline openTimeline(Run run) {
        return Timeline.buildTimeline(Traces.loadRun(run), new Progress());
    }

    private static Map<String, String> describeLaunch(Timeline timeline, String name, int index) {
        EventRef event = Timelines.findEvents(timeline, name).stream()
                .sorted(Comparator.comparingLong(launch -> launch.getTimeRange().fromNs()))
                .toList()
                .get(index);
        return EventDetails.describeEvent(event, timeline, new Progress()).properties().stream()
                .collect(Collectors.toMap(
                        EventDetails.Property::name, EventDetails.Property::value, (first, _) -> first));
    }

    private static List<String> listRows(Run run) {
        return Traces.loadProcesses(run).stream()
                .flatMap(process -> ProcessRows.loadRows(process).row().streamSubtree())
                .map(row -> (row.getTitle() + " " + row.getDetail()).strip())
                .toList();
    }

    @Test
    void detailsHaveOccupancySpillsAndNcuCommand() {
        Timeline timeline = openTimeline(Traces.openRun(Traces.LAUNCHES));

        assertThat(describeLaunch(timeline, "many_registers(float *, int)", 0))
                .containsEntry("Occupancy", "25%, limited by registers")
                .doesNotContainKey("Spills");
        assertThat(describeLaunch(timeline, "spills(float *, int)", 2))
                .containsEntry("Spills", "512 B a thread (inferred)")
                .hasEntrySatisfying(
                        "Profile it",
                        command -> assertThat(command)
                                .startsWith("ncu --set full --kernel-name spills --launch-skip 2 --launch-count 1 ")
                                .endsWith("launches ARGUMENTS"));
    }

    @Test
    void ncuCommandQuotesNamesAndTellsTemplateInstancesApart() {
        TraceBuilder trace =
                new TraceBuilder().addRow("META_DATA_CAPTURE", "name", "PROCESS_0:COMMAND", "value", "/my runs/app");
        trace.addCall("cudaLaunchKernel", 1, 2).addKernel("main$_omp_fn$0", 10, 20);
        for (String type : List.of("i", "f")) {
            trace.addCall("cudaLaunchKernel", 3, 4)
                    .addGpuWork(
                            "KERNEL",
                            30,
                            40,
                            "demangledName",
                            trace.internString("add<" + type + ">"),
                            "shortName",
                            trace.internString("add"),
                            "mangledName",
                            trace.internString("_Z3addI" + type + "Evv"));
        }
        Timeline timeline = openTimeline(Traces.openRun(trace.writeTo(directory.resolve("t.sqlite"))));

        assertThat(describeLaunch(timeline, "main$_omp_fn$0", 0).get("Profile it"))
                .isEqualTo(
                        "ncu --set full --kernel-name 'main$_omp_fn$0' --launch-skip 0 --launch-count 1 '/my runs/app'");
        assertThat(describeLaunch(timeline, "add<f>", 0).get("Profile it"))
                .contains("--kernel-name-base mangled --kernel-name _Z3addIfEvv --launch-skip 0");
    }

    @Test
    void metricsThatAreNotAlwaysZeroAreCounterRows() {
        assertThat(listRows(Traces.openRun(Traces.LAUNCHES)))
                .contains("GPU 0 metrics", "DRAM Read Bandwidth ≤ 37%", "GPC Clock Frequency ≤ 1,980 MHz")
                .noneMatch(row -> row.startsWith("Pixel"));
    }

    @Tag("shared")
    @Test
    void streamsHaveTheirNamesAndQueues() {
        assertThat(listRows(SharedTraces.openRun("path-first"))).contains("interior Stream 13", "boundary Stream 14");
        assertThat(listRows(SharedTraces.openRun("acc-f-async-on")))
                .contains("Stream 7", "Stream 13 async :80", "Stream 14 async :109");
    }
}
