package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.scope.Scope;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.JobBuilder;
import sightline.testing.Traces;

class RankTimeReportTest {
    @TempDir
    Path directory;

    @Test
    void rankTimesOfHeatNaiveMatchExpected() {
        Table table = Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), "mpi_rank_sum");
        assertThat(Traces.formatRows(table, "Rank", "MPI Time (ns)"))
                .containsExactly("0 12651995", "1 58531812", "2 47752557", "3 46159155");
        // 40 steps, each with one message of 1,024 doubles to each neighbor.
        assertThat(Traces.formatRows(table, "Sent (bytes)", "Received (bytes)"))
                .containsExactly("327680 327680", "655360 655360", "655360 655360", "327680 327680");
        assertThat(Traces.sumColumn(table, "Wait Time (ns)")).isEqualTo(Traces.sumColumn(table, "Caused Wait (ns)"));
    }

    @Test
    void overlappingIntervalsAreCountedOnce() {
        JobBuilder job = new JobBuilder(2);
        job.getRank(0).addReceive(1, 0, 8, 100, 300).finishTrace(1010);
        job.getRank(0)
                .getTrace()
                .addCall("cudaMemcpy", 150, 200)
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 1, 500, 600);
        job.getRank(0).getTrace().addCall("cuLaunchKernel", 510, 520).addKernel("one", 600, 800);
        job.getRank(0)
                .getTrace()
                .setStream(0, 8)
                .addCall("cuLaunchKernel", 700, 710)
                .addKernel("two", 750, 900);
        job.getRank(0).getTrace().setThread(7);
        job.getRank(0).addReceive(1, 1, 16, 200, 400);
        job.getRank(1).addSend(0, 0, 8, 280, 290).addSend(0, 1, 16, 380, 390).finishTrace(1010);
        assertThat(Traces.findRow(Traces.buildTable(job.openRun(directory), "mpi_rank_sum"), "0"))
                .containsEntry("Elapsed (ns)", 1000L)
                .containsEntry("MPI Time (ns)", 300L)
                .containsEntry("OpenACC and CUDA Time (ns)", 110L)
                .containsEntry("Host Time (ns)", 590L)
                .containsEntry("GPU Busy Time (ns)", 300L)
                .containsEntry("Wait Time (ns)", 280L)
                .containsEntry("Received (bytes)", 24L);
    }

    @Test
    void ranksAreSortedNumerically() {
        JobBuilder job = new JobBuilder(11);
        IntStream.range(0, 11).forEach(rank -> job.getRank(rank).finishTrace(100));
        assertThat(Traces.formatRows(Traces.buildTable(job.openRun(directory), "mpi_rank_sum"), "Rank"))
                .containsExactly("0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10");
    }

    @Test
    void messageSizeComesFromSender() {
        JobBuilder job = new JobBuilder(2);
        job.getRank(0).addSend(1, 0, 8, 100, 110).addSend(1, 0, 24, 200, 210);
        job.getRank(1).postRequest("MPI_Irecv", 0, 0, 4096, 51, 20).addRequestCall("MPI_Wait", 30, 120, 51);
        job.getRank(1).addReceive(0, 0, 24, 130, 220);
        Run run = job.openRun(directory);
        assertThat(Traces.formatRows(Traces.buildTable(run, "mpi_rank_sum"), "Sent (bytes)", "Received (bytes)"))
                .containsExactly("32 0", "0 32");
        for (Set<Integer> ranks : List.<Set<Integer>>of(Set.of(), Set.of(0), Set.of(1))) {
            Table pairs = Traces.buildTable(run, Scope.ALL.withRanks(ranks), "mpi_comm_sum");
            assertThat(Traces.formatRows(
                            pairs, "Sender", "Receiver", "Messages", "Total (bytes)", "Max (bytes)", "Unmatched"))
                    .containsExactly("0 1 2 32 24 0");
        }
    }

    @Test
    void onlyNeighborRanksOfHeatExchangeMessages() {
        Table table = Traces.buildTable(Traces.openRun(Traces.HEAT_NAIVE), "mpi_comm_sum");
        assertThat(Traces.formatRows(table, "Sender", "Receiver"))
                .containsExactly("0 1", "1 0", "1 2", "2 1", "2 3", "3 2");
        assertThat(Traces.formatRows(table, "Messages", "Total (bytes)", "Unmatched"))
                .containsOnly("40 327680 0");
    }
}
