package sightline.report.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.CopyKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.JobBuilder;
import sightline.testing.Traces;

class EfficiencyReportTest {
    private static double getMetric(Table table, String metric) {
        return (Double) Traces.findRow(table, metric).get("Value");
    }

    @Test
    void eachMetricMatchesItsFormula(@TempDir Path directory) {
        JobBuilder job = new JobBuilder(2);
        job.getRank(0).addCollective("MPI_Barrier", 810, 1010).finishTrace(1010);
        job.getRank(1).addCollective("MPI_Barrier", 410, 1010).finishTrace(1010);
        // Kernel time is 400 and memory time 100 on the first GPU; kernel time is 200 on the second.
        job.getRank(0).getTrace().addKernel("a", 100, 400).setStream(0, 8).addKernel("b", 300, 500);
        job.getRank(0).getTrace().setStream(0, 9).addCopy(CopyKind.DEVICE_TO_HOST, 8, 450, 600);
        job.getRank(1).getTrace().setStream(1, 7).addKernel("a", 100, 300);
        Table table = Traces.buildTable(job.openRun(directory), "efficiency_sum");
        assertThat(Traces.formatRows(table, "Metric", "Value"))
                .containsExactly(
                        "Parallel efficiency 0.6",
                        "Load balance 0.75",
                        "Communication efficiency 0.8",
                        "GPU parallel efficiency 0.3",
                        "GPU load balance 0.75",
                        "GPU communication efficiency 0.8",
                        "GPU orchestration efficiency 0.5");
        assertThat(Traces.formatRows(table, "Meaning")).allMatch(description -> description.endsWith("."));
    }

    @Test
    void startupMasksImbalanceOfHeatNaive() {
        Run run = Traces.openRun(Traces.HEAT_NAIVE);
        Table whole = Traces.buildTable(run, "efficiency_sum");
        assertThat(getMetric(whole, "Load balance")).isCloseTo(0.97, within(0.005));
        assertThat(Traces.getCodes(whole)).containsExactly(DiagnosticCode.STARTUP_MASKS_METRICS);
        assertThat(whole.diagnostics().getFirst().parameters().getFirst())
                .asString()
                .contains("load balance is 0.84");
        Table steps = Traces.buildTable(run, Scope.ALL.withSkipStartup(true), "efficiency_sum");
        assertThat(getMetric(steps, "Load balance")).isCloseTo(0.84, within(0.005));
        assertThat(steps.diagnostics()).isEmpty();
    }

    @Test
    void nvtxScopeIncludesOnlyMatchingRanges(@TempDir Path directory) {
        JobBuilder job = new JobBuilder(2);
        job.getRank(0).addCollective("MPI_Barrier", 9900, 10_000).finishTrace(10_000);
        job.getRank(1).addCollective("MPI_Barrier", 9450, 10_000).finishTrace(10_000);
        IntStream.range(0, 2).forEach(rank -> job.getRank(rank).getTrace().addNvtx("step", 9000, 10_000));
        Table table = Traces.buildTable(job.openRun(directory), Scope.ALL.withNvtx("step"), "efficiency_sum");
        assertThat(getMetric(table, "Load balance")).isEqualTo(0.75);
        assertThat(getMetric(table, "Communication efficiency")).isEqualTo(0.9);
    }
}
