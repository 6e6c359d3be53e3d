package sightline.ui.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import sightline.testing.Traces;
import sightline.timeline.Timelines;

class RowTreeViewTest extends TimelineTestBase {
    @Test
    void clicksAndKeysCollapseAndExpand() {
        openTimeline(Timelines.createRing(3, 1));
        clickAt(getHeaderPoint("Rank 2"));
        assertThat(getRowTitles()).containsExactly("Rank 0", "MPI", "Rank 1", "Rank 2", "MPI");
        pressKeys(KeyCode.C);
        assertThat(getRowTitles()).containsExactly("Rank 0", "Rank 1", "Rank 2");
        pressKeys(KeyCode.E);
        assertThat(getTexts(PLOT)).filteredOn("MPI"::equals).hasSize(3);
    }

    @Test
    void wheelScrollsRowsBelowPinnedRowsAndRankHeader() {
        launchWindow(Traces.HEAT_NAIVE);
        pressKeys(KeyCode.E);
        moveTo(getHeaderPoint("MPI"));
        clickNode("#pin-row");
        scrollWheel(-25);
        assertThat(getFrame().scroll()).isPositive();
        assertThat(getRowTitles()).startsWith("Rank 0 › MPI").doesNotContain("Rank 0");
        assertThat(getTexts(PLOT)).contains("Rank 0");

        clickAt(getEventCenter(
                getFrame().getRect(getFrame().findStickyHeader().orElseThrow()).withX(0, 100)));
        assertThat(getRowTitles()).startsWith("Rank 0 › MPI", "Rank 0", "Rank 1");
        selectMenuItem(getHeaderPoint("Rank 0 › MPI"), "Unpin row");
        assertThat(getRowTitles()).startsWith("Rank 0", "Rank 1");
    }

    @Test
    void rowsAreHiddenAndFiltered() {
        openTimeline(Timelines.createSteps());
        moveTo(getHeaderPoint("CUDA API"));
        clickNode("#hide-row");
        assertThat(getRowTitles()).contains("OpenACC").doesNotContain("CUDA API");
        selectMenuItem(getHeaderPoint("OpenACC"), "Show 1 hidden row");
        assertThat(getRowTitles()).contains("CUDA API");

        pressKeys(KeyCode.SHORTCUT, KeyCode.R);
        write("stream", 0);
        assertThat(getRowTitles()).containsExactly("Process (100)", "GPU 0", "Stream 7");
        pressKeys(KeyCode.ESCAPE);
        assertThat(getRowTitles()).contains("CUDA API");
    }

    @Test
    void largeJobCanBeSortedByMetric() {
        openTimeline(Timelines.createRing(12, 2));
        assertThat(getRowTitles()).startsWith("Rank 0", "Rank 1", "Rank 2");
        clickNode("#rows-menu");
        clickNode("Sort by MPI Time");
        assertThat(getRowTitles()).startsWith("Rank 11", "Rank 10");
        assertThat(getTexts(PLOT)).contains("242.00 µs");
        clickAt(getHeaderPoint("Rank 10"));
        assertThat(getRowTitles()).startsWith("Rank 11", "Rank 10", "MPI");
    }

    @Test
    void shortcutHidesMessageArrows() {
        openTimeline(Timelines.createRing(2, 500));
        assertThat(getTexts(PLOT)).contains("Not every message is drawn");
        pressKeys(KeyCode.G);
        assertThat(getTexts(PLOT)).doesNotContain("Not every message is drawn");
    }
}
