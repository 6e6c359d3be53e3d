package sightline.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.report.ranks.ByRankAggregator;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** The results of aggregators must not depend on how a pass splits the work. */
class MergingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "assets/samples/heat-naive",
                "assets/samples/heat-tuned",
                "src/test/resources/traces/cuda-mix.sqlite"
            })
    void mergedSlicesEqualOneAggregator(Path trace) {
        LoadedRun run = Traces.loadRun(Traces.openRun(trace));
        TimeRange span = run.cache()
                .resolveScope(Scope.ALL.withSkipStartup(true), new Progress())
                .timeRange();
        for (Scope scope : List.of(
                Scope.ALL,
                Scope.ALL.withTime(
                        new TimeRange(span.fromNs() + span.getLengthNs() / 3, span.toNs() - span.getLengthNs() / 9)))) {
            AnalysisContext context = AnalysisPass.preparePass(
                            run.cache(), scope, EnumSet.allOf(Dependency.class), new Progress())
                    .getContext();
            List<ScopedProcess> processes = run.processes().stream()
                    .map(process -> new ScopedProcess(process, scope, new Progress()))
                    .toList();
            assertThat(Stream.concat(
                            ReportRegistry.getAllReports().stream(),
                            ReportRegistry.getDefaultReports().stream()
                                    .filter(_ -> !context.getRanksInScope().isEmpty())
                                    .map(ByRankAggregator::wrapReport)))
                    .isNotEmpty()
                    .allSatisfy(report -> assertThat(formatRows(mergeParts(report, context, processes)))
                            .as(report.name())
                            .containsExactlyInAnyOrderElementsOf(
                                    formatRows(ReportRunner.runReport(run.cache(), scope, report, new Progress()))));
        }
    }

    @SuppressWarnings("unchecked")
    private static <A extends Aggregator<A>> Table mergeParts(
            Report report, AnalysisContext context, List<ScopedProcess> processes) {
        A result = (A) report.aggregatorFactory().apply(context);
        for (ScopedProcess process : processes) {
            for (ScopedProcess slice : process.splitIntoSlices(result.acceptsSlices() ? 7 : 1)) {
                A part = (A) report.aggregatorFactory().apply(context);
                part.addProcess(slice);
                result.merge(part);
            }
        }
        return result.buildTable();
    }

    private static List<List<String>> formatRows(Table table) {
        return table.rows().stream()
                .map(row -> IntStream.range(0, table.columns().size())
                        .mapToObj(column -> table.columns().get(column).formatRaw(row.getCell(column)))
                        .toList())
                .toList();
    }

    @Test
    void gapThatTwoProcessesEndAtOnceCountsOnce(@TempDir Path directory) {
        TraceBuilder builder = new TraceBuilder();
        for (int pid : List.of(100, 200)) {
            builder.setProcess(pid)
                    .addCall("cudaLaunchKernel", 10, 20)
                    .addKernel("k", 100, 200)
                    .addCall("cudaLaunchKernel", 30, 40)
                    .addKernel("k", 500, 600);
        }
        assertThat(Traces.sumColumn(
                        Traces.buildTable(
                                Traces.openRun(builder.writeTo(directory.resolve("t.sqlite"))), "gpu_idle_sum"),
                        "Idle Time (ns)"))
                .isEqualTo(300);
    }

    /** A kernel counts once in each range around its launch, however the ranges of one name overlap. */
    @Test
    void kernelsOfOverlappingRangesEqualBruteForce(@TempDir Path directory) {
        Random random = new Random(4);
        TraceBuilder builder = new TraceBuilder();
        long[] durations = random.longs(300, 1, 50).toArray();
        int[] kernelNames = random.ints(durations.length, 0, 6).toArray();
        for (int kernel = 0; kernel < durations.length; kernel++) {
            builder.addCall("cudaLaunchKernel", 100L * kernel + 10, 100L * kernel + 20)
                    .addKernel("k" + kernelNames[kernel], 100L * kernel + 30, 100L * kernel + 30 + durations[kernel]);
        }
        Map<String, List<Long>> expectedDurations = new TreeMap<>();
        Map<String, Integer> expectedRangeCounts = new TreeMap<>();
        for (int range = 0; range < 120; range++) {
            int from = range == 0 ? 0 : random.nextInt(durations.length);
            int to = range % 5 == 0 ? durations.length : Math.min(durations.length, from + random.nextInt(12));
            String name = "r" + random.nextInt(3);
            builder.addNvtx(name, 100L * from + 1, 100L * to + 5);
            IntStream.range(from, to)
                    .forEach(kernel -> expectedDurations
                            .computeIfAbsent(":" + name + " k" + kernelNames[kernel], _ -> new ArrayList<>())
                            .add(durations[kernel]));
            Arrays.stream(kernelNames, from, to)
                    .distinct()
                    .forEach(kernel -> expectedRangeCounts.merge(":" + name + " k" + kernel, 1, Integer::sum));
        }
        Table table =
                Traces.buildTable(Traces.openRun(builder.writeTo(directory.resolve("t.sqlite"))), "nvtx_kern_sum");

        assertThat(Traces.formatRows(
                        table, "NVTX Range", "Kernel Name", "NVTX Inst", "Kern Inst", "Total Time (ns)", "Med (ns)"))
                .containsExactlyInAnyOrderElementsOf(expectedDurations.entrySet().stream()
                        .map(group -> {
                            long[] sorted = group.getValue().stream()
                                    .mapToLong(Long::longValue)
                                    .sorted()
                                    .toArray();
                            return group.getKey() + " " + expectedRangeCounts.get(group.getKey()) + " " + sorted.length
                                    + " " + Arrays.stream(sorted).sum() + " "
                                    + (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0;
                        })
                        .toList());
    }
}
