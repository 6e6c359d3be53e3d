package sightline.model;

import java.util.function.IntPredicate;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;

/**
 * GPU work sorted by the row of its launch call: by thread, and then by time.
 *
 * @param repeatedPositions the positions whose call is that of the previous one, as in a graph launch
 */
public record LaunchOrder(LongColumn callRows, LongColumn workRows, LongColumn repeatedPositions) {
    /** Takes pairs of a call row and a work row. */
    public static LaunchOrder fromPairs(PairSorter workByCall) {
        Builder builder = new Builder();
        workByCall.forEachSorted(builder::addLaunch);
        return builder.build();
    }

    public LaunchOrder filterWork(IntPredicate workFilter) {
        Builder builder = new Builder();
        for (int position = 0; position < workRows.size(); position++) {
            int work = workRows.getInt(position);
            if (workFilter.test(work)) {
                builder.addLaunch(callRows.get(position), work);
            }
        }
        return builder.build();
    }

    /** Returns the first position whose call row is at least {@code call}. */
    public int findFirstPosition(int call) {
        return callRows.findFirstAtLeast(0, callRows.size(), call);
    }

    private static final class Builder {
        private final LongColumnBuilder callRows = new LongColumnBuilder();
        private final LongColumnBuilder workRows = new LongColumnBuilder();
        private final LongColumnBuilder repeatedPositions = new LongColumnBuilder();
        private long previousCall = EventTable.NONE;

        void addLaunch(long call, long work) {
            if (call == previousCall) {
                repeatedPositions.add(callRows.size());
            }
            previousCall = call;
            callRows.add(call);
            workRows.add(work);
        }

        LaunchOrder build() {
            return new LaunchOrder(callRows.build(), workRows.build(), repeatedPositions.build());
        }
    }
}
