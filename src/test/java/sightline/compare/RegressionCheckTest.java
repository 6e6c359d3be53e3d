package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.scope.Scope;
import sightline.cli.Cli;
import sightline.cli.Terminal;
import sightline.diagnostic.DiagnosticCode;
import sightline.export.OutputFormat;
import sightline.testing.Cases;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** {@code --fail-above} never passes a slower run, or one that cannot be compared. */
class RegressionCheckTest {
    private static final long MS = ProgramBuilder.MS;
    private static final ProgramBuilder.Loop DYNAMICS = new ProgramBuilder.Loop(24, 100, MS);

    @TempDir
    Path directory;

    /** Every sixth step has {@code physicsNs} of host code. */
    private Path writeModel(String name, long physicsNs) {
        ProgramBuilder program = new ProgramBuilder();
        IntStream.rangeClosed(1, 48).forEach(step -> program.addStep(step % 6 == 0 ? physicsNs : 0, DYNAMICS));
        return program.writeTrace(directory, name);
    }

    @Test
    void checkFailsWhenOnlyPeriodicStepsAreSlower() {
        CliRun run =
                Diffs.runDiff(writeModel("a", 20 * MS), writeModel("b", 24 * MS), "--nvtx", "step", "--fail-above", 10);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("Slower: the mean 'step'", "Median 'step'");
    }

    @Test
    void checkFailsWhenEitherElapsedTimeOrMeanStepGrowsWithOtherStepCounts() {
        Path base = new ProgramBuilder().setSteps(40, DYNAMICS).writeTrace(directory, "base");

        assertThat(Diffs.runDiff(
                                base,
                                new ProgramBuilder()
                                        .setSteps(20, new ProgramBuilder.Loop(24, 100, 146 * MS / 100))
                                        .writeTrace(directory, "slower"),
                                "--fail-above",
                                10)
                        .status())
                .isEqualTo(1);
        assertThat(Diffs.runDiff(
                                base,
                                new ProgramBuilder().setSteps(80, DYNAMICS).writeTrace(directory, "longer"),
                                "--fail-above",
                                10)
                        .status())
                .isEqualTo(1);
        assertThat(Diffs.runDiff(
                                base,
                                new ProgramBuilder().setSteps(20, DYNAMICS).writeTrace(directory, "shorter"),
                                "--fail-above",
                                10)
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "run-ends-early, '', MPI_Finalize",
        "run-ends-early, step, MPI_Finalize",
        "missing-range-pop, step, never end"
    })
    void checkExitsWithTwoAndPrintsTablesWhenRunsAreNotComparable(String name, String range, String cause) {
        Path after = Cases.buildCase(name, directory);
        CliRun run = Diffs.runDiff(Traces.HEAT_TUNED, after, "--nvtx", range, "--fail-above", 10);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).contains("Not comparable", "cuda_gpu_kern_sum");
        assertThat(Diffs.getVerdict(Traces.HEAT_TUNED, after, Scope.ALL.withNvtx(range))
                        .headline())
                .contains(cause);
        assertThat(Diffs.runDiff(Traces.HEAT_TUNED, after, "--nvtx", range).status())
                .isZero();
    }

    private Path writeTruncated(String name, int stepCount, long kernelNs) {
        ProgramBuilder program = new ProgramBuilder().setSteps(stepCount, new ProgramBuilder.Loop(24, 100, kernelNs));
        program.addTrace()
                .addMpi("OTHER", "MPI_Init", 1, 2)
                .addThreadEvent(
                        "NVTX_EVENTS",
                        ProgramBuilder.FIRST_STEP + stepCount * (kernelNs + ProgramBuilder.OVERHEAD),
                        0,
                        "eventType",
                        59,
                        "text",
                        "step",
                        "end",
                        null);
        return program.writeTrace(directory, name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "step"})
    void truncatedRecordingsArePerStepAndExcludeTheUnfinishedStep(String range) {
        Path base = writeTruncated("base", 20, MS);

        assertThat(Diffs.runDiff(base, writeTruncated("longer", 40, MS), "--nvtx", range, "--fail-above", 5)
                        .status())
                .isZero();
        assertThat(Diffs.runDiff(base, writeTruncated("slower", 10, 2 * MS), "--nvtx", range, "--fail-above", 5)
                        .status())
                .isEqualTo(1);
    }

    private Path writeTimeLimited(int kernelCount) {
        TraceBuilder trace = new TraceBuilder().setSession("node1", TraceBuilder.SESSION_START, 1000 * MS);
        long kernelNs = 990 * MS / kernelCount;
        IntStream.range(0, kernelCount)
                .forEach(index -> trace.addKernel("k", MS + index * kernelNs, MS + (index + 1) * kernelNs));
        return trace.writeTo(directory.resolve(kernelCount + ".sqlite"));
    }

    @Test
    void recordingsWithOneTimeLimitAndNoStepsAreNotComparable() {
        assertThat(Diffs.runDiff(writeTimeLimited(30), writeTimeLimited(10), "--fail-above", 5)
                        .status())
                .isEqualTo(2);
    }

    private Path writeQueued(String name, long delayNs, int worldSize) {
        TraceBuilder trace = new TraceBuilder().setRank(0).addRow("MPI_COMMUNICATORS", "rank", 0, "size", worldSize);
        for (int launch = 1; launch <= 50; launch++) {
            long startNs = launch * (MS + delayNs);
            trace.addCall("cudaLaunchKernel", startNs, startNs + 1000)
                    .addKernel("k", startNs + 1000 + delayNs, startNs + delayNs + MS);
        }
        return trace.writeTo(directory.resolve(name + worldSize + ".sqlite"));
    }

    @ParameterizedTest
    @CsvSource({"1, NOT_COMPARABLE", "2, FASTER"})
    void queuedTimeIsNotComparableUnlessAnotherRankCanHaveUsedTheGpu(int worldSize, ChangeStatus expected) {
        assertThat(Diffs.getVerdict(writeQueued("a", 5 * MS, worldSize), writeQueued("b", 0, worldSize))
                        .status())
                .isEqualTo(expected);
    }

    @Test
    void argumentsAreShownOnlyOnRequest() {
        Path after = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "UPDATE META_DATA_CAPTURE SET value = '--api-key=s3cr3t' WHERE name = 'PROCESS_0:ARGUMENT_1'");

        for (OutputFormat format : OutputFormat.values()) {
            assertThat(List.of(
                            Diffs.runDiff(Traces.NAIVE_RANK_0, after, "-f", format),
                            CliRun.execute("info", after, "-f", format)))
                    .allMatch(run -> run.status() == 0 && !(run.out() + run.err()).contains("s3cr3t"));
        }
        assertThat(Traces.getCodes(Diffs.getVerdict(Traces.NAIVE_RANK_0, after).warnings()))
                .containsExactly(DiagnosticCode.ARGUMENTS_DIFFER);
        assertThat(Diffs.runDiff(Traces.NAIVE_RANK_0, after, "--show-arguments").out())
                .contains("s3cr3t");
        assertThat(CliRun.execute("info", after, "--show-arguments").out()).contains("s3cr3t");
    }

    @Test
    void internalErrorExitsWith70() {
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new StringWriter(),
                new PrintWriter(new StringWriter()),
                Terminal.DEFAULT_WIDTH,
                false,
                false);

        assertThat(Cli.runCommandLine(new String[0], terminal, () -> {
                    throw new StackOverflowError();
                }))
                .isEqualTo(70);
    }
}
