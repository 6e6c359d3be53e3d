package sightline.bench;

import atlantafx.base.theme.PrimerLight;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import javafx.application.Application;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.image.WritableImage;
import javax.management.JMException;
import javax.management.ObjectName;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.chart.StepChart;
import sightline.chart.StepSeries;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelSurface;
import sightline.timeline.lanes.Lane;
import sightline.timeline.select.Captions;
import sightline.timeline.select.EventDetails;
import sightline.timeline.select.EventFlow;
import sightline.timeline.select.NameQuery;
import sightline.timeline.select.SameNameStats;
import sightline.timeline.select.SearchMatches;
import sightline.timeline.view.Viewport;
import sightline.ui.model.RunModel;
import sightline.ui.timeline.TimelinePane;
import sightline.util.Progress;
import sightline.util.Units;

/**
 * Opens one run as the GUI does, and times the timeline pane headlessly with the JavaFX software renderer. A frame
 * spans from a viewport change to finished pixels: painting, label layout and rendering.
 */
public final class FrameBenchmark {
    private static final int WIDTH = 1600;
    private static final int HEIGHT = 900;
    private static final int FRAMES_PER_ZOOM_LEVEL = 8;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int QUERIES = 8;

    private final Timeline timeline;
    private final TimelinePane pane;
    private final Scene scene;

    private final WritableImage image = new WritableImage(WIDTH, HEIGHT);

    /** One viewport: its first frame, and the optional full-quality repaint when it stays unchanged. */
    private record ViewportFrames(double movingMillis, double stationaryMillis) {}

    private FrameBenchmark(Timeline timeline) {
        Application.setUserAgentStylesheet(new PrimerLight().getUserAgentStylesheet());
        this.timeline = timeline;
        pane = new TimelinePane(new RunModel(timeline));
        scene = new Scene(pane, WIDTH, HEIGHT);
        scene.snapshot(image);
    }

    /** Takes the input paths of one run, and prints one metric name and value per line. */
    public static void main(String[] paths) {
        System.setProperty("glass.platform", "Monocle");
        System.setProperty("monocle.platform", "Headless");
        System.setProperty("prism.order", "sw");
        Platform.startup(() -> {});
        try {
            measureFrames(Arrays.stream(paths).map(Path::of).toList());
        } finally {
            Platform.exit();
        }
    }

    private static void measureFrames(List<Path> paths) {
        Progress progress = new Progress();
        Timeline timeline = Timeline.buildIncrementally(
                Traces.OPENER.openRun(paths, progress), progress, _ -> printMetric("preview_s", getUptimeSeconds()));
        LoadedRun run = timeline.getLoadedRun();
        FrameBenchmark benchmark = callOnFxThread(() -> new FrameBenchmark(timeline));
        double firstFrame = getUptimeSeconds();

        long events = run.processes().stream()
                .flatMap(process -> process.getEvents().getTables().stream())
                .mapToLong(EventTable::size)
                .sum();
        long heap = getLiveHeapBytes();
        Random random = new Random(1);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            benchmark.renderFrames(random);
        }
        List<ViewportFrames> visits = benchmark.renderFrames(random);

        System.out.println("events " + events);

        printMetric("first_frame_s", firstFrame);

        printMetric("heap_mb", heap / 1e6);
        printMetric("frame_median_ms", getPercentile(visits.stream().mapToDouble(ViewportFrames::movingMillis), 50));
        printMetric("frame_p95_ms", getPercentile(visits.stream().mapToDouble(ViewportFrames::movingMillis), 95));
        printMetric(
                "frame_at_rest_p95_ms",
                getPercentile(visits.stream().mapToDouble(ViewportFrames::stationaryMillis), 95));
        measureQueries(timeline, progress);
        StepSeries.computeSeries(run.cache(), Scope.ALL, progress).ifPresent(FrameBenchmark::measureStepChart);
        Reference.reachabilityFence(benchmark);
    }

    /** Prints the median time to paint the step chart at the full width, and half of the height. */
    private static void measureStepChart(StepSeries series) {
        Geometry geometry = new Geometry(WIDTH, HEIGHT / 2, 0, 1);
        int[] pixels = new int[geometry.width() * geometry.height()];
        DoubleStream millis = DoubleStream.generate(() -> {
            long startNs = System.nanoTime();
            new StepChart(series, geometry)
                    .paintChart(
                            new PixelSurface(pixels, geometry.width(), geometry.height(), FontMetrics.ESTIMATED),
                            Palette.LIGHT);
            return (System.nanoTime() - startNs) / 1e6;
        });
        printMetric("step_chart_ms", getPercentile(millis.limit(4 * FRAMES_PER_ZOOM_LEVEL), 50));
    }

    /** Times the selection queries on the middle event of each of the first rows, and prints the maximum. */
    private static void measureQueries(Timeline timeline, Progress progress) {
        List<EventRef> events = timeline.getEventRows().stream()
                .limit(QUERIES)
                .map(row -> row.getStrips().getFirst().getFirst())
                .map(lane -> lane.getEvent(lane.size() / 2))
                .toList();
        LoadedRun run = timeline.getLoadedRun();
        printMetric(
                "chain_ms", measureSlowest(events, event -> EventFlow.traceFlow(event, timeline.getMessageIndex())));
        printMetric(
                "details_ms", measureSlowest(events, event -> EventDetails.describeEvent(event, timeline, progress)));
        printMetric(
                "histogram_ms",
                measureSlowest(
                        events, event -> SameNameStats.computeStats(event, run.processes(), Scope.ALL, progress)));
        printMetric(
                "search_ms",
                measureSlowest(
                        events,
                        event -> new SearchMatches(
                                timeline,
                                NameQuery.compileQuery(Captions.formatCaption(event.getDescriptor()), false),
                                progress)));
        printMetric(
                "search_one_letter_ms",
                measureSlowest(
                        List.of("e"),
                        text -> new SearchMatches(timeline, NameQuery.compileQuery(text, false), progress)));
    }

    private static <T> double measureSlowest(List<T> subjects, Consumer<T> query) {
        query.accept(subjects.getFirst());
        double slowest = 0;
        for (T subject : subjects) {
            long start = System.nanoTime();
            query.accept(subject);
            slowest = Math.max(slowest, (System.nanoTime() - start) / 1e6);
        }
        return slowest;
    }

    /** Halves the viewport from the whole run down to 10 ns, centered on random events so that no frame is empty. */
    private List<ViewportFrames> renderFrames(Random random) {
        List<ViewportFrames> frames = new ArrayList<>();
        Lane largestLane = timeline.getEventRows().stream()
                .map(row -> row.getStrips().getFirst().getFirst())
                .max(Comparator.comparingInt(Lane::size))
                .orElseThrow();
        for (double span = timeline.getBounds().getLengthNs() * 0.99; span >= Viewport.MIN_SPAN_NS; span /= 2) {
            for (int frame = 0; frame < FRAMES_PER_ZOOM_LEVEL; frame++) {
                Viewport view = new Viewport(0, 0, span)
                        .centerOn(largestLane.getStartNs(random.nextInt(largestLane.size())))
                        .clampTo(timeline.getBounds());
                frames.add(callOnFxThread(() -> new ViewportFrames(
                        measureFrameMillis(() -> pane.viewportProperty().set(view)),
                        measureFrameMillis(() -> pane.setColorKey(Palette::getColorKey)))));
            }
        }
        return frames;
    }

    private double measureFrameMillis(Runnable change) {
        long start = System.nanoTime();
        change.run();
        scene.snapshot(image);
        return (System.nanoTime() - start) / 1e6;
    }

    /** Returns the size of all live objects. The used heap size would round each large array up to whole regions. */
    private static long getLiveHeapBytes() {
        try {
            String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {null},
                            new String[] {String[].class.getName()});
            return Long.parseLong(histogram
                    .substring(histogram.stripTrailing().lastIndexOf(' '))
                    .strip());
        } catch (JMException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static double getPercentile(DoubleStream values, int percent) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length * percent / 100];
    }

    private static void printMetric(String name, double value) {
        System.out.println(name + " " + Units.formatFixed(value, 2));
    }

    private static double getUptimeSeconds() {
        return ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
    }

    private static <T> T callOnFxThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Platform::runLater).join();
    }
}
