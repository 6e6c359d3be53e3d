package sightline.ui.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sightline.analysis.scope.StepRange;
import sightline.analysis.steps.ProcessSteps;
import sightline.testing.SharedTraces;
import sightline.testing.Traces;
import sightline.timeline.draw.PathOverlay;
import sightline.timeline.view.Viewport;

class ChartTabsTest extends TimelineTestBase {
    /** Returns the screen position at fractions of a chart's width and height. */
    private Point2D getChartPoint(String selector, double x, double y) {
        Bounds bounds = toScreenPoint(selector);
        return new Point2D(bounds.getMinX() + x * bounds.getWidth(), bounds.getMinY() + y * bounds.getHeight());
    }

    private int getStepInView() {
        ProcessSteps steps = getModel().stepsProperty().get();
        int index = steps.findLastStarted(getView().getTimeAt(0.5));
        assertThat(getView()).isEqualTo(Viewport.createAround(steps.getTimeRange(index)));
        return index + 1;
    }

    @Test
    void stepsAreReachedByClickAndKeysAndBecomeTheScopeByDrag() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "Steps");
        clickAt(getChartPoint("#step-chart", 0.5, 0.3));
        int clicked = getStepInView();
        assertThat(getTexts("#step-reading").getFirst()).startsWith("Step " + clicked + ":");

        interact(() -> lookup(PLOT).query().requestFocus());
        pressKeys(KeyCode.T);
        pressKeys(KeyCode.T);
        pressKeys(KeyCode.SHIFT, KeyCode.T);
        assertThat(getStepInView()).isEqualTo(clicked + 1);

        dragBetween(
                getChartPoint("#step-chart", 0.5, 0.3), getChartPoint("#step-chart", 0.995, 0.3), MouseButton.PRIMARY);
        assertThat(getModel().scopeProperty().get().steps().range()).isEqualTo(new StepRange(clicked, 40));
        assertThat(getTexts("#scope-steps")).contains("Steps " + clicked + "-40");
    }

    @Test
    void flameGraphSelectsRowsAndTreeCollapsesAndFilters() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "Call tree");
        clickAt(toScreenPoint("#flame-graph", 20, 28));
        assertThat(getModel().highlightProperty().get().orElseThrow().title()).isEqualTo("solve");
        assertThat(getVisibleRows().get(1)).contains("step");
        pressKeys(KeyCode.LEFT);
        assertThat(getVisibleRows()).noneMatch(row -> row.contains("step"));

        fillField(".filter", "heat.c:24");
        assertThat(getVisibleRows().subList(0, 3)).map(List::getFirst).containsExactly("solve", "step", "stencil");
    }

    @Test
    void criticalPathIsDrawnOnRequestAndFollowsTheScope() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "Critical path");
        clickNode("#show-path");
        PathOverlay whole = getModel().pathProperty().get().orElseThrow();
        pressKeys(KeyCode.SHORTCUT, KeyCode.U);
        assertThat(getModel().pathProperty().get().orElseThrow()).isNotSameAs(whole);

        interact(() -> lookup(PLOT).query().requestFocus());
        pressKeys(KeyCode.P);
        assertThat(getModel().pathProperty().get()).isEmpty();
    }

    @Test
    @Tag("shared")
    void sampledFunctionLinksToItsFirstDirective() {
        launchWindow(SharedTraces.getFiles("storm-sampled").getFirst());
        clickNode("#panels", "Call tree");
        pressKeys(KeyCode.SHORTCUT, KeyCode.J);
        clickNode(".metrics-table", "run_radiation");
        assertThat(getTexts("#row-source")).contains("storm.c:60");
    }
}
