package sightline.analysis.correlation;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.util.BinarySearch;

/**
 * Finds the NVTX ranges around each launch, by name. Ranges of one name that overlap, as those that are never popped
 * do, are counted together, so the cost is linear in the number of launches.
 */
public final class RangeCoverage {
    private final Visitor visitor;
    private final List<OpenRanges> openNames = new ArrayList<>();
    private final PriorityQueue<OpenRange> rangesByEnd = new PriorityQueue<>(Comparator.comparingInt(OpenRange::to));
    private int position;

    public interface Visitor {
        /** {@code openNames} has the outermost name first, and is reused. */
        void visitWork(int position, List<OpenRanges> openNames);
    }

    /** The ranges of one name that enclose the current launch. Each name has one instance. */
    public static final class OpenRanges {
        /** The first position in each range, ascending. */
        private final IntArrayList firstPositions = new IntArrayList(1);

        private int row;

        /** Returns the row of one of the ranges. */
        public int getRow() {
            return row;
        }

        public int getCount() {
            return firstPositions.size();
        }

        /** Counts the ranges that do not contain the work at {@code earlierPosition}. */
        public int countOpenedAfter(int earlierPosition) {
            return getCount() - findFirstAfter(earlierPosition);
        }

        private int findFirstAfter(int position) {
            return BinarySearch.findFirst(0, getCount(), index -> firstPositions.getInt(index) > position);
        }
    }

    private record OpenRange(OpenRanges name, int from, int to) {}

    private RangeCoverage(Visitor visitor) {
        this.visitor = visitor;
    }

    /** Visits each position of {@code launched} in order. */
    public static void forEachWork(ScopedProcess scoped, LaunchedWork launched, Visitor visitor) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        IntFunction<@Nullable OpenRanges> nameByRow = new GroupMap<NvtxRange, OpenRanges>(OpenRanges::new)
                .indexByDescriptor(
                        ranges,
                        range -> range.enclosesCalls() ? scoped.getScope().normalizeDescriptor(range) : null);
        RangeCoverage sweep = new RangeCoverage(visitor);
        launched.forEachEnclosing(ranges, (row, from, to) -> {
            scoped.checkCanceled();
            OpenRanges name = nameByRow.apply(row);
            if (name != null) {
                sweep.openRange(name, row, from, to);
            }
        });
        sweep.advanceTo(launched.size());
    }

    private void openRange(OpenRanges name, int row, int from, int to) {
        advanceTo(from);
        if (name.getCount() == 0) {
            name.row = row;
            openNames.add(name);
        }
        name.firstPositions.add(from);
        rangesByEnd.add(new OpenRange(name, from, to));
    }

    private void advanceTo(int limit) {
        while (position < limit) {
            visitor.visitWork(position++, openNames);
            while (!rangesByEnd.isEmpty() && rangesByEnd.element().to == position) {
                OpenRange closed = rangesByEnd.remove();
                closed.name.firstPositions.removeInt(closed.name.findFirstAfter(closed.from) - 1);
                if (closed.name.getCount() == 0) {
                    openNames.remove(openNames.lastIndexOf(closed.name));
                }
            }
        }
    }
}
