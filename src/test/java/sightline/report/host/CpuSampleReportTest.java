package sightline.report.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.analysis.scope.Scope;
import sightline.table.Table;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

class CpuSampleReportTest {
    @TempDir
    Path directory;

    private List<String> createSamples(Scope scope) {
        TraceBuilder trace =
                new TraceBuilder().addCall("cuLaunchKernel", 80, 90).addKernel("k", 100, 200);
        trace.addSample(50, "pow", "init", "main")
                .addSample(60, "pow", "init", "main")
                .addSample(150, "pow", "main");
        trace.addSample(160, "sort", "sort", "main")
                .addSample(300, "0x1f", "main")
                .addSample(310, "0x2e", "main");
        Table table = Traces.buildTable(
                Traces.openRun(trace.writeTo(directory.resolve("t.sqlite"))), scope, "cpu_sample_sum");
        return Traces.formatRows(table, "Name", "Self Samples", "Total Samples", "GPU Idle Self", "GPU Idle Total");
    }

    @Test
    void selfAndTotalSamplesAreCountedOverallAndDuringGpuIdle() {
        assertThat(createSamples(Scope.ALL))
                .containsExactly(
                        "pow 3 3 2 2", "(no symbol in app) 2 2 2 2", "sort 1 1 0 0", "main 0 6 0 4", "init 0 2 0 2");
    }

    @Test
    void timeRangeSelectsItsSamples() {
        assertThat(createSamples(Scope.ALL.withTime(new TimeRange(155, 250))))
                .containsExactly("sort 1 1 0 0", "main 0 1 0 0");
    }

    @Tag("shared")
    @Test
    void hottestFunctionOfMiniWeatherIsFirst() {
        assertThat(Traces.formatRows(
                        Traces.buildTable(SharedTraces.openRun("miniweather-acc-untraced"), "cpu_sample_sum"), "Name"))
                .startsWith("__fd_pow_1_avx2");
    }
}
