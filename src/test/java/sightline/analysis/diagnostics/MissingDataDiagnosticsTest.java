package sightline.analysis.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.Run;
import sightline.report.ReportRunner;
import sightline.report.info.RunInfoTables;
import sightline.report.registry.ReportRegistry;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

class MissingDataDiagnosticsTest {
    @TempDir
    Path directory;

    private static List<DiagnosticCode> getCauses(Run run, Api api) {
        return MissingDataDiagnostics.diagnoseRun(run).stream()
                .filter(gap -> gap.api() == api)
                .map(gap -> gap.diagnostic().code())
                .toList();
    }

    private Run createTraceWithDiagnostic(String text) {
        return Traces.openRun(new TraceBuilder()
                .addCall("cuInit", 1, 2)
                .addRow("DIAGNOSTIC_EVENT", "globalPid", 100L << 24, "severity", 2, "text", text)
                .writeTo(directory.resolve("t.sqlite")));
    }

    @Test
    void causesOfMissingDataAreDistinguished() {
        assertThat(getCauses(Traces.openRun(Traces.CUDA_MIX), Api.OPENACC))
                .containsExactly(DiagnosticCode.API_NOT_REQUESTED);
        assertThat(getCauses(Traces.openRun(Traces.NO_OPENACC_EVENTS), Api.OPENACC))
                .containsExactly(DiagnosticCode.API_WITHOUT_EVENTS);
        assertThat(getCauses(Traces.openRun(Traces.CUDA_MIX_GRAPH), Api.CUDA))
                .containsExactly(DiagnosticCode.KERNELS_HIDDEN_IN_GRAPHS);
        assertThat(getCauses(Traces.openRun(Traces.HEAT_NAIVE), Api.OPENACC)).isEmpty();
    }

    @Test
    void failedInjectionIsDiagnosed() {
        assertThat(getCauses(
                        createTraceWithDiagnostic(
                                "OpenACC injection initialization failed. Is the compiler supported?"),
                        Api.OPENACC))
                .containsExactly(DiagnosticCode.INJECTION_FAILED);
    }

    @Test
    void lostEventsAreDiagnosed() {
        Run run = createTraceWithDiagnostic("Not all CUDA events might have been collected.");
        assertThat(Traces.getCodes(Traces.buildTable(run, "cuda_api_sum"))).containsExactly(DiagnosticCode.EVENTS_LOST);
        assertThat(getCauses(run, Api.OPENACC)).containsExactly(DiagnosticCode.API_REQUEST_UNKNOWN);
    }

    @Test
    void everyEmptyTableHasDiagnostic() {
        Run run = Traces.openRun(Traces.CUDA_MIX);
        assertThat(ReportRunner.runReports(
                        new AnalysisCache(run), Scope.ALL, ReportRegistry.getAllReports(), new Progress()))
                .filteredOn(Table::isEmpty)
                .hasSizeGreaterThan(5)
                .allSatisfy(table -> assertThat(table.diagnostics()).isNotEmpty());
        assertThat(Traces.buildTable(run, "openacc_excl_sum").diagnostics())
                .containsExactly(DiagnosticCode.API_NOT_REQUESTED.create(
                        "OpenACC events", "nsys profile -t cuda,nvtx,openacc,osrt ..."));
    }

    @Tag("shared")
    @Test
    void publicTracesHaveExpectedCauses() {
        assertThat(getCauses(SharedTraces.openRun("v2021.2-acc-dropped"), Api.OPENACC))
                .containsExactly(DiagnosticCode.DROPPED_BY_EXPORTER);
        assertThat(getCauses(SharedTraces.openRun("miniweather-acc-untraced"), Api.OPENACC))
                .containsExactly(DiagnosticCode.API_NOT_REQUESTED);
        Run baseline = SharedTraces.openRun("heat-tuned-4ranks");
        assertThat(MissingDataDiagnostics.diagnoseRun(baseline))
                .noneMatch(MissingDataDiagnostics.MissingData::unexpected);
        assertThat(RunInfoTables.buildWarningTable(baseline).rows()).isEmpty();
    }

    @Tag("shared")
    @Test
    void reportsHaveRowsWhenNsysProducesNone() {
        assertThat(Traces.buildTable(SharedTraces.openRun("v2020.3-cudf-nvtx"), "cuda_gpu_mem_size_sum")
                        .rows())
                .isNotEmpty();
        Run asNvtx = SharedTraces.openRun("mpi-saxpy");
        assertThat(Traces.findRow(Traces.buildTable(asNvtx, "mpi_event_sum"), "MPI_Init")
                        .get("Total Time (ns)"))
                .isEqualTo(Traces.findRow(Traces.buildTable(asNvtx, "nvtx_sum"), "MPI:MPI_Init")
                        .get("Total Time (ns)"));
    }
}
