package sightline.timeline.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sightline.util.TimeRange;

class ViewportTest {
    private static final long DAY = 86_400_000_000_000L;

    @Test
    void zoomKeepsTimeUnderPointerFixed() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            // The span exceeds 2^53 ns, the limit of exact integers in a double.
            long start = 1_700_000_000_000_000_001L;
            Viewport whole = Viewport.fromRange(new TimeRange(start, start + DAY));
            double position = random.nextInt(1025) / 1024.0;
            long time = start + (long) (position * 1024) * (DAY / 1024);
            Viewport view = whole;
            int steps = 0;
            for (; view.spanNs() > 1.5 * Viewport.MIN_SPAN_NS; steps++) {
                view = view.zoomBy(1.5, position);
                assertThat(view.getTimeAt(position)).isEqualTo(time);
            }
            for (; steps > 0; steps--) {
                view = view.zoomBy(1 / 1.5, position);
            }
            assertThat(view.getTimeAt(0)).isEqualTo(start);
            assertThat(view.getTimeAt(1)).isEqualTo(start + DAY);
        }
    }

    @Test
    void subNanosecondPansAccumulate() {
        Viewport view = new Viewport(300 * DAY, 0, 10);
        for (int step = 0; step < 100_000; step++) {
            view = view.panBy(0.001);
        }
        assertThat(view.getPositionOf(300 * DAY + 1000)).isCloseTo(0, within(1e-6));
        assertThat(view.getPositionOf(300 * DAY + 1001)).isCloseTo(0.1, within(1e-6));
    }

    @Test
    void zoomStopsAtMinimumSpanWithoutDrift() {
        Viewport deepest = new Viewport(DAY, 0.25, 10);
        assertThat(deepest.zoomBy(2, 0.9)).isEqualTo(deepest);
    }

    @Test
    void viewStaysWithinBounds() {
        TimeRange bounds = new TimeRange(-100, 900);
        assertThat(new Viewport(-500, 0, 200).clampTo(bounds).getRange()).isEqualTo(new TimeRange(-100, 100));
        assertThat(new Viewport(850, 0, 200).clampTo(bounds).getRange()).isEqualTo(new TimeRange(700, 900));
        assertThat(new Viewport(0, 0, 5000).clampTo(bounds).getRange()).isEqualTo(bounds);
    }

    @Test
    void revealingEventMovesViewMinimally() {
        Viewport view = new Viewport(0, 0, 10_000);
        assertThat(view.revealRange(new TimeRange(100, 300))).isEqualTo(view);
        assertThat(view.revealRange(new TimeRange(19_900, 20_100)).getRange()).isEqualTo(new TimeRange(15_000, 25_000));
        assertThat(view.revealRange(new TimeRange(0, 100_000)).getRange()).isEqualTo(new TimeRange(-10_000, 110_000));
        assertThat(view.revealRange(new TimeRange(500, 510)).spanNs()).isLessThan(200);
    }

    @Test
    void ticksAreRoundAndExact() {
        assertThat(getTickLabels(0, 1_000_000_000)).containsExactly("0 ms", "200 ms", "400 ms", "600 ms", "800 ms");
        assertThat(getTickLabels(-30, 20)).containsExactly("-30 ns", "-20 ns", "-10 ns", "0 ns", "10 ns");
        assertThat(getTickLabels(DAY + 1, DAY + 11))
                .containsExactly("86400.000 000 002 s", "+2 ns", "+4 ns", "+6 ns", "+8 ns");
    }

    private static String[] getTickLabels(long from, long to) {
        Ticks ticks = Ticks.computeTicks(Viewport.fromRange(new TimeRange(from, to)), 5);
        return IntStream.range(0, ticks.count()).mapToObj(ticks::formatLabel).toArray(String[]::new);
    }

    @Test
    void burstOfMovesIsOneHistoryEntry() {
        Viewport[] views = IntStream.range(0, 5)
                .mapToObj(origin -> new Viewport(origin, 0, 10))
                .toArray(Viewport[]::new);
        ViewHistory history = new ViewHistory();
        history.recordMove(views[0], 1000);
        history.recordMove(views[1], 1100);
        history.recordMove(views[2], 9000);

        assertThat(history.goBack(views[3])).isEqualTo(views[2]);
        assertThat(history.goBack(views[2])).isEqualTo(views[0]);
        assertThat(history.goBack(views[0])).isEqualTo(views[0]);
        assertThat(history.goForward(views[0])).isEqualTo(views[2]);
        history.recordJump(views[2]);
        assertThat(history.goForward(views[4])).isEqualTo(views[4]);
    }
}
