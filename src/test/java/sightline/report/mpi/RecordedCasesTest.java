package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.testing.Cases;
import sightline.testing.CliRun;
import sightline.testing.JobBuilder;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** MPI programs with known sleeps, recorded by nsys. */
class RecordedCasesTest {
    private static final long MS = 1_000_000;

    @TempDir
    Path directory;

    private static Map<String, Object> getRankRow(Run run, int rank) {
        return Traces.findRow(Traces.buildTable(run, "mpi_rank_sum"), Integer.toString(rank));
    }

    private static List<String> getTraffic(Run run) {
        return Traces.formatRows(
                Traces.buildTable(run, "mpi_comm_sum"), "Sender", "Receiver", "Total (bytes)", "Unmatched");
    }

    @ParameterizedTest
    @CsvSource({
        "delayed-start, 0, 300",
        "cancelled-receive, 0, 300",
        "large-broadcast, 0, 300",
        "window-fence, 0, 300",
        "reused-communicator, 0, 100",
        "reused-communicator, 1, 100",
        "reused-communicator-normalized, 0, 100",
        "reused-communicator-normalized, 1, 100"
    })
    void waitEqualsTheSleepOfTheLateRank(String recording, int rank, long expectedMs) {
        assertThat((Long) getRankRow(Cases.openRecording(recording), rank).get("Wait Time (ns)"))
                .isCloseTo(expectedMs * MS, within(8 * MS));
    }

    @ParameterizedTest
    @CsvSource({"wildcard-receive, 60", "cancelled-receive, 3000"})
    void receivedBytesAreNotBufferSizes(String recording, long expectedBytes) {
        assertThat(getRankRow(Cases.openRecording(recording), 0)).containsEntry("Received (bytes)", expectedBytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reused-communicator", "reused-communicator-normalized"})
    void reusedHandleDenotesItsLatestCommunicator(String recording) {
        assertThat(getTraffic(Cases.openRecording(recording))).containsExactly("0 1 6000 0", "1 0 4000 0");
    }

    @Test
    void intercommunicatorWithAReusedHandleHasAnUnknownPeer() {
        assertThat(getTraffic(Cases.openRecording("intercommunicator"))).containsExactly("0 - 1000 1");
    }

    @Test
    void loadBalanceNamesTheCallsThatAreNotRecorded() {
        assertThat(Traces.getCodes(Traces.buildTable(Cases.openRecording("neighbor-collective"), "efficiency_sum")))
                .contains(DiagnosticCode.LOAD_BALANCE_BLIND_SPOT);
    }

    @Test
    void singletonWorldsNameTheLikelyCause() {
        CliRun run = CliRun.execute("stats", Cases.buildCase("every-process-is-rank-0", directory));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains(DiagnosticCode.SINGLETON_MPI_WORLDS.create().formatMessage());
    }

    /** Cuts different calls from both ends of each recording, as --delay with --duration does. */
    @ParameterizedTest
    @CsvSource({
        "false, 0, 0, 0, 0",
        "false, 1, 0, 0, 1",
        "false, 0, 2, 1, 0",
        "false, 3, 0, 0, 0",
        "true, 1, 0, 0, 1",
        "true, 0, 2, 3, 0"
    })
    void commonIterationsMatchWhenBothEndsAreCut(boolean twoHosts, int first0, int first1, int cut0, int cut1) {
        int iterationCount = 20;
        JobBuilder job = new JobBuilder(2);
        JobBuilder.Rank receiver = job.getLateRank(0, 100);
        JobBuilder.Rank sender = job.getLateRank(1, 101);
        if (twoHosts) {
            sender.getTrace().setSession("node2", TraceBuilder.SESSION_START + 23 * MS, 1000 * MS);
        }
        Random random = new Random(1);
        long startNs = MS;
        for (int iteration = 0; iteration < iterationCount; iteration++) {
            if (iteration >= first0 && iteration < iterationCount - cut0) {
                receiver.addReceive(1, 0, 8, startNs, startNs + 2 * MS + 10)
                        .addCollective("MPI_Allreduce", startNs + 3 * MS, startNs + 4 * MS + 10);
            }
            if (iteration >= first1 && iteration < iterationCount - cut1) {
                sender.addSend(0, 0, 8, startNs + 2 * MS, startNs + 2 * MS + 5)
                        .addCollective("MPI_Allreduce", startNs + 4 * MS, startNs + 4 * MS + 10);
            }
            startNs += 5 * MS + random.nextInt(100_000);
        }
        long commonCount = iterationCount - Math.max(first0, first1) - Math.max(cut0, cut1);

        assertThat(Traces.getTotals(
                        Traces.buildTable(job.openRun(directory), "mpi_wait_sum"), "Wait Time (ns)", "Rank", "Name"))
                .isEqualTo(Map.of("0 MPI_Recv", 2 * MS * commonCount, "0 MPI_Allreduce", MS * commonCount));
    }
}
