package sightline.ui.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.testing.Traces;
import sightline.ui.WindowTestBase;
import sightline.ui.trend.TrendPage;

class TrendViewTest extends WindowTestBase {
    @Test
    void directoryOfSeveralRunsOffersTheTrendAndTwoRunsOpenSideBySide() {
        openWindow(new Desktop.Request(List.of(List.of(Traces.STORM)), Scope.ALL, Optional.empty(), Traces.OPENER));
        waitUntil(() -> lookup("Show the trend of all").tryQuery().isPresent());
        clickNode("Show the trend of all");
        waitUntil(() -> window.getCurrentPage() instanceof TrendPage);
        waitUntilIdle();
        assertThat(getVisibleRows())
                .extracting(List::getFirst)
                .contains("storm-host-a", "storm-host-c", "storm-ported-b");

        doubleClickOn(findLabeled("#trend-table", "storm-host-a"));
        doubleClickOn(findLabeled("#trend-table", "storm-ported-b"));
        waitUntil(() -> window.getCurrentPage() instanceof ComparePage);

        assertThat(callOnFxThread(() -> window.getCurrentPage().getTitle())).isEqualTo("storm-host-a → storm-ported-b");
    }

    @Test
    void sourceTabShowsBothFilesWithTheirOwnCosts() {
        launchWindow(new Desktop.Request(
                List.of(List.of(Traces.STORM_HOST), List.of(Traces.STORM_PORTED)),
                Scope.ALL,
                Optional.empty(),
                Traces.OPENER));
        clickNode("Source");
        waitUntil(() -> lookup(".code-view").queryAll().size() == 2);
        waitUntilIdle();
        assertThat(getSelectedLine()).startsWith("7.22 ms|62|").containsOnlyOnce("update device");

        clickNode("#source-changes", "storm.c:44");
        assertThat(getSelectedLine()).contains("47.81 ms|43.18 ms|44|", "48.06 ms|43.36 ms|44|");
    }
}
