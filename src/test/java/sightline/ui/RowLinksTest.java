package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.scene.Node;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sightline.model.OpenAccKind;
import sightline.report.registry.ReportRegistry;
import sightline.testing.TraceBuilder;
import sightline.util.TimeRange;

class RowLinksTest extends WindowTestBase {
    /** Lines 9 and 24 both launch "fill", and only line 24 launches "solve". */
    @BeforeEach
    void openTwoDirectives() {
        launchWindow(new TraceBuilder()
                .addNvtx("setup", 900, 2900)
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.f90", 9, 1000, 2000)
                .addCall("cuLaunchKernel", 1100, 1200)
                .addKernel("fill", 1300, 1500)
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "a.f90", 24, 3000, 5000)
                .addCall("cuLaunchKernel", 3100, 3200)
                .addKernel("fill", 3300, 3450)
                .addCall("cuLaunchKernel", 3500, 3600)
                .addKernel("solve", 3700, 4600)
                .writeTo(directory.resolve("run.sqlite")));
        clickNode("#panels", "CUDA");
    }

    @Test
    void rowLinksToDirectiveOnlyWhenAllEventsShareIt() {
        clickNode(".metrics-table", "solve");
        assertThat(getTexts("#row-source")).contains("a.f90:24");
        clickNode(".metrics-table", "fill");
        assertThat(getTexts("#row-source")).isEmpty();
        assertThat(getModel().highlightProperty().get().orElseThrow().title()).isEqualTo("fill");
    }

    @Test
    void eventListRowLinksToEventAndDirective() {
        clickNode("#report");
        clickNode(ReportRegistry.getReport("cuda_gpu_trace").title());
        clickNode(".metrics-table", "150 ns");
        assertThat(getTexts("#row-source")).contains("a.f90:24");
        pressKeys(KeyCode.ENTER);
        assertThat(getModel().selectionProperty().get().orElseThrow().getTimeRange())
                .isEqualTo(new TimeRange(3300, 3450));
    }

    @Test
    void rangeRowCanBecomeScope() {
        clickNode("#panels", "NVTX");
        Node cell = findLabeled(".metrics-table", ":setup");
        clickOn(cell, MouseButton.SECONDARY);
        // The headless platform sends the button event, but no context menu request.
        interact(() -> cell.fireEvent(
                new ContextMenuEvent(ContextMenuEvent.CONTEXT_MENU_REQUESTED, 0, 0, 400, 400, false, null)));
        clickNode("Limit the tables to this range");
        clickNode("#panels", "CUDA");
        assertThat(getVisibleRows())
                .singleElement()
                .satisfies(row -> assertThat(row).startsWith("fill", "100.0%", "200 ns"));
    }

    @Test
    void focusStaysInTablesWhenTabChanges() {
        clickNode(".metrics-table", "solve");
        clickNode("#panels", "NVTX");
        pressKeys(KeyCode.HOME);
        assertThat(getModel().highlightProperty().get().orElseThrow().title()).isEqualTo(":setup");
    }
}
