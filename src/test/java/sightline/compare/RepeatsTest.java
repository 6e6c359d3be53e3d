package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.compare.profile.Measurement;
import sightline.testing.CliRun;
import sightline.testing.Traces;

/** With repeats, significance comes from the variation between runs. */
class RepeatsTest {
    private static final long MS = ProgramBuilder.MS;

    @TempDir
    Path directory;

    /** Writes one run for each element of {@code kernelMs}, with one kernel of that duration. */
    private List<Path> writeRepeats(String name, int... kernelMs) {
        return IntStream.range(0, kernelMs.length)
                .mapToObj(index -> new ProgramBuilder()
                        .setSteps(1, new ProgramBuilder.Loop(24, 100, kernelMs[index] * MS))
                        .writeTrace(directory, name + index))
                .toList();
    }

    @Test
    void portedStormIsThreeTimesAsFast() {
        List<Path> host = Traces.listStormRepeats("host");
        List<Path> ported = Traces.listStormRepeats("ported");
        Map<String, String> elapsed = Diffs.findRow(
                Diffs.runDiff(host, ported, "-r", "verdict_times", "-f", "csv").getCsvRows(), "Elapsed");

        assertThat(elapsed).containsEntry("Status", "faster");
        assertThat(Diffs.getNumber(elapsed, "Before (ns)"))
                .isCloseTo(
                        host.stream()
                                .mapToDouble(Diffs::queryElapsedNs)
                                .average()
                                .orElseThrow(),
                        within(1.0));
        assertThat(Diffs.getNumber(elapsed, "After (ns)"))
                .isCloseTo(
                        ported.stream()
                                .mapToDouble(Diffs::queryElapsedNs)
                                .average()
                                .orElseThrow(),
                        within(1.0));
        assertThat(Diffs.runDiff(host, ported).out())
                .contains("2.9× as fast", "95% confidence interval")
                .doesNotContain("no proof");
    }

    @Test
    void repeatsOfOneProgramAreNoChange() {
        List<Path> host = Traces.listStormRepeats("host");
        assertThat(Diffs.runDiff(host.subList(1, 3), host.subList(0, 1)).out()).contains("No clear change");
    }

    /** Both variances are 100 ms², so the margin is t(0.975, 4) = 2.776445 times the root of 200 / 3. */
    @Test
    void intervalOfEachRowIsWelchInterval() {
        Map<String, String> kernel = Diffs.runDiff(
                        writeRepeats("a", 90, 100, 110),
                        writeRepeats("b", 110, 120, 130),
                        "-r",
                        "cuda_gpu_kern_sum",
                        "-f",
                        "csv")
                .getCsvRows()
                .getFirst();
        double marginNs = 2.776445 * Math.sqrt(200.0 / 3) * MS;

        assertThat(kernel).containsEntry("Status", "same");
        assertThat(Diffs.getNumber(kernel, "CI Low (ns)")).isCloseTo(20 * MS - marginNs, within(10.0));
        assertThat(Diffs.getNumber(kernel, "CI High (ns)")).isCloseTo(20 * MS + marginNs, within(10.0));
    }

    @Test
    void checkIsOnTheMeanChange() {
        List<Path> before = writeRepeats("a", 90, 100, 110);
        List<Path> after = writeRepeats("b", 110, 120, 130);

        assertThat(Diffs.runDiff(before, after, "--fail-above", 19).status()).isEqualTo(1);
        assertThat(Diffs.runDiff(before, after, "--fail-above", 21).status()).isZero();
    }

    /** The bound is the stated 5% plus three standard errors of the simulation. */
    @ParameterizedTest
    @CsvSource({"3,3", "2,5", "1,3", "8,8"})
    void falseAlarmsStayWithinTheStatedRate(int beforeCount, int afterCount) {
        Random random = new Random(31L * beforeCount + afterCount);
        int trialCount = 10_000;
        long alarmCount = IntStream.range(0, trialCount)
                .mapToObj(_ -> SignificanceThreshold.TIME.classifyChange(
                        simulateRepeats(random, beforeCount), simulateRepeats(random, afterCount)))
                .filter(status -> status != ChangeStatus.SAME)
                .count();

        assertThat((double) alarmCount / trialCount).isBetween(0.02, 0.05 + 3 * Math.sqrt(0.05 * 0.95 / trialCount));
    }

    private static Measurement simulateRepeats(Random random, int count) {
        return Stream.generate(() -> Measurement.createMeasurement(random.nextGaussian(100.0 * MS, 10.0 * MS)))
                .limit(count)
                .reduce(Measurement::poolRuns)
                .orElseThrow();
    }

    @Test
    void ranksOfOneJobAreNoRepeats() {
        List<Path> ranks = List.of(Traces.NAIVE_RANK_0, Traces.HEAT_NAIVE.resolve("heat-naive-rank1.sqlite"));
        assertThat(List.of(
                        Diffs.runDiff(ranks, List.of(Traces.HEAT_TUNED)),
                        CliRun.execute("trend", ranks.getFirst(), ranks.getLast()),
                        CliRun.execute("baseline", ranks.getFirst(), ranks.getLast(), "-o", "-")))
                .allMatch(run -> run.status() == 2 && run.err().contains("are ranks of one job"));
    }

    @Test
    void runIsNoRepeatOfItself() {
        assertThat(Diffs.runDiff(List.of(Traces.STORM_HOST, Traces.STORM_HOST), List.of(Traces.STORM_PORTED))
                        .err())
                .contains("is given twice");
    }
}
