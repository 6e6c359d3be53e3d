package sightline.timeline;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.analysis.pass.LoadedRun;
import sightline.model.CopyKind;
import sightline.model.EventRef;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Geometry;
import sightline.timeline.rows.RowLayout;
import sightline.timeline.rows.RowTree;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.select.Captions;
import sightline.timeline.view.Viewport;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** Builds small traces with known timestamps, and looks up their rows and events. */
public final class Timelines {
    public static final long US = 1000;
    public static final int HEADER = Geometry.HEADER_WIDTH;

    /** The plot width of a {@link #createFrame}. */
    public static final int WIDTH = 1000;

    private Timelines() {}

    /** Three steps, 1,000 µs apart, each with a kernel and an upload. The kernels take 100, 200 and 150 µs. */
    public static TraceBuilder createSteps() {
        TraceBuilder trace = new TraceBuilder();
        long[] kernels = {100, 200, 150};
        for (int step = 0; step < kernels.length; step++) {
            long start = 1000L * step;
            LongUnaryOperator index = micros -> (start + micros) * US;
            trace.addNvtx("step", index.applyAsLong(100), index.applyAsLong(900))
                    .addOpenAcc(
                            OpenAccKind.COMPUTE_CONSTRUCT, "a.c", 10, index.applyAsLong(200), index.applyAsLong(600))
                    .addOpenAcc(OpenAccKind.ENQUEUE_LAUNCH, "a.c", 10, index.applyAsLong(250), index.applyAsLong(350))
                    .addCall("cuLaunchKernel", index.applyAsLong(260), index.applyAsLong(340))
                    .addKernel("saxpy", 64, 128, index.applyAsLong(400), index.applyAsLong(400 + kernels[step]))
                    .addOpenAcc(OpenAccKind.UPDATE, "a.c", 20, index.applyAsLong(700), index.applyAsLong(850))
                    .addCall("cuMemcpyHtoDAsync", index.applyAsLong(710), index.applyAsLong(730))
                    .addCopy(CopyKind.HOST_TO_DEVICE, 200_000, index.applyAsLong(750), index.applyAsLong(800));
        }
        return trace;
    }

    /**
     * In each 1,000 µs round, every rank sends to the next from 500 to 510 µs. Rank r receives from 600 to 700 + r µs.
     */
    public static TraceBuilder createRing(int ranks, int rounds) {
        TraceBuilder trace = new TraceBuilder();
        for (int rank = 0; rank < ranks; rank++) {
            trace.setProcess(500 - rank).setRank(rank).addMpi("OTHER", "MPI_Init", US, 100 * US);
            trace.addRow(
                    "MPI_COMMUNICATORS",
                    "rank",
                    rank,
                    "timestamp",
                    US,
                    "commHandle",
                    1,
                    "localRank",
                    rank,
                    "size",
                    ranks);
            for (long start = 0; start < rounds * 1000L; start += 1000) {
                addMessage(trace, "MPI_Send", start + 500, start + 510, (rank + 1) % ranks);
                addMessage(trace, "MPI_Recv", start + 600, start + 700 + rank, (rank + ranks - 1) % ranks);
            }
            trace.addMpi("OTHER", "MPI_Finalize", rounds * 1000 * US, (rounds * 1000 + 100) * US);
        }
        return trace;
    }

    private static void addMessage(TraceBuilder trace, String call, long from, long to, int peer) {
        trace.addMpi("P2P", call, from * US, to * US, "commHandle", 1, "remoteRank", peer, "tag", 5, "size", 4000);
    }

    public static Timeline createTimeline(TraceBuilder trace, Path directory) {
        return openTimeline(trace.writeTo(directory.resolve("trace.sqlite")));
    }

    public static Timeline openTimeline(Path... paths) {
        Progress progress = new Progress();
        return Timeline.buildTimeline(LoadedRun.loadRun(Traces.openRun(paths), progress), progress);
    }

    public static FrameLayout createFrame(Timeline timeline, RowTree tree, long from, long to) {
        Geometry geometry = new Geometry(HEADER + WIDTH, 600, HEADER, 1);
        return new FrameLayout(
                timeline, new RowLayout(tree, 1), Viewport.fromRange(new TimeRange(from, to)), geometry, 0);
    }

    public static FrameLayout createFrame(Timeline timeline, long from, long to) {
        return createFrame(timeline, new RowTree(timeline.getRoots()), from, to);
    }

    /** Returns the first row whose path has this suffix. */
    public static TimelineRow findRow(Timeline timeline, String path) {
        return timeline.getRoots().stream()
                .flatMap(TimelineRow::streamSubtree)
                .filter(row -> row.getPath().endsWith(path))
                .findFirst()
                .orElseThrow();
    }

    /** Returns all events, ordered by process, table and row. */
    public static Stream<EventRef> getEvents(Timeline timeline) {
        return timeline.getLoadedRun().processes().stream()
                .flatMap(process -> process.getEvents().getTables().stream()
                        .flatMap(table ->
                                IntStream.range(0, table.size()).mapToObj(row -> new EventRef(process, table, row))));
    }

    /** Returns the events with this caption, ordered by start time and rank. */
    public static List<EventRef> findEvents(Timeline timeline, String caption) {
        return getEvents(timeline)
                .filter(event -> Captions.formatCaption(event.getDescriptor()).equals(caption))
                .sorted(Comparator.<EventRef>comparingLong(
                                event -> event.getTimeRange().fromNs())
                        .thenComparing(event -> event.process().getRank().orElse(0)))
                .toList();
    }

    public static List<String> getTitles(FrameLayout frame) {
        return frame.getVisibleRows().stream().map(row -> row.title()).toList();
    }
}
