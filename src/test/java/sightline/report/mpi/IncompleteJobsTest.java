package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.report.mpi.WaitStateReportTest.getWaits;
import static sightline.testing.JobBuilder.ANY;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.CliRun;
import sightline.testing.JobBuilder;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Unmatched MPI calls are counted and reported, and produce no wait time. */
class IncompleteJobsTest {

    private final JobBuilder job = new JobBuilder(3);

    @TempDir
    Path directory;

    private static List<String> getPairRows(Run run) {
        return Traces.formatRows(
                Traces.buildTable(run, "mpi_comm_sum"), "Sender", "Receiver", "Total (bytes)", "Unmatched");
    }

    @Test
    void missingRanksAreDiagnosed() {
        job.getRank(0).addSend(2, 0, 16, 50, 60).addCollective("MPI_Barrier", 100, 900);
        job.getRank(1).addReceive(2, 0, 8, 20, 80).addCollective("MPI_Barrier", 300, 900);
        Run run = job.openRun(directory);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(getWaits(table)).containsExactly("0 1 Collective MPI_Barrier 200");
        assertThat(table.diagnostics())
                .contains(
                        DiagnosticCode.RANKS_MISSING.create(2, 3, "0-1"),
                        DiagnosticCode.MPI_PEER_NOT_RECORDED.create("1 send, 1 receive"),
                        DiagnosticCode.MPI_MATCHED_AMONG_RECORDED.create("2 collective calls"));
        assertThat(getPairRows(run)).containsExactly("0 2 16 1", "2 1 8 1");
    }

    @Test
    void callsWithoutPeersHaveUnknownWaitsAndBytes() {
        job.getRank(0).addCall("MPI_Send", 400, 410);
        job.getRank(1).addCall("MPI_Recv", 100, 420);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_rank_sum");
        assertThat(Traces.formatRows(table, "MPI Time (ns)", "Wait Time (ns)", "Sent (bytes)"))
                .containsExactly("10 - -", "320 - -");
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_NO_DETAILS.create("1 send, 1 receive"));
    }

    @Test
    void sendWithoutReceiveIsUnmatched() {
        job.getRank(0).addSend(1, 0, 8, 100, 110).addSend(1, 0, 8, 200, 900);
        job.getRank(1).addReceive(0, 0, 8, 50, 120);
        Run run = job.openRun(directory);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(getWaits(table)).containsExactly("1 0 Late sender MPI_Recv 50");
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_NO_PARTNER.create("1 send"));
        assertThat(getPairRows(run)).containsExactly("0 1 16 1");
    }

    @Test
    void wildcardWithOnePossibleSenderMatches() {
        job.getRank(0)
                .addReceive(2, 0, 8, 20, 60)
                .postRequest("MPI_Irecv", ANY, ANY, 8, 51, 70)
                .addRequestCall("MPI_Wait", 100, 500, 51);
        job.getRank(1).addSend(0, 5, 8, 400, 410);
        job.getRank(2).addSend(0, 0, 8, 20, 30);
        assertThat(getWaits(Traces.buildTable(job.openRun(directory), "mpi_wait_sum")))
                .containsExactly("0 1 Late sender MPI_Wait 300");
    }

    @Test
    void wildcardsWithTwoPossibleSendersAreUnmatched() {
        job.getRank(0).postRequest("MPI_Irecv", ANY, 0, 8, 51, 20).addRequestCall("MPI_Wait", 100, 500, 51);
        job.getRank(0).postRequest("MPI_Irecv", ANY, 0, 8, 51, 520).addRequestCall("MPI_Wait", 530, 540, 51);
        job.getRank(1).addSend(0, 0, 8, 400, 410);
        job.getRank(2).addSend(0, 0, 8, 450, 460);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(table.rows()).isEmpty();
        assertThat(table.diagnostics())
                .containsExactly(
                        DiagnosticCode.MPI_WAITS_UNKNOWN.create(),
                        DiagnosticCode.MPI_AMBIGUOUS_WILDCARD.create("2 sends, 2 receives"));
    }

    @Test
    void emptyTableDiagnosticAccompaniesOtherDiagnostics() {
        job.getRank(0).addCollective("MPI_Barrier", 100, 900);
        job.getRank(1).addCollective("MPI_Barrier", 300, 900);
        assertThat(Traces.getCodes(Traces.buildTable(job.openRun(directory), "mpi_comm_sum")))
                .contains(DiagnosticCode.MPI_NO_MESSAGES, DiagnosticCode.RANKS_MISSING);
    }

    @Test
    void wildcardIsUnmatchedWhenMissingRankIsPossibleSender() {
        job.getRank(0).postRequest("MPI_Irecv", ANY, 0, 8, 51, 20).addRequestCall("MPI_Wait", 100, 500, 51);
        job.getRank(1).addSend(0, 0, 8, 400, 410);
        assertThat(Traces.buildTable(job.openRun(directory), "mpi_wait_sum").rows())
                .isEmpty();
    }

    @Test
    void subCommunicatorHasOwnRanksAndCollectives() {
        job.getRank(2)
                .splitCommunicator(61, 20, 2, 0, 2)
                .addSend(1, 0, 8, 400, 410)
                .addCollective("MPI_Barrier", 500, 800);
        job.getRank(0)
                .splitCommunicator(62, 20, 2, 1, 2)
                .addReceive(0, 0, 8, 100, 420)
                .addCollective("MPI_Barrier", 700, 800);
        job.getRank(1).splitCommunicator(61, 20, 1, 0, 1).addCollective("MPI_Barrier", 30, 40);
        Run run = job.openRun(directory);
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(getWaits(table)).containsExactly("0 2 Late sender MPI_Recv 300", "2 0 Collective MPI_Barrier 200");
        assertThat(Traces.getCodes(table)).containsExactly(DiagnosticCode.MPI_TOP_DELAY);
        assertThat(getPairRows(run)).containsExactly("2 0 8 0");
    }

    @Test
    void messagesMatchPerCommunicator() {
        job.getRank(0).addSend(1, 0, 8, 200, 210).duplicateCommunicator(61, 20).addSend(1, 0, 8, 700, 710);
        job.getRank(1)
                .addReceive(0, 0, 8, 730, 740)
                .duplicateCommunicator(62, 20)
                .addReceive(0, 0, 8, 100, 720);
        assertThat(getWaits(Traces.buildTable(job.openRun(directory), "mpi_wait_sum")))
                .containsExactly("1 0 Late sender MPI_Recv 600");
    }

    @Test
    void unknownCommunicatorIsDiagnosed() {
        job.getRank(0).useCommunicator(5).addSend(1, 0, 8, 400, 410);
        job.getRank(1).useCommunicator(5).addReceive(0, 0, 8, 100, 420);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(table.rows()).isEmpty();
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_UNKNOWN_COMMUNICATOR.create("1 send, 1 receive"));
    }

    @Test
    void recordingsStartingAtDifferentCallsMatch() {
        job.getLateRank(0, 100).addSend(1, 0, 8, 900_000, 910_000);
        job.getLateRank(1, 101).addReceive(0, 0, 8, 100_000, 200_000).addReceive(0, 0, 8, 800_000, 920_000);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");

        assertThat(getWaits(table)).containsExactly("1 0 Late sender MPI_Recv 100000");
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_SEQUENCE_MISMATCH.create("1 receive"));
    }

    /** Rank 0 enters each of five barriers 300 ns late, at 1 ms intervals. Rank 1 lacks the second record. */
    @Test
    void lostCollectiveDoesNotShiftLaterMatches() {
        for (int step = 1; step <= 5; step++) {
            long time = step * 1_000_000L;
            job.getRank(0).addCollective("MPI_Barrier", time + 300, time + 400);
            if (step != 2) {
                job.getRank(1).addCollective("MPI_Barrier", time, time + 400);
            }
        }
        job.getRank(0).finishTrace(6_000_000);
        job.getRank(1).finishTrace(6_000_000);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(getWaits(table)).containsExactly("1 0 Collective MPI_Barrier 1200");
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_SEQUENCE_MISMATCH.create("1 collective call"));
    }

    @Test
    void messagesOfUnknownSizeAreCounted() {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0, directory.resolve("t.sqlite"), "UPDATE MPI_P2P_EVENTS SET size = NULL");
        assertThat(Traces.buildTable(Traces.openRun(trace), "mpi_comm_sum").diagnostics())
                .contains(DiagnosticCode.MPI_SIZES_MISSING.create(80L));
    }

    @Test
    void lostSendDoesNotShiftLaterMatches() {
        job.getRank(0).addSend(1, 0, 8, 2_000_000, 2_000_010);
        job.getRank(1).addReceive(0, 0, 8, 1000, 9000).addReceive(0, 0, 8, 2_000_000, 2_000_020);
        Table table = Traces.buildTable(job.openRun(directory), "mpi_wait_sum");
        assertThat(table.rows()).isEmpty();
        assertThat(table.diagnostics())
                .contains(
                        DiagnosticCode.MPI_MATCHED.create("1 send, 1 receive"),
                        DiagnosticCode.MPI_SEQUENCE_MISMATCH.create("1 receive"));
    }

    @Test
    void waitCausedInOutOfScopeRanksIsUnknown() {
        assertThat(CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "mpi_rank_sum", "--rank", "0", "-f", "json")
                        .out())
                .contains("\"Caused Wait (ns)\":null");
    }

    @Test
    void rankWithoutMpiCallsDoesNotExtendMpiWindow() {
        job.getRank(0).addCollective("MPI_Barrier", 810, 1010).finishTrace(1010);
        job.getLateRank(1, 101).getTrace().addCall("launch", 5, 9).addKernel("k", 10, 90_000);
        assertThat(Traces.findRow(
                        Traces.buildTable(job.openRun(directory), "efficiency_sum"), "Communication efficiency"))
                .containsEntry("Value", 0.8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpi_rank_sum", "mpi_wait_sum", "mpi_comm_sum", "efficiency_sum", "gpu_idle_sum"})
    void corruptFileIsNamedInError(String report) throws IOException {
        for (int rank = 0; rank < 4; rank++) {
            String name = "heat-naive-rank" + rank + ".sqlite";
            byte[] bytes = Files.readAllBytes(Traces.HEAT_NAIVE.resolve(name));
            Files.write(directory.resolve(name), rank == 2 ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
        }
        CliRun stats = CliRun.execute("stats", directory, "-r", report);
        assertThat(stats.status()).isEqualTo(2);
        assertThat(stats.out()).isEmpty();
        assertThat(stats.err()).contains("heat-naive-rank2.sqlite");
    }

    @Tag("shared")
    @ParameterizedTest
    @ValueSource(strings = {"mpi_rank_sum", "mpi_wait_sum", "mpi_comm_sum", "efficiency_sum"})
    void fourOfTwelveRecordedRanksAreDiagnosed(String report) {
        Table table = Traces.buildTable(SharedTraces.openRun("mpi-sort"), report);
        assertThat(table.rows()).isNotEmpty();
        assertThat(table.diagnostics()).contains(DiagnosticCode.RANKS_MISSING.create(4, 12, "0-3"));
    }

    @Tag("shared")
    @ParameterizedTest
    @CsvSource({"mpi-acc-f-p2p, 4", "mpi-saxpy, 2"})
    void recordedJobsWithoutPeersOrWithNvtxMpiAreDiagnosed(String trace, int ranks) {
        Run run = SharedTraces.openRun(trace);
        Table table = Traces.buildTable(run, "mpi_rank_sum");
        assertThat(Traces.formatRows(table, "MPI Time (ns)")).hasSize(ranks).allMatch(time -> Long.parseLong(time) > 0);
        assertThat(Traces.formatRows(table, "Wait Time (ns)", "Sent (bytes)")).containsOnly("- -");
        Table waits = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(waits.rows()).isEmpty();
        assertThat(Traces.getCodes(waits)).contains(DiagnosticCode.MPI_NO_DETAILS);
    }

    @Tag("shared")
    @Test
    void recordedSendWithoutReceiveIsUnmatched() {
        Run run = SharedTraces.openRun("mpi-f-2ranks-onefile");
        assertThat(getPairRows(run))
                .singleElement()
                .asString()
                .startsWith("0 1 ")
                .endsWith(" 1");
        Table table = Traces.buildTable(run, "mpi_wait_sum");
        assertThat(Traces.formatRows(table, "Name")).containsExactly("MPI_Barrier");
        assertThat(table.diagnostics()).contains(DiagnosticCode.MPI_NO_PARTNER.create("1 send"));
    }
}
