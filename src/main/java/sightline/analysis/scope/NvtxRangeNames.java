package sightline.analysis.scope;

import org.jspecify.annotations.Nullable;
import sightline.model.EventTable;
import sightline.model.NvtxRange;

/** Looks up the normalized names of the NVTX ranges of one process, and caches them. */
public final class NvtxRangeNames {
    private final Scope scope;
    private final EventTable<NvtxRange> ranges;
    private final @Nullable String[] names;

    public NvtxRangeNames(ScopedProcess scoped) {
        scope = scoped.getScope();
        ranges = scoped.getEvents().getNvtxRanges();
        names = new String[ranges.getDescriptors().size()];
    }

    /** Returns the name of the innermost range around a host event on its thread, or the empty string. */
    public String findEnclosingName(EventTable<?> table, int row) {
        return getName(ranges.getNesting().findEnclosingRow(table, row));
    }

    public String getName(int range) {
        if (range == EventTable.NONE) {
            return "";
        }
        String name = names[ranges.getDescriptorId(range)];
        if (name == null) {
            name = scope.normalizeDescriptor(ranges.getDescriptor(range)).getShortName();
            names[ranges.getDescriptorId(range)] = name;
        }
        return name;
    }
}
