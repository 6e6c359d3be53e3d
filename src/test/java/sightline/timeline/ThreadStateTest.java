package sightline.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.model.Run;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.lanes.CounterTrack;
import sightline.util.TimeRange;

class ThreadStateTest {
    private static void addSwitch(TraceBuilder trace, long timeNs, int isIn) {
        trace.addRow("SCHED_EVENTS", "start", timeNs, "isSchedIn", isIn, "globalTid", trace.getGlobalTid());
    }

    @Test
    void contextSwitchesBecomeIntervalsAndACounter(@TempDir Path directory) {
        TraceBuilder trace = new TraceBuilder().addNvtx("main", 1000, 9000);
        addSwitch(trace, 9000, 0);
        addSwitch(trace, 1000, 1);
        addSwitch(trace, 4000, 0);
        addSwitch(trace, 6000, 1);
        // This thread runs when the recording starts, and again when it stops.
        addSwitch(trace.setThread(2), 2000, 0);
        addSwitch(trace, 5000, 1);
        Run run = Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite")));

        assertThat(Traces.formatRows(Traces.buildTable(run, "event_trace"), "Kind", "Start (ns)", "Duration (ns)"))
                .containsExactlyInAnyOrder(
                        "nvtx 1000 8000",
                        "thread_state 1000 3000",
                        "thread_state 6000 3000",
                        "thread_state 1000 1000",
                        "thread_state 5000 4000");
        CounterTrack cores = CounterTrack.createRunningThreads(
                        Traces.loadProcesses(run).getFirst())
                .orElseThrow();
        assertThat(LongStream.of(1500, 3000, 4500, 5500, 7000)
                        .map(timeNs -> cores.getPeak(new TimeRange(timeNs, timeNs + 1))))
                .containsExactly(2L, 1L, 0L, 1L, 2L);
    }
}
