package sightline.analysis.pass;

import sightline.analysis.scope.ScopedProcess;

/**
 * A consumer whose partial results can be merged, so that a pass can run several instances in parallel.
 *
 * @param <R> the implementing class
 */
public interface Reducer<R extends Reducer<R>> {
    void addProcess(ScopedProcess scoped);

    /** Adds the result of an instance that received later events. It may take over the state of {@code other}. */
    void merge(R other);

    /** Returns true if it needs only the events that {@link ScopedProcess#forEachEvent} visits, and so accepts a slice of them. Otherwise one instance receives all processes of a rank. */
    default boolean acceptsSlices() {
        return false;
    }
}
