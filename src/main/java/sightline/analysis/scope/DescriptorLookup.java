package sightline.analysis.scope;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A value for each descriptor id of a table, computed on first use. */
public final class DescriptorLookup<V> {
    private final @Nullable Object[] values;
    private final boolean[] isResolved;
    private final IntFunction<@Nullable V> resolver;

    DescriptorLookup(int descriptorCount, IntFunction<@Nullable V> resolver) {
        values = new Object[descriptorCount];
        isResolved = new boolean[descriptorCount];
        this.resolver = resolver;
    }

    @SuppressWarnings("unchecked") // Only the resolver fills the array.
    public @Nullable V get(int descriptorId) {
        if (!isResolved[descriptorId]) {
            isResolved[descriptorId] = true;
            values[descriptorId] = resolver.apply(descriptorId);
        }
        return (V) values[descriptorId];
    }
}
