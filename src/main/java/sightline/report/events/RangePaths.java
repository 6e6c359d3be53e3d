package sightline.report.events;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.OriginCursor;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.model.EventTable;
import sightline.model.NvtxRange;

/** Formats the NVTX ranges around an event as {@code outer/inner}. Equal paths are mostly one string. Not thread-safe. */
final class RangePaths {
    /** Ranges that are never popped nest without limit, so a path has only the innermost ones. */
    private static final int MAX_DEPTH = 32;

    private static final int MAX_CACHED_PATHS = 4096;

    private final EventTable<NvtxRange> ranges;
    private final OriginCursor origins;
    private final NvtxRangeNames names;
    private final Map<IntList, String> pathsByDescriptorIds = new HashMap<>();
    private final IntList descriptorIds = new IntArrayList();
    private int lastRange = EventTable.NONE;
    private @Nullable String lastPath;

    RangePaths(EventTable<NvtxRange> ranges, OriginCursor origins, NvtxRangeNames names) {
        this.ranges = ranges;
        this.origins = origins;
        this.names = names;
    }

    /** Returns null for {@link EventTable#NONE}. */
    @Nullable
    String findPath(int innermostRange) {
        if (innermostRange != lastRange) {
            lastRange = innermostRange;
            lastPath = innermostRange == EventTable.NONE ? null : internPath(innermostRange);
        }
        return lastPath;
    }

    private String internPath(int innermostRange) {
        descriptorIds.clear();
        for (int range = innermostRange;
                range != EventTable.NONE && descriptorIds.size() <= MAX_DEPTH;
                range = origins.findParentRange(range)) {
            descriptorIds.add(ranges.getDescriptorId(range));
        }
        String path = pathsByDescriptorIds.get(descriptorIds);
        if (path == null) {
            if (pathsByDescriptorIds.size() == MAX_CACHED_PATHS) {
                pathsByDescriptorIds.clear();
            }
            path = formatPath(innermostRange, 1);
            pathsByDescriptorIds.put(new IntArrayList(descriptorIds), path);
        }
        return path;
    }

    private String formatPath(int range, int depth) {
        int parent = origins.findParentRange(range);
        return (parent == EventTable.NONE ? "" : depth == MAX_DEPTH ? "…/" : formatPath(parent, depth + 1) + "/")
                + names.getName(range);
    }
}
