package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.testing.CliRun;
import sightline.testing.Traces;
import sightline.timeline.Svg;

class StepOptionsTest {
    @TempDir
    private Path directory;

    @Test
    void stepRangeSelectsThoseStepsOfEveryRank() {
        assertThat(CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "nvtx_sum", "--step", "10-20", "-f", "csv")
                        .getCsvRows())
                .filteredOn(row -> ":step".equals(row.get("Range")))
                .singleElement()
                .satisfies(row -> assertThat(row).containsEntry("Instances", "44"));
        assertThat(CliRun.execute(
                                "stats",
                                Traces.HEAT_NAIVE,
                                "-r",
                                "step_trace",
                                "--step",
                                "39-",
                                "--rank",
                                "2",
                                "-f",
                                "csv")
                        .getCsvRows())
                .map(row -> row.get("Step"))
                .containsExactly("39", "40");
    }

    @Test
    void stepNameChoosesAnotherRange() {
        assertThat(CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "step_trace", "--steps", "solve", "-f", "csv")
                        .getCsvRows())
                .map(row -> row.get("Step") + " " + row.get("Rank"))
                .containsExactly("1 0", "1 1", "1 2", "1 3");
    }

    @ParameterizedTest
    @CsvSource({
        "--step,0,is not a step",
        "--step,9-3,is not a step",
        "--step,41,has 40 steps",
        "--steps,none,no NVTX range named 'none'"
    })
    void invalidStepsAreAnError(String option, String value, String message) {
        CliRun run = CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "step_sum", option, value);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    private List<String> renderTexts(String... options) {
        Path file = directory.resolve("chart.svg");
        CliRun run =
                CliRun.execute(Stream.concat(Stream.of("render", Traces.HEAT_NAIVE, "-o", file), Stream.of(options))
                        .toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return Svg.parseFile(file).getTexts();
    }

    @Test
    void renderDrawsEachView() {
        assertThat(renderTexts("--view", "steps"))
                .contains("Step duration, mean of 4 ranks", "Kernels", "Rank 3", "40");
        assertThat(renderTexts("--view", "flame"))
                .anyMatch(text -> text.startsWith("solve"))
                .noneMatch(text -> text.contains("_omp_fn"));
        assertThat(renderTexts("--view", "flame", "--metric", "kernel_time"))
                .anyMatch(text -> text.contains("_omp_fn"));
        assertThat(renderTexts("--step", "3-4")).contains("Step 3", "Step 4");
    }

    @Test
    void renderDimsWhatIsOffTheCriticalPath() throws IOException {
        renderTexts("--step", "5", "--no-messages");
        assertThat(Files.readString(directory.resolve("chart.svg"))).doesNotContain("opacity=\"0.8\"");
        renderTexts("--step", "5", "--no-messages", "--critical-path");
        assertThat(Files.readString(directory.resolve("chart.svg"))).contains("opacity=\"0.8\"");
    }

    @Test
    void flameGraphWithoutSamplesIsAnError() {
        CliRun run = CliRun.execute(
                "render",
                Traces.HEAT_NAIVE,
                "--view",
                "flame",
                "-r",
                "cpu_call_tree",
                "-o",
                directory.resolve("cpu.svg"));
        assertThat(run.status()).isEqualTo(2);
        assertThat(directory).isEmptyDirectory();
    }
}
