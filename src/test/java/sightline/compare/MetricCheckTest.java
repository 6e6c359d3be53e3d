package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.CopyKind;
import sightline.testing.CliRun;
import sightline.testing.Traces;

/** {@code --fail-above METRIC=PERCENT}. */
class MetricCheckTest {
    private static final long MS = ProgramBuilder.MS;

    @TempDir
    Path directory;

    /** The loop of line 24 moves to line 31 and takes 20% longer, and the other loop takes 20% less. */
    @ParameterizedTest
    @CsvSource({
        "elapsed=1, 0",
        "kernel_time=0, 0",
        "directive:heat.c:24=19, 1",
        "directive:heat.c:24=21, 0",
        "directive:heat.c:31=19, 1",
        "directive:heat.c:50=0, 0",
        "kernel:main_24_gpu=19.9, 1",
        "kernel:main_24_gpu=20, 0",
        "nvtx:step=1%, 0",
        "mpi_time=1000, 2",
        "nvtx:halo=1000, 2",
        "kernel:other=1000, 2",
        "directive:heat.c:1=1000, 2",
        "speed=5, 2",
        "kernel_time=-1, 2"
    })
    void statusFollowsTheMetric(String check, int expectedStatus) {
        Path before = new ProgramBuilder()
                .setSteps(10, new ProgramBuilder.Loop(24, 100, 5 * MS), new ProgramBuilder.Loop(50, 7, 5 * MS))
                .writeTrace(directory, "a");
        Path after = new ProgramBuilder()
                .setSteps(10, new ProgramBuilder.Loop(31, 100, 6 * MS), new ProgramBuilder.Loop(57, 7, 4 * MS))
                .writeTrace(directory, "b");

        assertThat(Diffs.runDiff(before, after, "--fail-above", check).status()).isEqualTo(expectedStatus);
    }

    @Test
    void growthFromZeroFails() {
        ProgramBuilder program = new ProgramBuilder().setSteps(3, new ProgramBuilder.Loop(24, 100, MS));
        Path before = program.writeTrace(directory, "a");
        program.addTrace().addCopy(CopyKind.HOST_TO_DEVICE, 8, 101 * MS, 101 * MS + 1000);

        assertThat(Diffs.runDiff(before, program.writeTrace(directory, "b"), "--fail-above", "copy_bytes=1e9")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void outputNamesTheFailedChecks() {
        CliRun run = Diffs.runDiff(
                Traces.STORM_PORTED,
                Traces.STORM_HOST,
                "--fail-above",
                "kernel_time=5",
                "--fail-above",
                "copy_bytes=5",
                "--fail-above",
                "nvtx:radiation=5");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .contains("failed: copy_bytes went from 46.8 MB to 181.2 MB", "failed: nvtx:radiation")
                .doesNotContain("failed: kernel_time");
    }
}
