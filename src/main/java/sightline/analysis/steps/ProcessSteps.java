package sightline.analysis.steps;

import java.util.Optional;
import java.util.stream.IntStream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.scope.StepRange;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.TimeRange;

/**
 * The time steps of one process, in the order of their starts. An index is the number of a step minus 1.
 *
 * @param name the name of their NVTX ranges, or the empty string if they are inferred
 * @param hasUnclosedSteps whether a range never ends, other than one in which the recording stopped
 */
public record ProcessSteps(String name, LongColumn starts, LongColumn ends, boolean hasUnclosedSteps) {
    public static final ProcessSteps NONE = new ProcessSteps("", LongColumn.EMPTY, LongColumn.EMPTY, false);

    /** Fewer repetitions are no loop, and none of them can be identified as warm-up. */
    public static final int MIN_COUNT = 3;

    /** Returns the NVTX ranges in scope whose descriptor id is true in {@code filter}, without one in which the recording stopped. */
    public static ProcessSteps fromRanges(ScopedProcess scoped, String name, boolean[] filter) {
        EventTable<NvtxRange> nvtx = scoped.getEvents().getNvtxRanges();
        PairSorter rowsByStart = new PairSorter();
        scoped.forEachMatch(nvtx, filter, (row, _, startNs, _, _) -> rowsByStart.addPair(startNs, row));
        LongColumn rows = rowsByStart.buildSortedValues();
        int count = rows.size();
        while (count > 1 && nvtx.isUnfinished(rows.getInt(count - 1)) && !nvtx.isUnfinished(rows.getInt(0))) {
            count--;
        }
        return new ProcessSteps(
                name,
                LongColumn.fromFunction(count, index -> nvtx.getStartNs(rows.getInt(index))),
                LongColumn.fromFunction(count, index -> nvtx.getEndNs(rows.getInt(index))),
                IntStream.range(0, count).map(rows::getInt).anyMatch(nvtx::isUnfinished));
    }

    /** Drops each step that starts inside an earlier one, as the ranges of a recursion or of a second thread do. */
    ProcessSteps withoutOverlaps() {
        LongColumnBuilder keptStarts = new LongColumnBuilder();
        LongColumnBuilder keptEnds = new LongColumnBuilder();
        long previousEndNs = Long.MIN_VALUE;
        for (int index = 0; index < size(); index++) {
            if (getStartNs(index) >= previousEndNs) {
                previousEndNs = getEndNs(index);
                keptStarts.add(getStartNs(index));
                keptEnds.add(previousEndNs);
            }
        }
        return new ProcessSteps(name, keptStarts.build(), keptEnds.build(), hasUnclosedSteps);
    }

    ProcessSteps shiftBy(long shiftNs) {
        return new ProcessSteps(
                name,
                LongColumn.fromFunction(size(), index -> getStartNs(index) + shiftNs),
                LongColumn.fromFunction(size(), index -> getEndNs(index) + shiftNs),
                hasUnclosedSteps);
    }

    public int size() {
        return starts.size();
    }

    public boolean isEmpty() {
        return starts.isEmpty();
    }

    public boolean isInferred() {
        return name.isEmpty();
    }

    public long getStartNs(int index) {
        return starts.get(index);
    }

    public long getEndNs(int index) {
        return ends.get(index);
    }

    public TimeRange getTimeRange(int index) {
        return new TimeRange(getStartNs(index), getEndNs(index));
    }

    /** Returns the index of the last step that starts at or before {@code timeNs}, or -1. */
    public int findLastStarted(long timeNs) {
        return starts.findFirstAtLeast(0, size(), timeNs + 1) - 1;
    }

    /** Returns empty if the process has none of the steps. */
    public Optional<TimeRange> findSpan(StepRange range) {
        return range.first() > size()
                ? Optional.empty()
                : Optional.of(
                        new TimeRange(getStartNs(range.first() - 1), getEndNs(Math.min(range.last(), size()) - 1)));
    }

    /** Returns the times of the steps from the index {@code from} on. */
    public IntervalSet getTimes(int from) {
        IntervalSet.Builder times = new IntervalSet.Builder();
        IntStream.range(from, size()).forEach(index -> times.addInterval(getStartNs(index), getEndNs(index)));
        return times.build();
    }
}
