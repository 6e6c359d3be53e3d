package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class TrendTest {
    private static final long MS = ProgramBuilder.MS;
    private static final List<Path> SCALING_SERIES =
            List.of(Traces.STORM_HOST, Traces.STORM.resolve("storm-host-2"), Traces.STORM.resolve("storm-host-4"));

    @TempDir
    Path directory;

    private static List<Map<String, String>> getRows(List<Path> runs, String table) {
        return CliRun.execute(Stream.of(List.of("trend"), runs, List.of("-r", table, "-f", "csv"))
                        .flatMap(List::stream)
                        .toArray())
                .getCsvRows();
    }

    private Path writeVersion(String name, int line, long kernelMs) {
        return new ProgramBuilder()
                .setSteps(10, new ProgramBuilder.Loop(line, 100, kernelMs * MS))
                .writeTrace(directory, name);
    }

    @Test
    void speedupIsTheRatioOfElapsedTimes() {
        List<Map<String, String>> rows = getRows(List.of(Traces.STORM_HOST, Traces.STORM_PORTED), "trend_runs");

        assertThat(Diffs.getNumber(rows.getFirst(), "Elapsed (ns)")).isEqualTo(Diffs.queryElapsedNs(Traces.STORM_HOST));
        assertThat(Diffs.getNumber(rows.getLast(), "Speedup"))
                .isCloseTo(
                        Diffs.queryElapsedNs(Traces.STORM_HOST) / Diffs.queryElapsedNs(Traces.STORM_PORTED),
                        within(0.001));
    }

    @Test
    void ranksThatShareOneGpuDoNotScale() {
        List<Map<String, String>> rows = getRows(SCALING_SERIES, "trend_runs");

        assertThat(rows).extracting(row -> row.get("Ranks")).containsExactly("1", "2", "4");
        assertThat(Diffs.getNumber(rows.getLast(), "Speedup")).isLessThan(1);
        assertThat(Diffs.getNumber(rows.getLast(), "Parallel Efficiency"))
                .isCloseTo(Diffs.getNumber(rows.getLast(), "Speedup") / 4, within(0.001));
        assertThat(getRows(SCALING_SERIES, "trend_efficiency"))
                .extracting(row -> row.get("Name"))
                .contains("Load balance", "Computation scalability");
        assertThat(getRows(SCALING_SERIES, "trend_scaling"))
                .extracting(row -> row.get("Name"))
                .contains("storm.c:31", "MPI_Allreduce")
                .doesNotContain("storm.c:62");
    }

    @Test
    void kernelIsFollowedAcrossAllEdits() {
        assertThat(getRows(
                        List.of(writeVersion("a", 24, 4), writeVersion("b", 31, 3), writeVersion("c", 40, 2)),
                        "cuda_gpu_kern_sum"))
                .singleElement()
                .satisfies(row -> assertThat(row)
                        .containsEntry("a (ns)", "40000000")
                        .containsEntry("b (ns)", "30000000")
                        .containsEntry("c (ns)", "20000000"));
    }

    @Test
    void runThatEndedEarlyHasNoSpeedupAndIsNoReference() {
        Path crashed = TraceBuilder.editDatabase(
                Traces.STORM_PORTED,
                directory.resolve("crashed.sqlite"),
                "DELETE FROM MPI_OTHER_EVENTS WHERE textId IN (SELECT id FROM StringIds WHERE value = 'MPI_Finalize')");

        assertThat(getRows(List.of(crashed, Traces.STORM_HOST), "trend_runs"))
                .extracting(row -> row.get("Speedup"))
                .containsExactly("", "1.000");
    }

    @Test
    void runWithoutMpiLeavesTheMpiTimeOfTheOthers() {
        assertThat(getRows(List.of(Traces.STORM_HOST, writeVersion("serial", 24, 1)), "trend_runs"))
                .extracting(row -> "".equals(row.get("MPI Time (ns)")))
                .containsExactly(false, true);
    }

    /** Another program used the GPU during step5. */
    @Tag("shared")
    @Test
    void disturbedRunHasNoSpeedup() {
        List<Path> versions = Stream.of(1, 5, 8)
                .map(step -> SharedTraces.getFiles("acc-c-heat-step" + step).getFirst())
                .toList();

        assertThat(getRows(versions, "trend_runs"))
                .extracting(row -> row.get("Status"))
                .containsExactly("reference", "not-comparable", "faster");
        assertThat(getRows(versions, "openacc_line_sum").getFirst().values()).doesNotContain("");
    }

    @Tag("shared")
    @Test
    void verdictNamesTheGapThatIsMostOfAChange() {
        assertThat(Diffs.getVerdict(
                                SharedTraces.getFiles("acc-f-miniweather-noasync")
                                        .getFirst(),
                                SharedTraces.getFiles("acc-f-miniweather-async").getFirst())
                        .remarks())
                .anyMatch(remark -> remark.matches(
                        "One idle gap .* reductions_939_gpu, accounts for 292\\.\\d+ ms of the 319\\.\\d+ ms.*"));
    }

    @Test
    void verdictNamesTheStepThatIsMostOfAChange() {
        ProgramBuilder.Loop loop = new ProgramBuilder.Loop(24, 100, MS);
        Path after = new ProgramBuilder()
                .setSteps(6, loop)
                .addStep(0, new ProgramBuilder.Loop(24, 100, 50 * MS))
                .setSteps(3, loop)
                .writeTrace(directory, "after");

        assertThat(Diffs.getVerdict(writeVersion("before", 24, 1), after).remarks())
                .anyMatch(remark -> remark.startsWith("One step, number 7 of the run after, accounts for 49.00 ms"));
    }
}
