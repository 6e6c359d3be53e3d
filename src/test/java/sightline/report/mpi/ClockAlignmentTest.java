package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.analysis.mpi.MessageIndex;
import sightline.analysis.pass.AnalysisCache;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.JobBuilder;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.util.Progress;

class ClockAlignmentTest {
    private static final long MS = 1_000_000;

    @TempDir
    Path directory;

    private Run editHeatJob(int moved, String... edits) {
        return Traces.openRun(IntStream.range(0, 4)
                .mapToObj(rank -> {
                    Path file = Traces.HEAT_NAIVE.resolve("heat-naive-rank" + rank + ".sqlite");
                    return rank == moved
                            ? TraceBuilder.editDatabase(file, directory.resolve(file.getFileName()), edits)
                            : file;
                })
                .toList());
    }

    private Run createHeatJobOnTwoHosts(int moved, long error) {
        return editHeatJob(
                moved,
                "UPDATE TARGET_INFO_SYSTEM_ENV SET value = 'node2' WHERE name = 'Hostname'",
                "UPDATE TARGET_INFO_SESSION_START_TIME SET utcEpochNs = utcEpochNs + " + error);
    }

    private static void assertNoMessageArrivesBeforeItIsSent(Run run, int count) {
        MessageIndex messages =
                Timeline.buildTimeline(Traces.loadRun(run), new Progress()).getMessageIndex();
        assertThat(IntStream.range(0, messages.size()))
                .hasSize(count)
                .allMatch(message -> messages.getArrivalTimeNs(message) >= messages.getSendTimeNs(message));
    }

    @ParameterizedTest
    @CsvSource({"0, 20", "1, -20", "2, 20", "3, -20"})
    void waitsAreUnchangedByClockOffsetOfRemoteHost(int moved, long errorInMs) {
        Run expected = Traces.openRun(Traces.HEAT_NAIVE);
        Run run = createHeatJobOnTwoHosts(moved, errorInMs * MS);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        Map<String, Long> waits = Traces.getTotals(table, "Wait Time (ns)", "Rank");
        assertThat(Traces.getTotals(Traces.buildTable(expected, "mpi_wait_sum"), "Wait Time (ns)", "Rank"))
                .hasSize(4)
                .allSatisfy(
                        (rank, durationNs) -> assertThat(waits.get(rank)).isCloseTo(durationNs, withinPercentage(1)));
        assertNoMessageArrivesBeforeItIsSent(run, 240);

        assertThat(Traces.getCodes(table)).contains(DiagnosticCode.CLOCKS_ALIGNED);
        long uncertainty = table.diagnostics().stream()
                .filter(diagnostic -> diagnostic.code() == DiagnosticCode.CLOCK_UNCERTAINTY)
                .map(diagnostic -> (Duration) diagnostic.parameters().getFirst())
                .findFirst()
                .orElseThrow()
                .toNanos();
        assertThat(uncertainty).isLessThan(MS);
        assertThat(getOffsetToNextRankNs(new AnalysisCache(run).alignClocks(new Progress()), moved))
                .isCloseTo(getOffsetToNextRankNs(expected, moved), within(uncertainty));
    }

    private static long getOffsetToNextRankNs(Run run, int rank) {
        return run.recordings().get(rank).clockOffsetNs()
                - run.recordings().get((rank + 1) % 4).clockOffsetNs();
    }

    @Test
    void normalizedExportIsNotShiftedTwice() {
        String start = "(SELECT utcEpochNs FROM TARGET_INFO_SESSION_START_TIME)";
        Stream<String> shifts = Stream.of("MPI_P2P_EVENTS", "MPI_COLLECTIVES_EVENTS", "MPI_OTHER_EVENTS", "NVTX_EVENTS")
                .map(table -> "UPDATE " + table + " SET start = start + " + start + ", end = end + " + start);
        Stream<String> rest =
                Stream.of("UPDATE META_DATA_EXPORT SET value = 'true' WHERE name = 'EXPORT_PARAM_TIME_NORMALIZE'");
        Run run = editHeatJob(2, Stream.concat(shifts, rest).toArray(String[]::new));
        assertThat(Traces.buildTable(run, "mpi_wait_sum").rows())
                .isEqualTo(Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), "mpi_wait_sum")
                        .rows());
    }

    /** The clock of the second host is 5 ms behind, and both processes have the same process id. */
    private static JobBuilder createTwoHosts() {
        JobBuilder job = new JobBuilder(2);
        job.getLateRank(0, 100).addCall("MPI_Init", 1, 10);
        job.getLateRank(1, 100).addCall("MPI_Init", 1, 10);
        job.getRank(1).getTrace().setSession("node2", TraceBuilder.SESSION_START - 5 * MS, 1000 * MS);
        return job;
    }

    @Test
    void bidirectionalMessagesAlignHostsWithEqualProcessIds() {
        JobBuilder job = createTwoHosts();
        job.getRank(0).addSend(1, 0, 8, 1000, 1010).addReceive(1, 0, 8, 1020, 3050);
        job.getRank(1).addReceive(0, 0, 8, 400, 1050).addSend(0, 0, 8, 3000, 3010);
        Run run = job.openRun(directory);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(WaitStateReportTest.getWaits(table))
                .containsExactly("0 1 Late sender MPI_Recv 1980", "1 0 Late sender MPI_Recv 600");
        assertThat(table.diagnostics())
                .contains(
                        DiagnosticCode.CLOCKS_ALIGNED.create(2, 0L, 2L, Duration.ofMillis(5)),
                        DiagnosticCode.CLOCK_UNCERTAINTY.create(Duration.ofNanos(50)));
        assertNoMessageArrivesBeforeItIsSent(run, 2);
    }

    @Test
    void messagesTakePrecedenceOverCollectiveEnds() {
        JobBuilder job = createTwoHosts();
        job.getRank(0).addCollective("MPI_Barrier", 100, 500).addSend(1, 0, 8, 1000, 1010);
        job.getRank(1).addCollective("MPI_Barrier", 100, 800).addReceive(0, 0, 8, 900, 1020);
        assertNoMessageArrivesBeforeItIsSent(job.openRun(directory), 1);
    }

    @Test
    void unalignedHostIsDiagnosed() {
        JobBuilder job = createTwoHosts();
        assertThat(Traces.buildTable(job.openRun(directory), "mpi_rank_sum").diagnostics())
                .contains(DiagnosticCode.CLOCKS_UNVERIFIED.create(1L));
    }

    @Test
    void clockDriftIsDiagnosed() {
        JobBuilder job = createTwoHosts();
        job.getRank(0).addCollective("MPI_Barrier", 100, 200).addCollective("MPI_Barrier", 5000, 5100);
        job.getRank(1).addCollective("MPI_Barrier", 100, 200).addCollective("MPI_Barrier", 6000, 6100);
        assertThat(Traces.buildTable(job.openRun(directory), "mpi_wait_sum").diagnostics())
                .contains(DiagnosticCode.CLOCK_DRIFT.create(Duration.ofNanos(800)));
    }
}
