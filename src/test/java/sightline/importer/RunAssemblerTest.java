package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class RunAssemblerTest {
    private static final long START = TraceBuilder.SESSION_START;

    @TempDir
    Path directory;

    private Path writeRank(String name, int rank, long start) {
        return new TraceBuilder()
                .setSession("node1", start, 1_000_000)
                .setRank(rank)
                .addCall("a", 100, 200)
                .writeTo(directory.resolve(name + ".sqlite"));
    }

    @Test
    void filesUseClockOfFirstSession() {
        writeRank("b", 2, START + 700);
        writeRank("a", 10, START);
        Run run = Traces.openRun(directory);
        assertThat(Traces.loadProcesses(run)).map(TracedProcess::getTitle).containsExactly("Rank 2", "Rank 10");
        assertThat(Traces.loadProcesses(run))
                .map(process -> process.getEvents().getCudaCalls().getStartNs(0))
                .containsExactly(800L, 100L);
        assertThat(Traces.openRun(directory.resolve("[ab].sq*"), directory.resolve("a.sqlite"))
                        .getRanks())
                .containsExactly(2, 10);
    }

    @Test
    void filesOfTwoRunsAreRejected() {
        CliRun run = CliRun.execute("stats", Traces.HEAT_NAIVE, Traces.HEAT_TUNED);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("heat-naive-rank", "heat-tuned-rank", "sightline diff");
        assertThatThrownBy(() -> Traces.openRun(Traces.HEAT_NAIVE, Traces.HEAT_TUNED))
                .isInstanceOfSatisfying(
                        MultipleRunsException.class,
                        choice -> assertThat(choice.getRuns()).map(List::size).containsExactly(4, 4));
    }

    @Test
    void duplicateRankIsRejected() {
        assertThatThrownBy(() -> Traces.openRun(writeRank("a", 1, START), writeRank("b", 1, START + 5)))
                .hasMessageContaining("both hold rank 1");
    }

    @Test
    void duplicateFileWithoutRankIsDetected() throws IOException {
        assertThatThrownBy(
                        () -> Traces.openRun(Traces.CUDA_MIX, Files.copy(Traces.CUDA_MIX, directory.resolve("copy"))))
                .hasMessageContaining("the same recording");
    }

    @Test
    void conflictingRankNamesAreNumbered() {
        for (int file : List.of(10, 2)) {
            TraceBuilder trace =
                    new TraceBuilder().setSession("node1", START + file, 1000).addCall("in file " + file, 1, 2);
            trace.addRow("ThreadNames", "globalTid", trace.getGlobalTid(), "nameId", trace.internString("MPI Rank 0"))
                    .writeTo(directory.resolve("r" + file));
        }
        Run run = Traces.openRun(directory);
        assertThat(Traces.loadProcesses(run))
                .map(process -> process.getTitle() + " "
                        + process.getEvents().getCudaCalls().getDescriptor(0).name())
                .containsExactly("Rank 0 in file 2", "Rank 1 in file 10");
        assertThat(Traces.getCodes(run.diagnostics())).containsExactly(DiagnosticCode.RANK_NAMES_CLASH);
    }
}
