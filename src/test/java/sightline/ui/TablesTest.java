package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.model.OpenAccKind;
import sightline.report.registry.ReportRegistry;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.view.Viewport;
import sightline.ui.timeline.TimelinePane;
import sightline.ui.widget.FractionBar;

class TablesTest extends WindowTestBase {
    private static final String NAIVE = Traces.HEAT_NAIVE.toString();

    private List<String> getColumn(int index) {
        return getVisibleRows().stream().map(row -> row.get(index)).toList();
    }

    /**
     * Two ranges named "step" contain one update each; a third update and a name with special characters are outside.
     */
    private Path writeSmallTrace() {
        return new TraceBuilder()
                .addNvtx("step 1", 1000, 2000)
                .addNvtx("step 2", 3000, 4000)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 9, 1100, 1400)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 24, 3100, 3600)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 100, 5000, 5200)
                .addCall("=SUM(1,2)", 6000, 6100)
                .addKernel("work", 6200, 6900)
                .writeTo(directory.resolve("small.sqlite"));
    }

    @Test
    void exportAfterZoomAndSelectEqualsCliCsv() throws IOException {
        launchWindow(Traces.HEAT_NAIVE);
        TimelinePane timeline = lookup(".timeline").query();
        Viewport whole = callOnFxThread(() -> timeline.viewportProperty().get());
        pressKeys(KeyCode.W);
        assertThat(callOnFxThread(() -> timeline.viewportProperty().get().spanNs()))
                .isLessThan(whole.spanNs());

        clickNode("#panels", "OpenACC");
        doubleClickOn(findLabeled(".metrics-table", "acc_enter_data@heat.c:24"));
        waitUntilIdle();
        assertThat(getModel()
                        .selectionProperty()
                        .get()
                        .orElseThrow()
                        .getDescriptor()
                        .name())
                .isEqualTo("acc_enter_data@heat.c:24");

        Path csv = directory.resolve("table.csv");
        picker.setResult(csv);
        clickNode("Export CSV");
        assertThat(picker.getSuggestedName()).isEqualTo("heat-naive_openacc_excl_sum.csv");
        assertThat(Files.readString(csv))
                .isEqualTo(CliRun.execute("stats", NAIVE, "-r", "openacc_excl_sum", "-f", "csv")
                        .out());
        assertThat(getTexts(".status-label")).containsExactly("Exported 1 table to " + csv);

        clickNode("#row-source");
        assertThat(getTexts("#source-path").getFirst()).endsWith("heat.c");
        assertThat(getSelectedLine()).contains("|24|", "reduction(max : r)");
    }

    @Test
    void byRankTableAndHeatMapShowRanks() throws IOException {
        launchWindow(Traces.HEAT_NAIVE);
        pressKeys(KeyCode.SHORTCUT, KeyCode.DIGIT2);
        clickNode("By rank");
        Path csv = directory.resolve("ranks.csv");
        picker.setResult(csv);
        pressKeys(KeyCode.SHORTCUT, KeyCode.E);
        assertThat(getTexts(".metrics-table")).contains("Slowest Rank");
        assertThat(Files.readString(csv))
                .isEqualTo(CliRun.execute("stats", NAIVE, "-r", "openacc_excl_sum", "--by-rank", "-f", "csv")
                        .out());

        clickNode("#panels", "MPI");
        clickNode("#report");
        clickNode(ReportRegistry.getReport("mpi_comm_sum").title());
        Bounds map = toScreenPoint(".heat-map Canvas");
        moveTo(map.getMinX() + map.getWidth() * 0.45, map.getMinY() + 24);
        waitUntil(() -> lookup("#heat-reading").queryLabeled().getText().startsWith("From"));
        // 40 steps, each with one row of 1,024 doubles.
        assertThat(getTexts("#heat-reading")).containsExactly("From 0 to 1: 327.7 kB");
    }

    @Test
    void rowsAreSortedFilteredAndCopiedWithVisibleColumns() {
        launchWindow(writeSmallTrace());
        clickNode("#panels", "OpenACC");
        assertThat(getColumn(2)).containsExactly("500 ns", "300 ns", "200 ns");
        assertThat(lookup(".metrics-table .share-bar").<FractionBar>queryAll().stream()
                        .filter(Node::isVisible)
                        .map(FractionBar::getFraction))
                .containsExactlyInAnyOrder(0.5, 0.3, 0.2);

        clickNode(".column-header", "Name");
        assertThat(getColumn(0)).containsExactly("acc_update@a.f90:9", "acc_update@a.f90:24", "acc_update@a.f90:100");
        clickNode(".column-header", "Total Time");
        assertThat(getColumn(2)).containsExactly("500 ns", "300 ns", "200 ns");
        clickNode(".column-header", "Total Time");
        assertThat(getColumn(2)).containsExactly("200 ns", "300 ns", "500 ns");

        fillField(".toolbar .filter", ":24 UPDATE");
        assertThat(getTexts("#row-count")).containsExactly("1 of 3 rows");
        clickNode("#columns");
        clickOn(callOnFxThread(
                () -> lookup(".check-box-list-cell .check-box").nth(1).<Node>query()));
        pressKeys(KeyCode.ESCAPE);
        clickNode(".metrics-table", "acc_update@a.f90:24");
        pressKeys(KeyCode.SHORTCUT, KeyCode.C);
        assertThat(callOnFxThread(() -> Clipboard.getSystemClipboard().getString()))
                .startsWith("Name\tTotal Time (ns)\tNum Calls\t")
                .contains("\nacc_update@a.f90:24\t500\t1\t")
                .hasLineCount(2);

        clickNode("#panels", "CUDA");
        clickNode("#report");
        clickNode(ReportRegistry.getReport("cuda_api_sum").title());
        pressKeys(KeyCode.SHORTCUT, KeyCode.C);
        assertThat(callOnFxThread(() -> Clipboard.getSystemClipboard().getString()))
                .contains("\n'=SUM(1,2)\t");
    }

    @Test
    void tablesUseScopeUntilChipIsRemoved() {
        launchWindow(writeSmallTrace());
        clickNode("#panels", "OpenACC");
        pressKeys(KeyCode.SHORTCUT, KeyCode.T);
        fillField("#from", "soon");
        pressKeys(KeyCode.ENTER);
        assertThat(getTexts(".dialog .problem").getFirst()).contains("'soon' is not a time");
        fillField("#from", "3.5us");
        pressKeys(KeyCode.ENTER);
        assertThat(getColumn(2)).containsExactly("200 ns", "100 ns");
        clickNode("#panels", "NVTX");
        assertThat(getColumn(2)).containsExactly("500 ns");

        clickNode("#scope-time .icon-button");
        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.G);
        assertThat(getColumn(0)).containsExactly(":step N");
        pressKeys(KeyCode.SHORTCUT, KeyCode.G);
        pressKeys(KeyCode.ENTER);
        clickNode("#panels", "OpenACC");
        assertThat(getTexts(".chips")).contains("Inside step N", "Counters folded");
        assertThat(getColumn(2)).containsExactly("500 ns", "300 ns");

        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.A);
        pressKeys(KeyCode.SHORTCUT, KeyCode.U);
        assertThat(getTexts(".metrics-table .placeholder").getFirst()).contains("has no events of this kind");
        clickNode("#scope-startup .icon-button");
        assertThat(getColumn(2)).hasSize(3);
    }

    @Test
    void exportAllNeverOverwritesInput() throws IOException {
        Path trace = writeSmallTrace();
        byte[] before = Files.readAllBytes(trace);
        launchWindow(trace);
        picker.setResult(directory.resolve("window"));
        clickNode("File");
        clickNode("Export all tables as JSON…");
        CliRun.execute("stats", trace, "-r", "all", "-f", "json", "-o", directory.resolve("cli"));
        try (Stream<Path> files = Files.list(directory.resolve("cli"))) {
            assertThat(files.toList())
                    .hasSizeGreaterThan(5)
                    .allSatisfy(file -> assertThat(directory.resolve("window").resolve(file.getFileName()))
                            .hasSameBinaryContentAs(file));
        }

        picker.setResult(trace);
        pressKeys(KeyCode.SHORTCUT, KeyCode.E);
        assertThat(getTexts(".dialog")).anyMatch(text -> text.contains("traces are never changed"));
        assertThat(trace).hasBinaryContent(before);
    }

    @Test
    void draggedRangeShowsItsCpuSamples() {
        TraceBuilder trace = new TraceBuilder().addCall("cudaMalloc", 0, 10_000);
        long[] times = {500, 1000, 1500, 7000, 7500};
        for (int id = 0; id < times.length; id++) {
            trace.addRow(
                            "COMPOSITE_EVENTS",
                            "id",
                            id,
                            "start",
                            times[id],
                            "globalTid",
                            trace.getGlobalTid(),
                            "cpuCycles",
                            1)
                    .addRow(
                            "SAMPLING_CALLCHAINS",
                            "id",
                            id,
                            "stackDepth",
                            0,
                            "module",
                            trace.internString("app"),
                            "symbol",
                            trace.internString(id < 3 ? "read_mesh" : "smooth"));
        }
        launchWindow(trace.writeTo(directory.resolve("samples.sqlite")));
        clickNode("#panels", "CPU samples");
        assertThat(getColumn(0)).containsExactly("read_mesh", "smooth");

        Bounds timeline = toScreenPoint(".timeline");
        drag(timeline.getMinX() + 0.6 * timeline.getWidth(), timeline.getCenterY())
                .dropBy(0.35 * timeline.getWidth(), 0);
        waitUntilIdle();

        assertThat(getTexts("#scope-time")).anyMatch(text -> text.contains(" s to "));
        assertThat(getVisibleRows())
                .singleElement()
                .satisfies(row -> assertThat(row).startsWith("smooth", "100.0%", "2"));
    }

    @Test
    void tablesUseSelectedRanks() {
        launchWindow(Traces.HEAT_NAIVE);
        pressKeys(KeyCode.SHORTCUT, KeyCode.DIGIT2);
        pressKeys(KeyCode.SHORTCUT, KeyCode.J);
        pressKeys(KeyCode.SHORTCUT, KeyCode.K);
        fillField("#ranks", "7");
        pressKeys(KeyCode.ENTER);
        assertThat(getTexts(".dialog .problem").getFirst()).contains("7");
        fillField("#ranks", "0");
        pressKeys(KeyCode.ENTER);

        assertThat(getTexts(".chips")).contains("Rank 0");
        assertThat(getVisibleRows().getFirst()).contains("heat.c:24", "115.17 ms", "721.15 µs", "263.5 MB");
        clickNode(".metrics-table", "heat.c:33");
        pressKeys(KeyCode.SHORTCUT, KeyCode.I);
        assertThat(getSelectedLine()).contains("|33|");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void fullDiskIsReported() {
        launchWindow(writeSmallTrace());
        picker.setResult(Path.of("/dev/full"));
        clickNode("#panels", "OpenACC");
        clickNode("Export CSV");

        assertThat(getTexts(".dialog")).contains("Cannot export").anyMatch(text -> text.contains("/dev/full"));
        assertThat(getTexts(".status-label")).isEmpty();
    }

    @Test
    void rankOutsideTheScopeIsNotOverwritten() throws IOException {
        Path[] ranks = IntStream.range(0, 2)
                .mapToObj(rank -> new TraceBuilder()
                        .setProcess(100 + rank)
                        .setRank(rank)
                        .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 9, 1100, 1400)
                        .writeTo(directory.resolve("rank" + rank + ".sqlite")))
                .toArray(Path[]::new);
        byte[] before = Files.readAllBytes(ranks[1]);
        openWindow(new Desktop.Request(
                List.of(List.of(directory)), Scope.ALL.withRanks(Set.of(0)), Optional.empty(), Traces.OPENER));
        waitUntilIdle();
        picker.setResult(ranks[1]);
        pressKeys(KeyCode.SHORTCUT, KeyCode.E);

        assertThat(getTexts(".dialog")).anyMatch(text -> text.contains("traces are never changed"));
        assertThat(ranks[1]).hasBinaryContent(before);

        pressKeys(KeyCode.ESCAPE);
        picker.setResult(ranks[1]);
        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.S);
        assertThat(getTexts(".dialog")).anyMatch(text -> text.contains("traces are never changed"));
        assertThat(ranks[1]).hasBinaryContent(before);
    }
}
