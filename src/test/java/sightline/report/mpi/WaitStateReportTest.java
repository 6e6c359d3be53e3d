package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.JobBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

class WaitStateReportTest {
    private final JobBuilder job = new JobBuilder(3);

    @TempDir
    Path directory;

    /** Formats each row as rank, peer rank, wait kind, function and duration. */
    static List<String> getWaits(Table table) {
        return Traces.formatRows(table, "Rank", "Waited For", "Kind", "Name", "Wait Time (ns)");
    }

    private List<String> getWaits() {
        return getWaits(Traces.buildTable(job.openRun(directory), "mpi_wait_sum"));
    }

    @Test
    void receiveWaitsUntilSendStarts() {
        job.getRank(0).addSend(1, 0, 8, 400, 410);
        job.getRank(1)
                .addReceive(0, 0, 8, 100, 450)
                .getTrace()
                .addNvtx("step", 50, 600)
                .addNvtx("halo", 90, 500);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(getWaits(table)).containsExactly("1 0 Late sender MPI_Recv 300");
        assertThat(Traces.formatRows(table, "NVTX Range", "Call Time (ns)", "Count"))
                .containsExactly("halo 350 1");
    }

    @Test
    void sendWaitsForReceiveUnlessBuffered() {
        job.getRank(0).addSend(1, 0, 8, 100, 450).addSend(1, 0, 8, 500, 510);
        job.getRank(1).addReceive(0, 0, 8, 400, 450).addReceive(0, 0, 8, 900, 910);
        assertThat(getWaits()).containsExactly("0 1 Late receiver MPI_Send 300");
    }

    @Test
    void tagsMatchOutOfOrder() {
        job.getRank(0).addSend(1, 7, 8, 200, 210).addSend(1, 9, 8, 700, 710);
        job.getRank(1).addReceive(0, 9, 8, 100, 720).addReceive(0, 7, 8, 730, 740);
        assertThat(getWaits()).containsExactly("1 0 Late sender MPI_Recv 600");
    }

    @Test
    void waitallReportsMaximumWait() {
        job.getRank(0)
                .postRequest("MPI_Irecv", 1, 0, 8, 51, 20)
                .postRequest("MPI_Irecv", 2, 0, 8, 52, 30)
                .addRequestCall("MPI_Waitall", 100, 1000, 51, 52);
        job.getRank(1).addSend(0, 0, 8, 900, 910);
        job.getRank(2).addSend(0, 0, 8, 600, 610);
        assertThat(getWaits()).containsExactly("0 1 Late sender MPI_Waitall 800");
    }

    @Test
    void reusedRequestHandleMatches() {
        job.getRank(0).postRequest("MPI_Irecv", 1, 0, 8, 51, 20).addRequestCall("MPI_Wait", 100, 400, 51);
        job.getRank(0).postRequest("MPI_Irecv", 2, 0, 8, 51, 500).addRequestCall("MPI_Wait", 600, 800, 51);
        job.getRank(1).addSend(0, 0, 8, 390, 395);
        job.getRank(2).addSend(0, 0, 8, 700, 710);
        assertThat(getWaits()).containsExactly("0 1 Late sender MPI_Wait 290", "0 2 Late sender MPI_Wait 100");
    }

    @Test
    void persistentRequestSendsOneMessagePerStart() {
        job.getRank(0).postRequest("MPI_Recv_init", 1, 0, 8, 51, 20);
        for (long step = 1000; step <= 3000; step += 1000) {
            job.getRank(0)
                    .addRequestCall("MPI_Start", step, step + 1, 51)
                    .addRequestCall("MPI_Wait", step + 100, step + 400, 51);
            job.getRank(1).addSend(0, 0, 8, step + 300, step + 310);
        }
        assertThat(getWaits()).containsExactly("0 1 Late sender MPI_Wait 600");
    }

    @Test
    void sendrecvIsOneCallWithOneWait() {
        job.getRank(0)
                .addMessage("MPI_Sendrecv", 1, 0, 8, null, 100, 100)
                .addMessage("MPI_Sendrecv", 2, 0, 8, null, 100, 900);
        job.getRank(1).addReceive(0, 0, 8, 300, 310);
        job.getRank(2).addSend(0, 0, 8, 800, 810);
        assertThat(getWaits()).containsExactly("0 2 Late sender MPI_Sendrecv 700");
    }

    @Test
    void singleRowSendrecvIsTwoMessages() {
        job.getRank(0).addMessage("MPI_Sendrecv", 1, 0, 8, null, 100, 900).addCall("MPI_Sendrecv", 950, 960);
        job.getRank(1).addMessage("MPI_Sendrecv", 0, 0, 8, null, 800, 900);
        Run run = job.openRun(directory);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(Traces.formatRows(table, "Rank", "Waited For", "Kind", "Wait Time (ns)"))
                .containsExactly("0 1 Late sender 700");
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.MPI_TOP_DELAY, DiagnosticCode.RANKS_MISSING);
        assertThat(Traces.formatRows(Traces.buildTable(run, "mpi_comm_sum"), "Sender", "Receiver", "Total (bytes)"))
                .containsExactly("0 1 8", "1 0 8");
    }

    /** The ranks enter at 300, 100 and 600. Each expected wait lists the rank, the peer rank and the duration. */
    @ParameterizedTest
    @CsvSource({
        "MPI_Barrier, 1 2 500; 0 2 300",
        "MPI_Allreduce, 1 2 500; 0 2 300",
        "MPI_Bcast, 1 2 500; 0 2 300",
        "MPI_Reduce, 1 2 500; 0 2 300",
        "MPI_Scan, 1 2 500; 0 2 300"
    })
    void collectiveWaitsOnlyForRequiredRanks(String name, String expected) {
        job.getRank(0).addCollective(name, 300, 700);
        job.getRank(1).addCollective(name, 100, 700);
        job.getRank(2).addCollective(name, 600, 700);
        assertThat(Traces.formatRows(
                        Traces.buildTable(job.openRun(directory), "mpi_wait_sum"),
                        "Rank",
                        "Waited For",
                        "Wait Time (ns)"))
                .containsExactly(expected.split("; ", -1));
    }

    @Test
    void collectiveWaitsOnlyForRanksThatEnterBeforeItEnds() {
        job.getRank(0).addCollective("MPI_Bcast", 300, 310);
        job.getRank(1).addCollective("MPI_Bcast", 100, 320);
        job.getRank(2).addCollective("MPI_Bcast", 600, 610);

        assertThat(getWaits()).containsExactly("1 0 Collective MPI_Bcast 200");
    }

    @Test
    void scopeClipsWaitsWithoutAffectingMatching() {
        job.getRank(0).addSend(1, 0, 8, 50, 60).addSend(1, 0, 8, 900, 910);
        job.getRank(1).addReceive(0, 0, 8, 300, 310).addReceive(0, 0, 8, 400, 920);
        Scope scope = Scope.ALL.withRanks(Set.of(1)).withTime(new TimeRange(200, 650));
        assertThat(getWaits(Traces.buildTable(job.openRun(directory), scope, "mpi_wait_sum")))
                .containsExactly("1 0 Late sender MPI_Recv 250");
    }

    @Test
    void rankWithDoubleLoadCausesMostWaitTime() {
        Table table = Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), "mpi_wait_sum");
        assertThat(table.diagnostics())
                .singleElement()
                .matches(diagnostic -> diagnostic.code() == DiagnosticCode.MPI_TOP_DELAY
                        && diagnostic.parameters().getFirst().equals("0"));
        assertThat(Traces.formatRows(table, "Waited For", "Name", "NVTX Range").subList(0, 3))
                .containsOnly("0 MPI_Allreduce step");
    }

    /** Each message is generated in its own time slot, so that the expected wait is known. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void randomTrafficHasGeneratedWaits(long seed) {
        Random random = new Random(seed);
        Map<String, Long> expected = new TreeMap<>();
        IntStream.range(0, 3).forEach(rank -> job.getRank(rank).duplicateCommunicator(77, 20));
        for (long slot = 1000; slot < 200_000; slot += 1000) {
            int from = random.nextInt(3);
            int to = (from + 1 + random.nextInt(2)) % 3;
            int tag = random.nextInt(3);
            long communicator = random.nextBoolean() ? JobBuilder.WORLD : 77;
            long sent = slot + 10 + random.nextInt(800);
            long requested = slot + 10 + random.nextInt(800);
            job.getRank(from).useCommunicator(communicator).postRequest("MPI_Isend", to, tag, 8, 50, sent);
            JobBuilder.Rank receiver = job.getRank(to).useCommunicator(communicator);
            if (random.nextBoolean()) {
                receiver.addReceive(from, tag, 8, requested, slot + 900);
            } else {
                receiver.postRequest("MPI_Irecv", from, tag, 8, 51, slot)
                        .addRequestCall("MPI_Wait", requested, slot + 900, 51);
            }
            expected.merge(to + " " + from, Math.max(0, sent - requested), Long::sum);
        }
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(Traces.getTotals(table, "Wait Time (ns)", "Rank", "Waited For"))
                .isEqualTo(expected);
    }
}
