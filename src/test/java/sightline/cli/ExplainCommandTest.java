package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class ExplainCommandTest {
    @Test
    void textOutputHasBreakdownFindingsAndSummariesWithinTerminalWidth() {
        CliRun explain = CliRun.executeInTerminal(72, "explain", Traces.HEAT_NAIVE);
        assertThat(explain.status()).isZero();
        assertThat(explain.out())
                .containsSubsequence(
                        "Working time",
                        "Kernels",
                        "Startup, not counted",
                        "1. Data is copied",
                        "up to",
                        "Try: ",
                        "upper bound",
                        "openacc_excl_sum");
        assertThat(explain.out().lines()).allMatch(line -> line.length() <= 72);
    }

    @Test
    void csvContainsOnlyFindingsInScope() {
        assertThat(CliRun.execute("explain", Traces.HEAT_NAIVE, "-f", "csv", "--skip-startup", "--rank", "1")
                        .getCsvRows())
                .first()
                .satisfies(row -> assertThat(row)
                        .containsEntry("Rule", "copies-around-launches")
                        .containsEntry("Worst Process", "Rank 1"));
    }

    @Test
    void outputDirectoryGetsEveryTable(@TempDir Path directory) {
        assertThat(CliRun.execute("explain", Traces.HEAT_TUNED, "-f", "json", "-o", directory)
                        .status())
                .isZero();
        assertThat(directory.toFile().list()).contains("findings.json", "breakdown.json", "openacc_excl_sum.json");
    }

    @Test
    void controlCharactersInNamesAreEscaped(@TempDir Path directory) {
        TraceBuilder trace =
                new TraceBuilder().addCall("cudaLaunchKernel", 1, 2).addKernel("evil\u001b[2J", 1, 1, 10, 9_000_000);
        assertThat(CliRun.execute("explain", trace.writeTo(directory.resolve("t.sqlite")))
                        .out())
                .contains("Serial kernel", "evil")
                .doesNotContain("\u001b");
    }
}
