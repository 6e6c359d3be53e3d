package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.diagnostic.DiagnosticCode;
import sightline.table.Table;
import sightline.testing.RecordedJobs;
import sightline.testing.Traces;

/** Records {@code sleeps.c} with nsys, one report per rank, and verifies the wait states. */
@Tag("shared")
class RealJobTest {
    private static final long MS = 1_000_000;
    private static final Map<String, Long> ENTERED = new HashMap<>();

    @TempDir
    static Path directory;

    private static Table waits;

    @BeforeAll
    static void recordJob() throws IOException {
        RecordedJobs.Job job = RecordedJobs.recordJob("sleeps", directory);
        Pattern.compile("([a-z]+ \\d) (\\d{6,})")
                .matcher(job.output())
                .results()
                .forEach(line -> ENTERED.put(line.group(1), Long.valueOf(line.group(2))));
        waits = Traces.buildTable(job.run(), "mpi_wait_sum");
    }

    @ParameterizedTest
    @CsvSource({
        "sender, 1, 0, Late sender MPI_Recv",
        "receiver, 1, 2, Late receiver MPI_Send",
        "waitall, 0, 2, Late sender MPI_Waitall",
        "allreduce, 0, 1, Collective MPI_Allreduce",
        "allreduce, 2, 1, Collective MPI_Allreduce",
        "split, 0, 2, Late sender MPI_Recv",
        "exchange, 1, 0, Late sender MPI_Sendrecv",
        "persistent, 2, 1, Late sender MPI_Wait"
    })
    void eachSleepIsReportedAsWait(String range, int rank, int late, String call) {
        long expected = ENTERED.get(range + " " + late) - ENTERED.get(range + " " + rank);
        Map<String, Long> found =
                Traces.getTotals(waits, "Wait Time (ns)", "NVTX Range", "Rank", "Waited For", "Kind", "Name");
        // A rank can be preempted between reading the clock and making the call.
        assertThat(found.get(range + " " + rank + " " + late + " " + call))
                .as("%s", found)
                .isCloseTo(expected, within(30 * MS));
    }

    @Test
    void allCallsMatchWithoutSpuriousWaits() {
        assertThat(Traces.getCodes(waits)).containsExactly(DiagnosticCode.MPI_TOP_DELAY);
        assertThat(Traces.formatRows(waits, "NVTX Range"))
                .filteredOn(range -> !range.equals("-"))
                .hasSize(8);
    }
}
