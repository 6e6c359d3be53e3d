package sightline.util;

import java.util.function.IntPredicate;

/** Binary searches over {@code [from, to)} that return the first matching index, or {@code to} if there is none. */
public final class BinarySearch {
    private BinarySearch() {}

    /** {@code predicate} must be false up to some index, and true from there on. */
    public static int findFirst(int from, int to, IntPredicate predicate) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (predicate.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /**
     * Equals {@link #findFirst}. It gallops, so its cost is logarithmic in the distance of the result from {@code
     * from}.
     */
    public static int findFirstNear(int from, int to, IntPredicate predicate) {
        int low = from;
        for (int step = 1; step < to - low; step *= 2) {
            if (predicate.test(low + step - 1)) {
                return findFirst(low, low + step - 1, predicate);
            }
            low += step;
        }
        return findFirst(low, to, predicate);
    }
}
