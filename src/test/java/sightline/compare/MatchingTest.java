package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static sightline.compare.ProgramBuilder.MS;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.compare.ProgramBuilder.Loop;
import sightline.report.Report;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class MatchingTest {
    private static final String KERNELS = "cuda_gpu_kern_sum";

    @TempDir
    Path directory;

    private Path createProgram(String name, Loop... loops) {
        return new ProgramBuilder().setSteps(5, loops).writeTrace(directory, name);
    }

    private Path getKernelRows(String name, String... kernels) {
        TraceBuilder trace = new TraceBuilder();
        for (int index = 0; index < kernels.length; index++) {
            trace.addCall("cudaLaunchKernel", (2 * index + 1) * MS, (2 * index + 2) * MS)
                    .addKernel(kernels[index], (2 * index + 2) * MS, (2 * index + 3) * MS);
        }
        return trace.writeTo(directory.resolve(name + ".sqlite"));
    }

    @Test
    void insertedDirectiveDoesNotMatchPreviousOwnerOfItsLine() {
        Path before = createProgram("a", new Loop(24, 100, MS), new Loop(31, 200, 2 * MS));
        Path after = createProgram("b", new Loop(24, 7, 4 * MS), new Loop(31, 100, MS), new Loop(38, 200, MS));

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .containsExactly(
                        "added:  > main_24_gpu",
                        "faster: main_31_gpu > main_38_gpu",
                        "same: main_24_gpu > main_31_gpu");
        assertThat(CliRun.executeInTerminal(250, "diff", before, after, "-r", "openacc_excl_sum,openacc_line_sum")
                        .out())
                .contains(" heat.c:24 → 31 ", "acc_enqueue_launch@heat.c:31 → 38 (main_31_gpu → main_38_gpu)");
    }

    @Test
    void loopMatchesWhenLaunchConfigAndStepCountChange() {
        Path before = createProgram("a", new Loop(24, 1, 9 * MS), new Loop(31, 200, MS));
        Path after = new ProgramBuilder()
                .setSteps(50, new Loop(27, 500, MS / 2), new Loop(36, 200, MS))
                .writeTrace(directory, "b");

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS, "--nvtx", "step")))
                .containsExactly("faster: main_24_gpu > main_27_gpu", "same: main_31_gpu > main_36_gpu");
    }

    @Test
    void ambiguousIdenticalLoopsStayUnmatched() {
        Path before = createProgram("a", new Loop(24, 100, MS), new Loop(31, 100, MS));
        Path after = createProgram("b", new Loop(24, 100, MS));

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .containsExactlyInAnyOrder(
                        "removed: main_24_gpu > main_24_gpu",
                        "removed: main_31_gpu > main_31_gpu",
                        "added:  > main_24_gpu");
        assertThat(Diffs.getRows(before, after, "openacc_func_sum"))
                .as("the function is still the same function")
                .anyMatch(row ->
                        row.get("Name").equals("main") && row.get("Status").equals("faster"));
    }

    @Test
    void reorderedLoopsMatchByLaunchConfig() {
        Path before = createProgram("a", new Loop(24, 100, MS), new Loop(31, 200, 3 * MS));
        Path after = createProgram("b", new Loop(24, 200, 3 * MS), new Loop(31, 100, MS));

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .containsExactly("same: main_31_gpu > main_24_gpu", "same: main_24_gpu > main_31_gpu");
    }

    @Test
    void kernelsMatchByNameWithoutOpenAccEvents() {
        Path before = createProgram("a", new Loop(24, 100, MS), new Loop(31, 200, 2 * MS));
        Path after = new ProgramBuilder()
                .withoutOpenAcc()
                .setSteps(5, new Loop(31, 100, MS), new Loop(38, 200, 2 * MS))
                .writeTrace(directory, "b");

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .containsExactly("same: main_31_gpu > main_38_gpu", "same: main_24_gpu > main_31_gpu");
    }

    @Test
    void directivesMatchAfterFileRenameAndLineShift() {
        Path after = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("edited.sqlite"),
                "UPDATE CUPTI_ACTIVITY_KIND_OPENACC_DATA SET lineNo = lineNo + 9",
                "UPDATE CUPTI_ACTIVITY_KIND_OPENACC_LAUNCH SET lineNo = lineNo + 9",
                "UPDATE CUPTI_ACTIVITY_KIND_OPENACC_OTHER SET lineNo = lineNo + 9",
                "UPDATE StringIds SET value = 'heat2.c' WHERE value LIKE '%heat.c'");

        for (Report report : ComparableReports.getAllReports()) {
            assertThat(Diffs.getRows(Traces.NAIVE_RANK_0, after, report.name()))
                    .as(report.name())
                    .allMatch(row -> row.get("Status").equals("same"));
        }
        assertThat(Diffs.findRow(Diffs.getRows(Traces.NAIVE_RANK_0, after, "openacc_line_sum"), "heat2.c:33"))
                .containsEntry("Before Name", "heat.c:24")
                .containsEntry("After (ns)", "115166223");
    }

    @Test
    void mangledNvprofKernelsMatchOnlyWhenUnambiguous() {
        Path before = getKernelRows("a", "_Z4fillPfi", "_ZN6solver4axpyIdEEvPT_", "_Z3addIfEvPT_", "_Z3addIdEvPT_");
        Path after = getKernelRows(
                "b",
                "fill(float *, int)",
                "void solver::axpy<double>(T1 *)",
                "void add<float>(T1 *)",
                "void add<double>(T1 *)");

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .hasSize(6)
                .contains(
                        "same: _Z4fillPfi > fill(float *, int)",
                        "same: _ZN6solver4axpyIdEEvPT_ > void solver::axpy<double>(T1 *)");
    }

    @Test
    void kernelMatchesWithNewParameterButNotWithOtherTemplateArguments() {
        Path before = getKernelRows("a", "fill(float *)", "void gemm<small>(int)");
        Path after = getKernelRows("b", "fill(float *, int)", "void gemm<large>(int)");

        assertThat(Diffs.formatRows(Diffs.getRows(before, after, KERNELS)))
                .hasSize(3)
                .contains("same: fill(float *) > fill(float *, int)");
    }
}
