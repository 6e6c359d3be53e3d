package sightline.analysis.path;

import java.util.function.IntPredicate;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.mpi.WaitState;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * The MPI calls of one process that waited for another rank, in the order of their rows.
 *
 * @param cursor searches {@code calls}
 * @param waitEnds when the awaited rank made its call
 * @param unmatched the times of the calls that may have waited for a rank or a call that is not known
 */
record MpiWaits(
        LongColumn calls,
        ReverseCursor cursor,
        LongColumn waitEnds,
        LongColumn awaitedRanks,
        LongColumn awaitedCalls,
        IntervalSet unmatched) {
    /** Only waits for the {@code tracedRanks} are known. */
    static MpiWaits findWaits(MpiJob job, ScopedProcess scoped, IntPredicate tracedRanks) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        IntervalSet.Builder unmatched = new IntervalSet.Builder();
        LongColumnBuilder[] columns =
                Stream.generate(LongColumnBuilder::new).limit(4).toArray(LongColumnBuilder[]::new);
        WaitState.forEachWait(job, scoped.withoutRanges(), wait -> {
            if (tracedRanks.test(wait.awaitedRank())) {
                columns[0].add(wait.call());
                columns[1].add(wait.endNs());
                columns[2].add(wait.awaitedRank());
                columns[3].add(wait.awaitedCall());
            } else {
                unmatched.addInterval(wait.getStartNs(), wait.endNs());
            }
        });
        MpiRank rank = job.findRank(scoped.getProcess());
        if (rank != null) {
            rank.forEachCallWithUnknownWait(
                    call -> unmatched.addInterval(calls.getStartNs(call), calls.getEndNs(call)));
        }
        LongColumn waitingCalls = columns[0].build();
        return new MpiWaits(
                waitingCalls,
                ReverseCursor.forColumn(waitingCalls),
                columns[1].build(),
                columns[2].build(),
                columns[3].build(),
                unmatched.build());
    }
}
