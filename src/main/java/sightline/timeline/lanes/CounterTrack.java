package sightline.timeline.lanes;

import java.util.List;
import java.util.Optional;
import sightline.analysis.interval.RangeMaximum;
import sightline.model.CounterDelta;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuMetric;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.TimeRange;
import sightline.util.Units;

/**
 * A step function of bytes, of running threads or of a GPU metric, that changes at the starts and ends of a table's events. It stores the steps and a
 * summary per block, so the cost of a frame is linear in the number of bins.
 */
public final class CounterTrack {
    private static final int BLOCK_BITS = 4;
    private static final int BLOCK_MASK = (1 << BLOCK_BITS) - 1;

    private final EventTable<?> events;

    private final Index storedIndex;
    private final LongColumn steps;
    private final long originNs;
    private final RangeMaximum peaks;

    /**
     * The stored form of a counter.
     *
     * @param steps in time order: twice the row, plus 1 for an increment at its start or 0 for a decrement at its end
     * @param blockTimes relative to the first step, and so equal on every clock
     * @param areaBefore the integral of the level, as the bits of a {@code double}
     */
    public record Index(
            EventKind kind,
            LongColumn steps,
            LongColumn blockTimes,
            LongColumn levelBefore,
            LongColumn areaBefore,
            LongColumn blockPeaks) {}

    /** Receives the maximum and the time-weighted mean of a bin. */
    public interface Visitor {
        void visitBin(int bin, long peak, double mean);
    }

    /** {@code index} must have a step. */
    public CounterTrack(TracedProcess process, Index index) {
        events = process.getEvents().getTable(index.kind);
        storedIndex = index;
        steps = index.steps;
        originNs = getStepTimeNs(events, steps.get(0));
        peaks = new RangeMaximum(index.blockPeaks.size(), index.blockPeaks::get);
    }

    private static Index sumBlocks(EventKind kind, EventTable<?> events, LongColumn steps) {
        LongColumnBuilder blockTimes = new LongColumnBuilder();
        LongColumnBuilder levelBefore = new LongColumnBuilder();
        LongColumnBuilder areaBefore = new LongColumnBuilder();
        LongColumnBuilder blockPeaks = new LongColumnBuilder();
        long originNs = getStepTimeNs(events, steps.get(0));
        long timeNs = originNs;
        long level = 0;
        double area = 0;
        for (int first = 0; first < steps.size(); first += BLOCK_MASK + 1) {
            blockTimes.add(timeNs - originNs);
            levelBefore.add(level);
            areaBefore.add(Double.doubleToLongBits(area));
            long peak = 0;
            for (int index = first; index < Math.min(steps.size(), first + BLOCK_MASK + 1); index++) {
                level += getStepDelta(kind, events, steps.get(index));
                long nextNs = index + 1 == steps.size() ? timeNs + 1 : getStepTimeNs(events, steps.get(index + 1));
                // An intermediate level between steps with equal times is no peak.
                peak = nextNs > timeNs ? Math.max(peak, level) : peak;
                area += (double) level * (nextNs - timeNs);
                timeNs = nextNs;
            }
            blockPeaks.add(peak);
        }
        return new Index(kind, steps, blockTimes.build(), levelBefore.build(), areaBefore.build(), blockPeaks.build());
    }

    public Index getIndex() {
        return storedIndex;
    }

    /** Returns the total size of the running copies on {@code streams}, or empty if it is never positive. */
    public static Optional<CounterTrack> createBytesInFlight(TracedProcess process, List<Track> streams) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        PairSorter steps = new PairSorter();
        for (Track stream : streams) {
            for (int row = stream.from(); row < stream.to(); row++) {
                if (work.getDescriptor(row) instanceof GpuOp.Copy && work.getDurationNs(row) > 0) {
                    addStep(steps, work, row, true);
                    addStep(steps, work, row, false);
                }
            }
        }
        return createIfNonZero(process, EventKind.COPIES, steps);
    }

    /** Returns the running total of a counter table on {@code device}, or empty if it is never positive. */
    public static Optional<CounterTrack> createCounter(TracedProcess process, EventKind kind, int device) {
        EventTable<?> deltas = process.getEvents().getTable(kind);
        PairSorter steps = new PairSorter();
        for (int row = 0; row < deltas.size(); row++) {
            if (deltas.getDescriptor(row) instanceof CounterDelta delta
                    && delta.device() == device
                    && delta.getSign() != 0) {
                addStep(steps, deltas, row, delta.getSign() > 0);
            }
        }
        return createIfNonZero(process, kind, steps);
    }

    /** Returns the number of threads that are on a CPU, or empty if no context switches were recorded. */
    public static Optional<CounterTrack> createRunningThreads(TracedProcess process) {
        EventTable<?> intervals = process.getEvents().getTable(EventKind.THREAD_STATES);
        return createFromIntervals(process, EventKind.THREAD_STATES, 0, intervals.size());
    }

    /** Returns the values of one GPU metric, or empty if they are all 0. */
    public static Optional<CounterTrack> createGpuMetric(TracedProcess process, Track series) {
        return createFromIntervals(process, EventKind.GPU_METRICS, series.from(), series.to());
    }

    private static Optional<CounterTrack> createFromIntervals(
            TracedProcess process, EventKind kind, int fromRow, int toRow) {
        EventTable<?> intervals = process.getEvents().getTable(kind);
        PairSorter steps = new PairSorter();
        for (int row = fromRow; row < toRow; row++) {
            addStep(steps, intervals, row, true);
            addStep(steps, intervals, row, false);
        }
        return createIfNonZero(process, kind, steps);
    }

    /** Sorts a decrement before an increment at the same time. */
    private static void addStep(PairSorter steps, EventTable<?> events, int row, boolean isIncrement) {
        long step = 2L * row + (isIncrement ? 1 : 0);
        steps.addPair(2 * getStepTimeNs(events, step) + step % 2, step);
    }

    private static Optional<CounterTrack> createIfNonZero(TracedProcess process, EventKind kind, PairSorter steps) {
        return Optional.of(steps.buildSortedValues())
                .filter(sorted -> !sorted.isEmpty())
                .map(sorted -> new CounterTrack(
                        process, sumBlocks(kind, process.getEvents().getTable(kind), sorted)))
                .filter(counter -> counter.getPeak() > 0);
    }

    private static long getStepTimeNs(EventTable<?> events, long step) {
        return (step & 1) == 1 ? events.getStartNs((int) (step >> 1)) : events.getEndNs((int) (step >> 1));
    }

    private static long getStepDelta(EventKind kind, EventTable<?> events, long step) {
        int row = (int) (step >> 1);
        long magnitude = switch (kind) {
            case THREAD_STATES -> 1;
            case GPU_METRICS -> events.getValue(EventColumn.VALUE, row);
            default -> events.getBytes(row);
        };
        return (step & 1) == 1 ? magnitude : -magnitude;
    }

    public String formatLevel(long level) {
        if (events.getDescriptor((int) (steps.get(0) >> 1)) instanceof GpuMetric metric) {
            return metric.formatValue(level);
        }
        return storedIndex.kind == EventKind.THREAD_STATES
                ? Units.formatCount(level, "core")
                : Units.formatBytes((double) level);
    }

    /** Returns the maximum level of the whole run. */
    public long getPeak() {
        return peaks.getMaximum(0, storedIndex.blockPeaks.size());
    }

    /** Returns the maximum level within {@code times}. */
    public long getPeak(TimeRange times) {
        Cursor cursor = new Cursor(times.fromNs());
        cursor.advanceTo(times.toNs());
        return cursor.peak;
    }

    public void forEachBin(TimeBins bins, Visitor visitor) {
        Cursor cursor = new Cursor(bins.getStartNs(0));
        for (int bin = 0; bin < bins.getBinCount(); bin++) {
            cursor.advanceTo(bins.getStartNs(bin + 1));
            long length = bins.getLengthNs(bin);
            visitor.visitBin(bin, cursor.peak, length == 0 ? (double) cursor.level : cursor.area / length);
        }
    }

    /** Advances through time, and keeps the peak and the integral of its last move. */
    private final class Cursor {
        private int index;
        private long nowNs = -TimeRange.MAX_TIME_NS;
        private long level;
        private long peak;
        private double area;

        Cursor(long timeNs) {
            advanceTo(timeNs);
        }

        void advanceTo(long limit) {
            peak = limit > nowNs ? 0 : level;
            area = 0;
            LongColumn blockTimes = storedIndex.blockTimes;
            for (; index < steps.size(); index++) {
                long timeNs = getStepTimeNs(events, steps.get(index));
                if (timeNs >= limit) {
                    break;
                }
                integrateTo(timeNs);
                if ((index & BLOCK_MASK) == 0) {
                    int block = index >> BLOCK_BITS;
                    skipBlocks(
                            block, blockTimes.findFirstAtLeastNear(block + 1, blockTimes.size(), limit - originNs) - 1);
                }
                level += getStepDelta(storedIndex.kind, events, steps.get(index));
            }
            integrateTo(limit);
        }

        private void integrateTo(long timeNs) {
            peak = timeNs > nowNs ? Math.max(peak, level) : peak;
            area += (double) level * (timeNs - nowNs);
            nowNs = timeNs;
        }

        private void skipBlocks(int from, int to) {
            peak = Math.max(peak, peaks.getMaximum(from, to));
            area += Double.longBitsToDouble(storedIndex.areaBefore.get(to))
                    - Double.longBitsToDouble(storedIndex.areaBefore.get(from));
            level = storedIndex.levelBefore.get(to);
            nowNs = originNs + storedIndex.blockTimes.get(to);
            index = to << BLOCK_BITS;
        }
    }
}
