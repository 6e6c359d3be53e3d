package sightline.timeline.draw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sightline.timeline.Timelines.HEADER;
import static sightline.timeline.Timelines.US;
import static sightline.timeline.Timelines.WIDTH;
import static sightline.timeline.Timelines.createFrame;
import static sightline.timeline.Timelines.findEvents;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sightline.analysis.scope.Scope;
import sightline.model.CopyKind;
import sightline.model.EventCategory;
import sightline.model.EventRef;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.rows.LanePosition;
import sightline.timeline.rows.RowTree;
import sightline.timeline.select.EventDetails;
import sightline.timeline.select.EventFlow;
import sightline.timeline.select.NameQuery;
import sightline.timeline.select.SearchMatches;
import sightline.util.Progress;

class RenderingTest {
    private static final Overlays PLAIN = new Overlays(Optional.empty(), Optional.empty(), Scope.ALL, false);

    @TempDir
    Path directory;

    private static final class RenderedFrame {
        private final FrameLayout frame;
        private final int[] pixels;
        private final PixelSurface surface;

        RenderedFrame(FrameLayout frame, Palette palette, Overlays overlays) {
            this.frame = frame;
            pixels = new int[frame.geometry().width() * frame.geometry().height()];
            surface = new PixelSurface(
                    pixels, frame.geometry().width(), frame.geometry().height(), FontMetrics.ESTIMATED);
            new TimelinePainter(frame, surface, palette, overlays)
                    .paintFrame(ShadeCache.createByName(), RenderQuality.FULL);
        }

        /** Returns the pixel colors of the event's lane at its start, from top to bottom. */
        List<Integer> getColumnAt(EventRef event) {
            PixelRect lane = frame.getRect(event).orElseThrow();
            int x = (int) frame.getX(event.getTimeRange().fromNs());
            return IntStream.range(lane.top(), lane.bottom())
                    .mapToObj(y -> pixels[y * frame.geometry().width() + x] & 0xFFFFFF)
                    .toList();
        }

        List<String> getTexts() {
            return surface.getTexts().stream().map(Surface.Text::text).toList();
        }
    }

    private static Overlays createHighlight(Timeline timeline, String text) {
        return new Overlays(
                Optional.empty(),
                Optional.of(new SearchMatches(timeline, NameQuery.compileQuery(text, false), new Progress())),
                Scope.ALL,
                false);
    }

    @Test
    void barHeightIsProportionalToBusyTime() {
        TraceBuilder trace = new TraceBuilder();
        int[] percents = {5, 50, 100};
        for (int part = 0; part < percents.length; part++) {
            for (long start = 100_000L * (part + 1), count = 0; count < 200; count++, start += 100) {
                trace.addKernel("busy " + percents[part], start, start + percents[part]);
            }
        }
        Timeline timeline = Timelines.createTimeline(trace, directory);
        RenderedFrame image = new RenderedFrame(createFrame(timeline, 0, 1_000_000), Palette.LIGHT, PLAIN);

        for (int percent : percents) {
            List<Integer> column =
                    image.getColumnAt(findEvents(timeline, "busy " + percent).get(100));
            long solid = column.stream()
                    .filter(color -> color == Palette.LIGHT.getColor(EventCategory.KERNEL))
                    .count();
            assertThat((double) solid).isCloseTo(column.size() * percent / 100.0, within(1.2));
        }
    }

    @Test
    void instantEventsDoNotRenderAsBusyTime() {
        TraceBuilder trace = new TraceBuilder();
        IntStream.range(0, 200).forEach(index -> trace.addCall("cuInit", 100L * index, 100L * index));
        Timeline timeline = Timelines.createTimeline(trace, directory);
        RenderedFrame image = new RenderedFrame(createFrame(timeline, 0, 1_000_000), Palette.LIGHT, PLAIN);
        assertThat(image.getColumnAt(findEvents(timeline, "cuInit").get(100)))
                .filteredOn(color -> color == Palette.LIGHT.getColor(EventCategory.RUNTIME))
                .hasSizeBetween(1, 2);
    }

    @Test
    void qualityIsReducedOnlyForDenseFramesInMotion() {
        FrameLayout sparseFrame =
                createFrame(Timelines.createTimeline(Timelines.createSteps(), directory), 0, 3000 * US);
        assertThat(RenderQuality.INTERACTIVE.computeBinWidth(sparseFrame)).isOne();

        Timeline ranks =
                Timelines.openTimeline(Timelines.createRing(36, 600).writeTo(directory.resolve("ranks.sqlite")));
        FrameLayout denseFrame = createFrame(ranks, 0, 600_000 * US);
        assertThat(RenderQuality.INTERACTIVE.computeBinWidth(denseFrame)).isGreaterThan(1);
        assertThat(RenderQuality.FULL.computeBinWidth(denseFrame)).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void nanosecondEventIsVisibleAndClickableAtFullZoomOut(Palette palette) {
        long hour = 3_600_000_000_000L;
        TraceBuilder trace = new TraceBuilder().setSession("node1", TraceBuilder.SESSION_START, hour);
        trace.addKernel("kernel", hour / 7, hour / 7 + 1).addCopy(CopyKind.DEVICE_TO_DEVICE, 8, hour / 3, hour / 3 + 1);
        trace.addNvtx("range", hour / 13, hour / 13 + 1).addCall("cuInit", hour / 11, hour / 11);
        trace.addThreadEvent("OSRT_API", hour / 17, hour / 17 + 1, "nameId", trace.internString("poll"));
        Timeline timeline = Timelines.createTimeline(trace, directory);
        FrameLayout frame = createFrame(timeline, 0, hour);
        RenderedFrame image = new RenderedFrame(frame, palette, PLAIN);

        assertThat(Timelines.getEvents(timeline)).hasSize(5).allSatisfy(event -> {
            assertThat(image.getColumnAt(event))
                    .allMatch(color -> Palette.computeContrast(color, palette.getBackground()) > 60);
            PixelRect area = frame.getRect(event).orElseThrow();
            assertThat(frame.findHitAt(area.left() + 2, area.getMiddleY()).map(FrameLayout.Hit::event))
                    .contains(event);
            assertThat(frame.findHitAt(area.left() + 8, area.getMiddleY())).isEmpty();
        });
    }

    @Test
    void hitTestFindsEveryRenderedEvent() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        FrameLayout frame = createFrame(timeline, 0, 3000 * US);
        assertThat(Timelines.getEvents(timeline)).hasSize(24).allSatisfy(event -> {
            PixelRect area = frame.getRect(event).orElseThrow();
            assertThat((double) area.left())
                    .isCloseTo(HEADER + event.getTimeRange().fromNs() / 3000.0, within(0.5));
            assertThat(frame.findHitAt(area.left(), area.top())).contains(new FrameLayout.Hit(event, area));
            assertThat(frame.findHitAt(area.right() - 1, area.bottom() - 1)).contains(new FrameLayout.Hit(event, area));
        });
    }

    @Test
    void nanosecondGapIsEmptyAtMaximumZoom() {
        Timeline timeline = Timelines.createTimeline(
                new TraceBuilder().addCall("first", 100, 105).addCall("second", 106, 109), directory);
        FrameLayout frame = createFrame(timeline, 100, 110);
        int y = frame.getRect(findEvents(timeline, "first").getFirst())
                .orElseThrow()
                .getMiddleY();
        assertThat(IntStream.of(499, 550, 599)
                        .mapToObj(x -> frame.findHitAt(HEADER + x, y)
                                .map(hit -> hit.event().getDescriptor().name())
                                .orElse("")))
                .containsExactly("first", "", "second");
    }

    @Test
    void labelIsTruncatedToEventWidth() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        assertThat(new RenderedFrame(createFrame(timeline, 700 * US, 900 * US), Palette.LIGHT, PLAIN).getTexts())
                .contains("HtoD 200.0 kB  ·  50.00 µs");
        assertThat(new RenderedFrame(createFrame(timeline, 400 * US, 900 * US), Palette.LIGHT, PLAIN).getTexts())
                .contains("HtoD 200.0 kB");
        assertThat(new RenderedFrame(createFrame(timeline, 0, 1000 * US), Palette.LIGHT, PLAIN).getTexts())
                .contains("HtoD");
    }

    @Test
    void narrowLabelPrefersLineOrFunctionToFile() {
        TraceBuilder trace = new TraceBuilder()
                .addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "jacobi.c", 39, 10, 110)
                .addKernel("_8jacobi_c_sweep_39_gpu", 10, 110);
        assertThat(new RenderedFrame(
                                createFrame(Timelines.createTimeline(trace, directory), 0, 1000), Palette.LIGHT, PLAIN)
                        .getTexts())
                .contains("compute :39", "sweep_39_gpu");
    }

    @Test
    void searchDimsOnlyNonMatchingEvents() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        FrameLayout frame = createFrame(timeline, 0, 1000 * US);
        RenderedFrame plain = new RenderedFrame(frame, Palette.LIGHT, PLAIN);
        RenderedFrame searched = new RenderedFrame(frame, Palette.LIGHT, createHighlight(timeline, "saxpy"));
        EventRef kernel = findEvents(timeline, "saxpy").getFirst();
        EventRef copy = findEvents(timeline, "HtoD").getFirst();

        assertThat(searched.getColumnAt(kernel)).isEqualTo(plain.getColumnAt(kernel));
        assertThat(Palette.computeContrast(searched.getColumnAt(copy).get(5), 0xFFFFFF))
                .isLessThan(Palette.computeContrast(plain.getColumnAt(copy).get(5), 0xFFFFFF) / 3);
    }

    @Test
    void indicatorsPointToOffscreenCorrelatedEvents() {
        Timeline timeline = Timelines.createTimeline(Timelines.createSteps(), directory);
        EventFlow flow =
                EventFlow.traceFlow(findEvents(timeline, "cuLaunchKernel").getFirst(), timeline.getMessageIndex());
        assertThat(OffscreenIndicator.createIndicators(
                        createFrame(timeline, 0, 1000 * US), flow, FontMetrics.ESTIMATED))
                .isEmpty();
        assertThat(OffscreenIndicator.createIndicators(
                        createFrame(timeline, 250 * US, 350 * US), flow, FontMetrics.ESTIMATED))
                .singleElement()
                .satisfies(indicator -> {
                    assertThat(indicator.text()).isEqualTo("saxpy  50.00 µs later");
                    assertThat(indicator.area().right()).isCloseTo(HEADER + WIDTH, within(5));
                });
    }

    @Test
    void arrowConnectsSendStartToReceiveEnd() {
        Timeline timeline = Timelines.createTimeline(Timelines.createRing(3, 1), directory);
        FrameLayout frame = createFrame(timeline, 0, 1000 * US);
        List<Integer> y = findEvents(timeline, "MPI_Send").stream()
                .map(send -> frame.getRect(send).orElseThrow().getMiddleY())
                .toList();

        assertThat(MessageArrows.computeArrows(frame).arrows())
                .containsExactlyInAnyOrder(
                        new MessageArrows.Arrow(HEADER + 500, y.getFirst(), HEADER + 701, y.get(1)),
                        new MessageArrows.Arrow(HEADER + 500, y.get(1), HEADER + 702, y.get(2)),
                        new MessageArrows.Arrow(HEADER + 500, y.get(2), HEADER + 700, y.getFirst()));
        assertThat(MessageArrows.computeArrows(createFrame(timeline, 550 * US, 560 * US))
                        .arrows())
                .hasSize(3);
        assertThat(MessageArrows.computeArrows(createFrame(timeline, 800 * US, 900 * US))
                        .arrows())
                .isEmpty();
    }

    @Test
    void denseMessagesAreSampledAndLabeled() {
        Timeline timeline = Timelines.createTimeline(Timelines.createRing(2, 500), directory);
        FrameLayout all = createFrame(timeline, 0, 500_000 * US);
        Overlays messages = new Overlays(Optional.empty(), Optional.empty(), Scope.ALL, true);

        assertThat(MessageArrows.computeArrows(all).arrows()).hasSizeBetween(20, 100);
        assertThat(new RenderedFrame(all, Palette.LIGHT, messages).getTexts()).contains("Not every message is drawn");
        assertThat(MessageArrows.computeArrows(createFrame(timeline, 0, 10_000 * US))
                        .isSampled())
                .isFalse();
    }

    @Test
    void deeplyNestedRangesCanBeRenderedSearchedAndSelected() {
        int depth = 100_000;
        TraceBuilder trace = new TraceBuilder();
        for (int level = 1; level <= depth; level++) {
            trace.addNvtx(level == depth ? "deepest" : "deep", level, 4L * depth - level);
        }
        Timeline timeline = Timelines.createTimeline(
                trace.addCall("cuLaunchKernel", 2L * depth, 2L * depth + 9).addKernel("k", 3L * depth, 4L * depth),
                directory);
        RowTree tree = new RowTree(timeline.getRoots());
        EventRef deepest = findEvents(timeline, "deepest").getFirst();
        Overlays found = createHighlight(timeline, "deep");
        assertThat(found.matches().orElseThrow().findMatchNumber(deepest)).hasValue(depth);
        assertThat(new RenderedFrame(createFrame(timeline, tree, 0, 4L * depth), Palette.LIGHT, found).getTexts())
                .contains("+99,992 levels");

        tree.collapseAll();
        assertThat(found.matches()
                        .orElseThrow()
                        .getMatchesBelow(timeline.getRoots().getFirst()))
                .hasSize(1);

        LanePosition trackKey = timeline.findLanePosition(deepest).orElseThrow();
        tree.revealLane(trackKey);
        FrameLayout top = createFrame(timeline, tree, 0, 4L * depth);
        FrameLayout scrolled =
                new FrameLayout(timeline, top.layout(), top.view(), top.geometry(), top.computeScrollDelta(trackKey));
        Overlays selected = new Overlays(
                Optional.of(EventFlow.traceFlow(deepest, timeline.getMessageIndex())),
                found.matches(),
                Scope.ALL,
                true);
        assertThat(new RenderedFrame(scrolled, Palette.LIGHT, selected).getTexts())
                .contains("deepest  ·  200.00 µs", "NVTX");
        assertThat(EventDetails.describeEvent(deepest, timeline, new Progress()).properties())
                .extracting(EventDetails.Property::value)
                .contains("k", "deep");
    }
}
