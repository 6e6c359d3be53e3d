package sightline.report.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.scope.Scope;
import sightline.model.CopyKind;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.table.RowFilter;
import sightline.table.RowSelection;
import sightline.table.Table;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;
import sightline.util.TimeRange;

class EventTraceReportTest {
    @TempDir
    Path directory;

    private static Table buildEvents(Run run, Scope scope, String filter) {
        return new RowSelection(RowFilter.parseFilters(filter), Optional.empty())
                .selectRows(Traces.buildTable(run, scope, "event_trace"), new Progress());
    }

    private Run writeAsyncUpload() {
        return Traces.openRun(new TraceBuilder()
                .setRank(2)
                .addNvtx("step 1", 100, 900)
                .addNvtx("halo", 150, 400)
                .addOpenAcc(OpenAccKind.UPDATE, "a.c", 7, 200, 300)
                .addOpenAcc(OpenAccKind.ENQUEUE_UPLOAD, "a.c", 9, "u", 210, 290)
                .addCall("cuMemcpyHtoDAsync", 220, 280)
                .setStream(0, 14)
                .addCopy(CopyKind.HOST_TO_DEVICE, 64, 1000, 1500)
                .writeTo(directory.resolve("t.sqlite")));
    }

    @Test
    void gpuWorkHasTheDirectiveAndTheRangesOfItsLaunch() {
        assertThat(Traces.formatRows(
                        buildEvents(writeAsyncUpload(), Scope.ALL, ""),
                        "Rank",
                        "Kind",
                        "Start (ns)",
                        "Duration (ns)",
                        "Thread",
                        "GPU",
                        "Stream",
                        "Bytes",
                        "Location",
                        "Variable",
                        "NVTX Path"))
                .containsExactly(
                        "2 nvtx 100 800 100 - - - - - step 1",
                        "2 nvtx 150 250 100 - - - - - step 1/halo",
                        "2 openacc 200 100 100 - - - a.c:7 - step 1/halo",
                        "2 openacc 210 80 100 - - - a.c:9 u step 1/halo",
                        "2 cuda_api 220 60 100 - - - a.c:7 u step 1/halo",
                        "2 memcpy 1000 500 100 0 14 64 a.c:7 u step 1/halo");
    }

    @Test
    void scopeClipsAndSelectsEvents() {
        Run run = writeAsyncUpload();
        assertThat(Traces.formatRows(
                        buildEvents(run, Scope.ALL.withTime(new TimeRange(350, 1100)), ""),
                        "Kind",
                        "Start (ns)",
                        "Duration (ns)"))
                .containsExactly("nvtx 350 550", "nvtx 350 50", "memcpy 1000 100");
        assertThat(Traces.formatRows(
                        buildEvents(run, Scope.ALL.withNvtx("halo").withFoldCounters(true), "kind=memcpy"),
                        "Duration (ns)",
                        "NVTX Path"))
                .containsExactly("500 step N/halo");
    }

    @Test
    void pathOfUnpoppedRangesIsBounded() {
        TraceBuilder builder = new TraceBuilder();
        IntStream.range(0, 100).forEach(index -> builder.addNvtx("r", 10 + index, 1000));
        assertThat(Traces.formatRows(
                                buildEvents(
                                        Traces.openRun(builder.writeTo(directory.resolve("t.sqlite"))), Scope.ALL, ""),
                                "NVTX Path")
                        .getLast())
                .isEqualTo("…" + "/r".repeat(32));
    }

    /** The summaries are verified against nsys and reference models, and are computed by other sweeps. */
    @ParameterizedTest
    @ValueSource(strings = {"assets/samples/heat-naive", "assets/samples/heat-tuned"})
    void eventsAddUpToTheSummaries(Path trace) {
        Run run = Traces.openRun(trace);
        Map<String, Long> kernelTimes =
                Traces.getTotals(Traces.buildTable(run, "openacc_line_sum"), "Kernel Time (ns)", "Location");
        kernelTimes.values().removeIf(timeNs -> timeNs == 0);
        assertThat(Traces.getTotals(buildEvents(run, Scope.ALL, "kind=kernel"), "Duration (ns)", "Location"))
                .isNotEmpty()
                .isEqualTo(kernelTimes);
        assertThat(Traces.getTotals(buildEvents(run, Scope.ALL, "wait>0"), "Wait (ns)", "Rank", "Name"))
                .isNotEmpty()
                .isEqualTo(Traces.getTotals(Traces.buildTable(run, "mpi_wait_sum"), "Wait Time (ns)", "Rank", "Name"));
        assertThat(Traces.sumColumn(buildEvents(run, Scope.ALL, "kind=kernel nvtx_path~/stencil"), "Duration (ns)"))
                .isPositive()
                .isEqualTo(Traces.getTotals(Traces.buildTable(run, "nvtx_kern_sum"), "Total Time (ns)", "NVTX Range")
                        .get(":stencil"));
    }

    @Test
    void messagesHaveTheirPeersAndSizes() {
        Run run = Traces.openRun(Traces.HEAT_TUNED);
        assertThat(Traces.getTotals(buildEvents(run, Scope.ALL, "name=MPI_Isend peer!="), "Bytes", "Rank", "Peer"))
                .hasSize(6)
                .isEqualTo(Traces.getTotals(
                        Traces.buildTable(run, "mpi_comm_sum"), "Total (bytes)", "Sender", "Receiver"));
    }

    @Test
    void waitOfAnUnmatchedCallIsUnknown() {
        assertThat(Traces.formatRows(
                        buildEvents(Traces.openRun(Traces.NAIVE_RANK_0), Scope.ALL, "name=MPI_Sendrecv"), "Wait (ns)"))
                .isNotEmpty()
                .containsOnly("-");
    }
}
