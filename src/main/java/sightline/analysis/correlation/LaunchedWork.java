package sightline.analysis.correlation;

import java.util.function.IntPredicate;
import java.util.function.Predicate;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CorrelationIndex;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.LaunchOrder;
import sightline.model.Track;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.util.BinarySearch;

/** The correlated GPU work in scope, sorted by thread and launch time. Finds the work that a host event launched. */
public final class LaunchedWork {
    private final EventTable<CudaCall> calls;
    private final LaunchOrder order;
    private final LongColumn callRows;

    /**
     * Receives a host event and the non-empty position range {@code [from, to)} of the work that was launched inside
     * it.
     */
    public interface Visitor {
        void visitEvent(int row, int from, int to);
    }

    private LaunchedWork(ScopedProcess scoped, LaunchOrder order) {
        calls = scoped.getEvents().getCudaCalls();
        this.order = order;
        callRows = order.callRows();
    }

    /** Keeps the GPU work whose descriptor passes {@code filter}. */
    public static LaunchedWork findWork(ScopedProcess scoped, Predicate<GpuOp> filter) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        if (work.getDescriptors().stream().allMatch(filter) && coversAllWork(scoped)) {
            return new LaunchedWork(
                    scoped, scoped.getProcess().getCorrelationIndex().getLaunchOrder());
        }
        boolean[] matches = work.matchDescriptors(filter);
        return findRows(scoped, row -> matches[work.getDescriptorId(row)]);
    }

    /** Keeps the GPU work whose row passes {@code filter}. */
    public static LaunchedWork findRows(ScopedProcess scoped, IntPredicate filter) {
        CorrelationIndex launches = scoped.getProcess().getCorrelationIndex();
        if (coversAllWork(scoped)) {
            return new LaunchedWork(scoped, launches.getLaunchOrder().filterWork(filter));
        }
        PairSorter workByCall = new PairSorter();
        scoped.forEachEvent(scoped.getEvents().getGpuWork(), (row, _) -> {
            if (filter.test(row) && launches.getApiCallRow(row) != EventTable.NONE) {
                workByCall.addPair(launches.getApiCallRow(row), row);
            }
        });
        return new LaunchedWork(scoped, LaunchOrder.fromPairs(workByCall));
    }

    private static boolean coversAllWork(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        return !scoped.hasRanges() && scoped.countRowsInWindow(work) == work.size();
    }

    public int size() {
        return callRows.size();
    }

    /** Returns the first position whose call row is at least {@code call}. */
    int findFirstPosition(int call) {
        return order.findFirstPosition(call);
    }

    public int getWorkRow(int position) {
        return order.workRows().getInt(position);
    }

    public int getCallRow(int position) {
        return callRows.getInt(position);
    }

    /** Counts the launch calls of the work at {@code [from, to)}. A graph launch is one call with many kernels. */
    public int countCalls(int from, int to) {
        LongColumn repeatedPositions = order.repeatedPositions();
        int before = repeatedPositions.findFirstAtLeast(0, repeatedPositions.size(), from);
        return to - from - (repeatedPositions.findFirstAtLeastNear(before, repeatedPositions.size(), to) - before);
    }

    /** Visits, in row order, the events of {@code table} that enclose a launch call on their own thread. */
    public void forEachEnclosing(EventTable<?> table, Visitor visitor) {
        for (Track thread : calls.getTracks()) {
            Track track = table.findTrack(thread.key());
            int first = order.findFirstPosition(thread.from());
            int last = order.findFirstPosition(thread.to());
            if (track != null && first < last) {
                sweepTrack(table, track, first, last, visitor);
            }
        }
    }

    private void sweepTrack(EventTable<?> table, Track track, int first, int last, Visitor visitor) {
        long firstLaunchNs = calls.getStartNs(getCallRow(first));
        for (int open : table.getNesting().findRowsOpenAt(track, firstLaunchNs)) {
            visitIfAny(table, open, first, last, visitor);
        }
        int from = first;
        long nextLaunchNs = firstLaunchNs;
        for (int row = table.findFirstStartingAtOrAfter(track, firstLaunchNs); row < track.to(); row++) {
            long startNs = table.getStartNs(row);
            while (nextLaunchNs < startNs) {
                if (++from == last) {
                    return;
                }
                nextLaunchNs = calls.getStartNs(getCallRow(from));
            }
            if (nextLaunchNs <= table.getEndNs(row)) {
                visitIfAny(table, row, from, last, visitor);
            }
        }
    }

    private void visitIfAny(EventTable<?> table, int row, int from, int last, Visitor visitor) {
        long endNs = table.getEndNs(row);
        int to = BinarySearch.findFirstNear(from, last, position -> calls.getEndNs(getCallRow(position)) > endNs);
        if (to > from) {
            visitor.visitEvent(row, from, to);
        }
    }
}
