package sightline.ui.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.input.KeyCode;
import javafx.scene.shape.Polygon;
import org.junit.jupiter.api.Test;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.TracedProcess;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.view.Viewport;
import sightline.ui.WindowTestBase;
import sightline.ui.model.RunModel;

class CompareViewTest extends WindowTestBase {

    private void openComparison(Path before, Path after) {
        launchWindow(new Desktop.Request(
                List.of(List.of(before), List.of(after)), Scope.ALL, Optional.empty(), Traces.OPENER));
    }

    private void compareSamples() {
        openComparison(Traces.HEAT_NAIVE, Traces.HEAT_TUNED);
    }

    /** Compares a run with a copy whose directives are shifted by nine lines and whose start is one second later. */
    private void compareWithEditedCopy() {
        List<String> edits = new ArrayList<>();
        for (String table : List.of("OPENACC_DATA", "OPENACC_LAUNCH", "OPENACC_OTHER")) {
            edits.add("UPDATE " + TraceBuilder.CUPTI + table + " SET lineNo = lineNo + 9");
        }
        for (String table : List.of("OPENACC_DATA", "OPENACC_LAUNCH", "OPENACC_OTHER", "RUNTIME", "KERNEL", "MEMCPY")) {
            edits.add("UPDATE " + TraceBuilder.CUPTI + table + " SET start = start + 1e9, end = end + 1e9");
        }
        openComparison(
                Traces.NAIVE_RANK_0,
                TraceBuilder.editDatabase(
                        Traces.NAIVE_RANK_0, directory.resolve("edited.sqlite"), edits.toArray(String[]::new)));
    }

    private SidePane getRunModel(String id) {
        return lookup("#" + id).query();
    }

    private Viewport getTimelineView(String id) {
        SidePane side = getRunModel(id);
        return callOnFxThread(() -> side.getTimelinePane().viewportProperty().get());
    }

    private long getOffsetNs() {
        return getTimelineView("after").originNs() - getTimelineView("before").originNs();
    }

    private void zoomInOn(String id) {
        SidePane side = getRunModel(id);
        interact(() -> side.getTimelinePane().requestFocus());
        pressKeys(KeyCode.W);
    }

    @Test
    void opensWithVerdictAndRunsAlignedAtFirstKernel() {
        compareWithEditedCopy();

        assertThat(getTexts("#verdict").getFirst()).startsWith("No clear change: elapsed time");
        assertThat(getTimelineView("after").spanNs())
                .isEqualTo(getTimelineView("before").spanNs());
        assertThat(getOffsetNs()).isEqualTo(1_000_000_000);

        pressKeys(KeyCode.ALT, KeyCode.DIGIT1);
        assertThat(getOffsetNs()).isZero();
        assertThat(getTexts("#align")).contains("Aligned at the start");
    }

    @Test
    void zoomIsLinkedUntilUnlinked() {
        compareSamples();
        double whole = getTimelineView("before").spanNs();
        long lead = getOffsetNs();

        zoomInOn("after");
        assertThat(getTimelineView("before").spanNs())
                .isLessThan(whole)
                .isEqualTo(getTimelineView("after").spanNs());
        assertThat(getOffsetNs()).isEqualTo(lead);

        clickNode("#linked");
        zoomInOn("before");
        assertThat(getTimelineView("before").spanNs())
                .isLessThan(getTimelineView("after").spanNs());

        clickNode("#linked");
        assertThat(getTimelineView("after").spanNs())
                .isEqualTo(getTimelineView("before").spanNs());
    }

    @Test
    void selectedEventAlignsWithCounterpartOnShiftedLine() {
        compareWithEditedCopy();
        pressKeys(KeyCode.ALT, KeyCode.DIGIT1);
        RunModel before = getRunModel("before").getModel();
        TracedProcess process = before.getProcesses().getFirst();
        EventTable<OpenAccSite> events = process.getEvents().getOpenAcc();
        int row = IntStream.range(100, events.size())
                .filter(index -> events.getDescriptor(index).name().equals("acc_compute_construct@heat.c:24"))
                .findFirst()
                .orElseThrow();
        interact(() -> before.selectionProperty().set(Optional.of(new EventRef(process, events, row))));

        pressKeys(KeyCode.ALT, KeyCode.DIGIT3);

        assertThat(getOffsetNs()).isEqualTo(1_000_000_000);
        assertThat(getRunModel("after")
                        .getModel()
                        .selectionProperty()
                        .get()
                        .orElseThrow()
                        .getDescriptor()
                        .name())
                .isEqualTo("acc_compute_construct@heat.c:33");
    }

    @Test
    void selectedRowHighlightsBothRunsAndShowsBothHistograms() {
        compareWithEditedCopy();
        clickNode("#panels", "OpenACC");
        clickNode("#diff", "acc_enter_data@heat.c:24 → 33");

        OpenAccSite at24 = new OpenAccSite(OpenAccKind.ENTER_DATA, "heat.c", 24, "naive_step", "");
        OpenAccSite at33 = new OpenAccSite(OpenAccKind.ENTER_DATA, "heat.c", 33, "naive_step", "");
        assertThat(getRunModel("before")
                        .getModel()
                        .highlightProperty()
                        .get()
                        .orElseThrow()
                        .matches())
                .accepts(at24)
                .rejects(at33);
        assertThat(getRunModel("after")
                        .getModel()
                        .highlightProperty()
                        .get()
                        .orElseThrow()
                        .matches())
                .accepts(at33)
                .rejects(at24);
        assertThat(getTexts("#histograms")).contains("40 before", "40 after");
        assertThat(lookup("#histograms .outline").queryAllAs(Polygon.class))
                .hasSize(2)
                .allMatch(shape -> shape.getLayoutBounds().getHeight() > 40);
    }

    @Test
    void swapInvertsVerdictAndLayoutCanBeSideBySide() {
        compareSamples();
        clickNode("#swap");

        assertThat(getTexts("#verdict").getFirst()).startsWith("Slower: ");
        assertThat(getTexts("#runs")).contains("heat-tuned → heat-naive");
        assertThat(getRunModel("before").getName()).isEqualTo("heat-tuned");
        assertThat(getTopPx("before")).isLessThan(getTopPx("after"));

        clickNode("#side-by-side");
        assertThat(getTopPx("before")).isEqualTo(getTopPx("after"));
        assertThat(getRunModel("before").getWidth())
                .isCloseTo(getRunModel("after").getWidth(), within(1.5));
    }

    private double getTopPx(String id) {
        return getRunModel(id).localToScene(0, 0).getY();
    }

    @Test
    void exportsEqualCliInSameScope() {
        compareSamples();
        RunModel after = getRunModel("after").getModel();
        interact(() -> after.scopeProperty().set(Scope.ALL.withNvtx("step")));
        waitUntilIdle();
        assertThat(getTexts("#verdict").getFirst()).startsWith("Faster: the mean 'step'");
        clickNode("#panels", "CUDA");

        for (String format : List.of("csv", "md")) {
            Path file = directory.resolve("diff." + format);
            picker.setResult(file);
            clickNode("File");
            clickNode(format.equals("csv") ? "Export table as CSV…" : "Export table as Markdown…");

            assertThat(file)
                    .content(StandardCharsets.UTF_8)
                    .isEqualTo(CliRun.execute(
                                    "diff",
                                    Traces.HEAT_NAIVE,
                                    Traces.HEAT_TUNED,
                                    "--nvtx",
                                    "step",
                                    "-r",
                                    "cuda_gpu_kern_sum",
                                    "-f",
                                    format)
                            .out());
        }
    }

    @Test
    void compareWithUsesEarlierRecordingAsBefore() {
        Path early = new TraceBuilder().addKernel("k", 1000, 9_001_000).writeTo(directory.resolve("early.sqlite"));
        Path late = new TraceBuilder()
                .setSession("node1", TraceBuilder.SESSION_START + 60_000_000_000L, 1_000_000_000)
                .addKernel("k", 1000, 3_001_000)
                .writeTo(directory.resolve("late.sqlite"));
        launchWindow(late);
        picker.setResult(early);
        clickNode("Compare with…");
        doubleClickOn("Files…");
        waitUntilIdle();

        assertThat(getTexts("#runs")).contains("late", "early → late");
        assertThat(getTexts("#verdict").getFirst()).contains("from 9.00 ms to 3.00 ms");
    }

    @Test
    void emptyRunIsNotComparableUntilReloaded() throws IOException {
        Path empty = new TraceBuilder().writeTo(directory.resolve("run.sqlite"));
        openComparison(Traces.NAIVE_RANK_0, empty);
        assertThat(getTexts("#verdict")).singleElement().asString().contains("not comparable");

        Files.copy(Traces.NAIVE_RANK_0, empty, StandardCopyOption.REPLACE_EXISTING);
        pressKeys(KeyCode.F5);
        assertThat(getTexts("#verdict").getFirst()).startsWith("No clear change");
    }
}
