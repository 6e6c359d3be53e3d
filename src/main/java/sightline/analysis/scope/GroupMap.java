package sightline.analysis.scope;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;

/** Accumulators by key, in insertion order. */
public final class GroupMap<K, G> {
    private final Map<K, G> groups = new LinkedHashMap<>();
    private final Supplier<G> groupFactory;

    public GroupMap(Supplier<G> groupFactory) {
        this.groupFactory = groupFactory;
    }

    public G getOrCreate(K key) {
        return groups.computeIfAbsent(key, _ -> groupFactory.get());
    }

    /**
     * Returns a lookup from row to group. {@code keyFunction} runs once per descriptor, and a null key gives a null
     * group.
     */
    public <L extends EventDescriptor> IntFunction<@Nullable G> indexByDescriptor(
            EventTable<L> table, Function<? super L, @Nullable K> keyFunction) {
        DescriptorLookup<G> groupById = indexByDescriptorId(table, keyFunction);
        return row -> groupById.get(table.getDescriptorId(row));
    }

    /** Like {@link #indexByDescriptor}, but returns a lookup from descriptor id to group. */
    public <L extends EventDescriptor> DescriptorLookup<G> indexByDescriptorId(
            EventTable<L> table, Function<? super L, @Nullable K> keyFunction) {
        return new DescriptorLookup<>(table.getDescriptors().size(), id -> {
            K key = keyFunction.apply(table.getDescriptors().get(id));
            return key == null ? null : getOrCreate(key);
        });
    }

    /** Takes over the groups of {@code other}. {@code combiner} adds its second group to its first. */
    public void merge(GroupMap<K, G> other, BiConsumer<G, G> combiner) {
        other.groups.forEach((key, group) -> {
            G known = groups.putIfAbsent(key, group);
            if (known != null) {
                combiner.accept(known, group);
            }
        });
    }

    public Map<K, G> asMap() {
        return groups;
    }

    public long sumMetric(ToLongFunction<G> metric) {
        return groups.values().stream().mapToLong(metric).sum();
    }
}
