package sightline.ui.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sightline.timeline.Timelines.US;

import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import org.junit.jupiter.api.Test;
import sightline.analysis.scope.Scope;
import sightline.timeline.Timelines;
import sightline.util.TimeRange;

class SelectionViewTest extends TimelineTestBase {
    private Scope getScope() {
        return callOnFxThread(getModel().scopeProperty()::get);
    }

    @Test
    void hoverShowsTooltipAndClickShowsDetails() {
        openTimeline(Timelines.createSteps());
        moveTo(getPointAt(findEvent("HtoD", 0)));
        waitUntilIdle();
        assertThat(String.join("\n", getTexts("#hover-card"))).contains("Host-to-Device", "4.0 GB/s");

        clickAt(getPointAt(findEvent("saxpy", 1)));
        assertThat(getTexts("#details"))
                .containsSequence("Source", "a.c:10", "Duration", "200.00 µs")
                .contains("3 of this name");
        assertThat(getTexts("#histogram")).containsExactlyInAnyOrder("100.00 µs", "200.00 µs");
        clickNode("#details", "cuLaunchKernel");
        assertThat(getSelection()).contains(findEvent("cuLaunchKernel", 1));
    }

    @Test
    void keysNavigateLaneAndCorrelatedEvents() {
        openTimeline(Timelines.createSteps());
        clickAt(getPointAt(findEvent("saxpy", 1)));
        pressKeys(KeyCode.COMMA);
        assertThat(getSelection()).contains(findEvent("HtoD", 0));
        pressKeys(KeyCode.OPEN_BRACKET);
        assertThat(getSelection()).contains(findEvent("cuMemcpyHtoDAsync", 0));
        pressKeys(KeyCode.PERIOD);
        pressKeys(KeyCode.CLOSE_BRACKET);
        assertThat(getSelection()).contains(findEvent("saxpy", 1));
        pressKeys(KeyCode.ESCAPE);
        assertThat(getSelection()).isEmpty();
    }

    @Test
    void indicatorRevealsOffscreenEvent() {
        openTimeline(Timelines.createSteps());
        clickAt(getPointAt(findEvent("cuLaunchKernel", 0)));
        pressKeys(KeyCode.F);
        clickNode("saxpy  52.00 µs later");
        assertThat(getSelection()).contains(findEvent("saxpy", 0));
        assertThat(getView().getPositionOf(450 * US)).isBetween(0.0, 1.0);
    }

    @Test
    void draggedRangeIsMeasuredAndBecomesScope() {
        openTimeline(Timelines.createSteps());
        dragBetween(getPointAt(2000 * US), getPointAt(1000 * US), MouseButton.PRIMARY);
        assertThat(getScope().timeRange().fromNs()).isCloseTo(1000 * US, within(getNsPerPixel()));
        assertThat(getScope().timeRange().toNs()).isCloseTo(2000 * US, within(getNsPerPixel()));
        assertThat(getTexts(PLOT)).anyMatch(text -> text.matches("1.00 ms|99\\d\\.\\d\\d µs"));
        clickNode("#panels", "CUDA");
        assertThat(getVisibleRows())
                .anyMatch(row -> row.contains("80.00 µs") || row.contains("200.00 µs"))
                .noneMatch(row -> row.contains("240.00 µs") || row.contains("450.00 µs"));

        dragBetween(getPointAt(2000 * US), getPointAt(2500 * US), MouseButton.PRIMARY);
        assertThat(getScope().timeRange().fromNs()).isCloseTo(1000 * US, within(getNsPerPixel()));
        assertThat(getScope().timeRange().toNs()).isCloseTo(2500 * US, within(getNsPerPixel()));
        pressKeys(KeyCode.ESCAPE);
        assertThat(getScope().isUnrestricted()).isTrue();
    }

    @Test
    void eventOrRangeBecomesScope() {
        openTimeline(Timelines.createSteps());
        selectMenuItem(getPointAt(findEvent("step", 1)), "Scope to every range “step”");
        assertThat(getScope().nvtxName()).isEqualTo("step");
        pressKeys(KeyCode.M);
        assertThat(getScope().timeRange()).isEqualTo(new TimeRange(1100 * US, 1900 * US));
    }

    @Test
    void ranksBecomeScope() {
        openTimeline(Timelines.createRing(3, 1));
        selectMenuItem(getHeaderPoint("Rank 2"), "Scope to rank 2");
        selectMenuItem(getHeaderPoint("Rank 0"), "Add rank 0 to the scope");
        assertThat(getScope().ranks()).containsExactlyInAnyOrder(0, 2);
    }

    @Test
    void searchCountsAndStepsThroughMatches() {
        openTimeline(Timelines.createSteps());
        pressKeys(KeyCode.C);
        write("/", 0).write("SAXpy", 0);
        waitUntilIdle();
        assertThat(getTexts("#search-count")).containsExactly("3 events, 450.00 µs");

        pressKeys(KeyCode.ENTER);
        assertThat(getSelection()).contains(findEvent("saxpy", 0));
        assertThat(getRowTitles()).contains("Stream 7");
        pressKeys(KeyCode.ESCAPE);
        pressKeys(KeyCode.SHIFT, KeyCode.N);
        assertThat(getTexts("#search-count")).containsExactly("3 of 3");
        pressKeys(KeyCode.L);
        assertThat(getSelection()).contains(findEvent("saxpy", 1));
        pressKeys(KeyCode.ESCAPE);
        assertThat(getTexts("#search-count")).isEmpty();
    }

    @Test
    void typingInSearchFieldTriggersNoShortcuts() {
        openTimeline(Timelines.createSteps());
        TimeRange before = getView().getRange();
        pressKeys(KeyCode.SHORTCUT, KeyCode.F);
        type(KeyCode.W, KeyCode.C, KeyCode.F);
        waitUntilIdle();
        assertThat(getView().getRange()).isEqualTo(before);
        assertThat(getRowTitles()).contains("OpenACC");
        assertThat(getTexts("#search-count")).containsExactly("No events");
    }

    @Test
    void regexIsValidatedWhileTyping() {
        openTimeline(Timelines.createSteps());
        clickNode("#search-regex");
        fillField("#search", "^cu(Launch");
        assertThat(getTexts("#search-count").getFirst()).startsWith("Not a regular expression");
        write("|Mem)", 0);
        waitUntilIdle();
        assertThat(getTexts("#search-count")).containsExactly("6 events, 300.00 µs");
    }

    @Test
    void tableRowHighlightsItsEvents() {
        openTimeline(Timelines.createSteps());
        clickNode("#panels", "NVTX");
        clickNode(".metrics-table", ":step");
        assertThat(getTexts("#search-count")).containsExactly("3 events, 2.40 ms");
        clickNode("#search-next");
        assertThat(getSelection()).contains(findEvent("step", 0));
    }
}
