package sightline.report;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sightline.storage.IdInterner;
import sightline.table.Row;
import sightline.util.Distribution;

/**
 * Distributions of durations by key cells, for up to millions of keys. A group is no object: it is a reference to one
 * descriptor, from which its key is computed again when needed, and its only duration or else a distribution.
 */
final class DurationGroups {
    static final int NONE = -1;

    private final IdInterner interner = new IdInterner();
    private final List<KeySource> sources = new ArrayList<>();
    private final IntArrayList descriptorIds = new IntArrayList();
    private final LongArrayList firstDurationsNs = new LongArrayList();
    private final List<@Nullable Distribution> distributions = new ArrayList<>();

    /** Returns the key cells for a descriptor id of one table, or null if its events do not count. */
    interface KeySource {
        @Nullable
        Row createKey(int descriptorId);
    }

    /** Returns {@link #NONE} for a null key. A duration must be added to a new group. */
    int internGroup(KeySource source, int descriptorId) {
        Row key = source.createKey(descriptorId);
        if (key == null) {
            return NONE;
        }
        int group = interner.internId(key.hashCode(), known -> key.equals(getKey(known)));
        if (group == size()) {
            sources.add(source);
            descriptorIds.add(descriptorId);
            firstDurationsNs.add(NONE);
            distributions.add(null);
        }
        return group;
    }

    void addDuration(int group, long durationNs) {
        Distribution distribution = distributions.get(group);
        if (distribution != null) {
            distribution.addValue(durationNs);
        } else if (firstDurationsNs.getLong(group) == NONE) {
            firstDurationsNs.set(group, durationNs);
        } else {
            retainDistribution(group).addValue(durationNs);
        }
    }

    private Distribution retainDistribution(int group) {
        Distribution distribution = getDistribution(group);
        distributions.set(group, distribution);
        return distribution;
    }

    void merge(DurationGroups other) {
        for (int otherGroup = 0; otherGroup < other.size(); otherGroup++) {
            int group = internGroup(other.sources.get(otherGroup), other.descriptorIds.getInt(otherGroup));
            if (other.distributions.get(otherGroup) == null) {
                addDuration(group, other.firstDurationsNs.getLong(otherGroup));
            } else {
                retainDistribution(group).merge(other.getDistribution(otherGroup));
            }
        }
    }

    int size() {
        return sources.size();
    }

    Row getKey(int group) {
        return Objects.requireNonNull(sources.get(group).createKey(descriptorIds.getInt(group)));
    }

    Distribution getDistribution(int group) {
        Distribution distribution = distributions.get(group);
        if (distribution == null) {
            distribution = new Distribution();
            if (firstDurationsNs.getLong(group) != NONE) {
                distribution.addValue(firstDurationsNs.getLong(group));
            }
        }
        return distribution;
    }

    long getTotalNs(int group) {
        Distribution distribution = distributions.get(group);
        return distribution == null ? firstDurationsNs.getLong(group) : distribution.getTotal();
    }
}
