package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sightline.compare.ProgramBuilder.MS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.scope.Scope;
import sightline.compare.ProgramBuilder.Loop;
import sightline.model.CopyKind;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class DiffTest {
    private static final String KERNELS = "cuda_gpu_kern_sum";

    @TempDir
    Path directory;

    private Path addKernel(String name, long... micros) {
        TraceBuilder trace = new TraceBuilder();
        for (int index = 0; index < micros.length; index++) {
            trace.addKernel("solve", (index + 1) * MS, (index + 1) * MS + 1000 * micros[index]);
        }
        return trace.writeTo(directory.resolve(name + ".sqlite"));
    }

    private static List<Report> listReports() {
        return ReportRegistry.getAllReports().stream().filter(Report::isSummary).toList();
    }

    @ParameterizedTest
    @MethodSource("listReports")
    void diffColumnsSumToStatsTotals(Report report) {
        Run naive = Traces.openRun(Traces.HEAT_NAIVE);
        Run tuned = Traces.openRun(Traces.HEAT_TUNED);
        Table diff = Traces.computeDiff(naive, tuned, report).machineTable();
        double before = getTotal(Traces.buildTable(naive, report.name()));
        double after = getTotal(Traces.buildTable(tuned, report.name()));

        // The nodes of a tree include their descendants, so its top level has the total.
        Table topLevel = diff.withRows(diff.rows().stream()
                .filter(row -> row.findKey(TreePath.class).map(TreePath::parent).isEmpty())
                .toList());

        assertThat(sumColumn(topLevel, "Before")).isCloseTo(before, within(1e-6));
        assertThat(sumColumn(topLevel, "After")).isCloseTo(after, within(1e-6));
        assertThat(sumColumn(topLevel, "Change")).isCloseTo(after - before, within(1e-6));
        assertThat(diff.rows())
                .map(row -> -Math.abs(Diff.getChange(row).getDifference()))
                .isSorted();
    }

    private static double getTotal(Table table) {
        return sumColumn(
                table,
                table.columns().get(table.findColumn(Role.TOTAL).orElseThrow()).getHeading());
    }

    private static double sumColumn(Table table, String heading) {
        int column = table.columns().stream().map(Column::getHeading).toList().indexOf(heading);
        return table.rows().stream().mapToDouble(row -> row.getDouble(column)).sum();
    }

    @Test
    void selfComparisonHasNoChanges() {
        Run run = Traces.openRun(Traces.HEAT_TUNED);
        for (Scope scope : List.of(Scope.ALL, Scope.ALL.withNvtx("step"))) {
            Comparison comparison = Traces.compareRuns(run, run, scope, ComparableReports.getAllReports());

            assertThat(Traces.getAllDiffs(comparison).stream().flatMap(diff -> diff.changes().stream()))
                    .hasSizeGreaterThan(100)
                    .allMatch(change -> change.status() == ChangeStatus.SAME && change.getDifference() == 0);
            assertThat(comparison.getVerdict().times()).allMatch(time -> time.status() == ChangeStatus.SAME);
            assertThat(comparison.getVerdict().formatMessages())
                    .singleElement()
                    .asString()
                    .startsWith("No clear change");
        }
    }

    @Test
    void changeMustExceedStandardErrorAndMinimum() {
        // Each total has a standard error of 115.5 µs, their difference one of 163.3 µs.
        Path scattered = addKernel("scattered", 100, 200, 100, 200);
        assertThat(getStatus(scattered, addKernel("within", 180, 280, 180, 280)))
                .isEqualTo("same");
        assertThat(getStatus(scattered, addKernel("beyond", 185, 285, 185, 285)))
                .isEqualTo("slower");

        Path steady = addKernel("steady", 500, 500);
        assertThat(getStatus(steady, addKernel("one-percent", 495, 495))).isEqualTo("same");
        assertThat(getStatus(steady, addKernel("three-percent", 485, 485))).isEqualTo("faster");
    }

    @Test
    void differentCallCountIsSignificant() {
        assertThat(getStatus(addKernel("a", 100, 900), addKernel("b", 100, 900, 10)))
                .isEqualTo("slower");
    }

    private static String getStatus(Path before, Path after) {
        return Diffs.findRow(Diffs.getRows(before, after, KERNELS), "solve").get("Status");
    }

    @Test
    void rowHasCountsMeansAndBytesForBothRuns() {
        Path before = new TraceBuilder()
                .addCopy(CopyKind.HOST_TO_DEVICE, 700, MS, 2 * MS)
                .addCopy(CopyKind.HOST_TO_DEVICE, 300, 3 * MS, 4 * MS)
                .writeTo(directory.resolve("a.sqlite"));
        Path after = new TraceBuilder()
                .addCopy(CopyKind.HOST_TO_DEVICE, 50, MS, MS + MS / 2)
                .writeTo(directory.resolve("b.sqlite"));

        assertThat(Diffs.runDiff(before, after, "-r", "cuda_gpu_mem_time_sum", "-f", "csv")
                        .out())
                .isEqualTo("""
                        Status,Name,Before Name,Before (ns),After (ns),Change (ns),Change (%),Before Calls,After Calls,\
                        Before Avg (ns),After Avg (ns),Before Size (bytes),After Size (bytes)
                        faster,[CUDA memcpy Host-to-Device],[CUDA memcpy Host-to-Device],2000000,500000,-1500000,-75.0,2,1,\
                        1000000.0,500000.0,1000,50
                        """);
    }

    @Test
    void unrecordedTableIsNoImprovement() {
        Loop loop = new Loop(24, 100, MS);
        Path traced = new ProgramBuilder().setSteps(5, loop).writeTrace(directory, "a");
        Path untraced = new ProgramBuilder().withoutOpenAcc().setSteps(5, loop).writeTrace(directory, "b");

        for (String report : List.of("openacc_excl_sum", "openacc_line_sum")) {
            assertThat(Diffs.getRows(traced, untraced, report))
                    .isNotEmpty()
                    .allMatch(row -> row.get("After (ns)").isEmpty()
                            && row.get("Change (ns)").isEmpty());
        }
        assertThat(Diffs.runDiff(traced, untraced).out())
                .contains("No clear change", "Warning: Only the run before recorded OpenACC")
                .doesNotContain("openacc_excl_sum", "faster", "removed");
    }

    @Test
    void rowsMatchAcrossProcessIdsAndMpiTables() {
        Path before = new TraceBuilder()
                .setProcess(1)
                .addNvtx("solve", 1, 5 * MS)
                .addCall("cudaLaunchKernel", 2, 3)
                .addKernel("k", MS, 2 * MS)
                .addMpi("OTHER", "MPI_Send", MS, 2 * MS)
                .writeTo(directory.resolve("a.sqlite"));
        Path after = new TraceBuilder()
                .setProcess(2)
                .addNvtx("solve", 1, 5 * MS)
                .addCall("cudaLaunchKernel", 2, 3)
                .addKernel("k", MS, 2 * MS)
                .addMpi("P2P", "MPI_Send", MS, 2 * MS)
                .writeTo(directory.resolve("b.sqlite"));

        for (String report : List.of("nvtx_kern_sum", "mpi_event_sum")) {
            assertThat(Diffs.getRows(before, after, report))
                    .singleElement()
                    .matches(row -> row.get("Status").equals("same"));
        }
    }

    @Test
    void everyFormatContainsVerdictUnlessOneReportIsSelected() throws IOException {
        Path naive = Traces.HEAT_NAIVE;
        Path tuned = Traces.HEAT_TUNED;
        assertThat(Diffs.runDiff(naive, tuned).out()).startsWith("heat-naive → heat-tuned (verdict)\n  Faster: ");
        assertThat(Diffs.runDiff(naive, tuned, "-f", "md").out()).contains("\nFaster: ", "| removed | heat.c:24 |");
        assertThat(Diffs.runDiff(naive, tuned, "-f", "json").out())
                .contains("\"verdict\":[", "{\"Kind\":\"verdict\",\"Status\":\"faster\"", "\"openacc_excl_sum\":[");

        CliRun standalone = Diffs.runDiff(naive, tuned, "-r", KERNELS, "-f", "csv");
        assertThat(standalone.out()).startsWith("Status,Name,Before Name,").hasLineCount(5);
        assertThat(standalone.err()).contains("Faster: ", "Warning: The program arguments differ");

        Diffs.runDiff(naive, tuned, "-o", directory);
        assertThat(directory.resolve("verdict_times.csv")).content().contains("faster,Elapsed,");
        assertThat(Files.readString(directory.resolve(KERNELS + ".csv"))).isEqualTo(standalone.out());
    }

    @Test
    void crossRankMetricsAndLaunchTimesAreCompared() {
        Path naive = Traces.HEAT_NAIVE;
        Path tuned = Traces.HEAT_TUNED;
        assertThat(Diffs.findRow(Diffs.getRows(naive, tuned, "mpi_rank_sum"), "Rank 1"))
                .containsEntry("Before (ns)", "58531812")
                .containsEntry("Status", "faster");
        assertThat(Diffs.getRows(naive, tuned, "efficiency_sum", "--nvtx", "step").stream()
                        .filter(row -> row.get("Name").equals("Load balance")))
                .as("a higher efficiency is the good one")
                .singleElement()
                .matches(row -> row.get("Status").equals("faster") && Double.parseDouble(row.get("Change")) > 0);

        Path before = new ProgramBuilder().setSteps(4, new Loop(24, 100, MS)).writeTrace(directory, "a");
        Path after = new ProgramBuilder().setSteps(4, new Loop(30, 100, 2 * MS)).writeTrace(directory, "b");
        assertThat(Diffs.findRow(Diffs.getRows(before, after, "cuda_kern_exec_sum"), "main_30_gpu"))
                .containsEntry("Change (ns)", "4000000");
    }

    /** nsys reports 48 CPU page faults, 144 GPU page faults, and 16.777 MB (16 MiB) migrated to the GPU. */
    @Test
    void eachUnifiedMemoryMetricHasRow() {
        Path after = TraceBuilder.editDatabase(
                Traces.CUDA_MIX,
                directory.resolve("after.sqlite"),
                "DELETE FROM CUDA_UM_CPU_PAGE_FAULT_EVENTS WHERE rowid <= 12");
        List<Map<String, String>> rows = Diffs.getRows(Traces.CUDA_MIX, after, "um_total_sum");

        assertThat(Diffs.findRow(rows, "Total CPU Page Faults"))
                .containsEntry("Status", "faster")
                .containsEntry("Before", "48")
                .containsEntry("Change", "-12");
        assertThat(Diffs.findRow(rows, "Total GPU PageFaults"))
                .containsEntry("Status", "same")
                .containsEntry("After", "144");
        assertThat(Diffs.findRow(rows, "Total HtoD Migration Size (bytes)")).containsEntry("After", "16777216");
        assertThat(Diffs.runDiff(Traces.CUDA_MIX, Traces.CUDA_MIX, "-r", "um_sum")
                        .err())
                .contains("use um_total_sum");
    }

    @Test
    void eventListReportIsRejected() {
        CliRun run = Diffs.runDiff(Traces.HEAT_NAIVE, Traces.HEAT_TUNED, "-r", "cuda_gpu_trace");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("cuda_gpu_trace cannot be compared");
    }
}
