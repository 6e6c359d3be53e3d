package sightline.analysis.kernel;

import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sightline.analysis.correlation.Origin;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.util.Moments;

/** Sums the kernels in scope by launch configuration. */
public final class LaunchTotals {
    public static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.OPENACC);

    private final GroupMap<KernelLaunch, Totals> groups = new GroupMap<>(Totals::new);

    /** The launches of one kernel with one configuration. */
    public static final class Totals {
        private final Moments durations = new Moments();
        private long timeNs;
        private long longestNs = -1;
        private int longestRow;
        private Origin origin = Origin.UNKNOWN;

        private void addLaunch(int row, long durationNs) {
            durations.addValue((double) durationNs);
            timeNs += durationNs;
            if (durationNs > longestNs) {
                longestNs = durationNs;
                longestRow = row;
            }
        }

        private void merge(Totals other) {
            durations.merge(other.durations);
            timeNs += other.timeNs;
            if (other.longestNs > longestNs) {
                longestNs = other.longestNs;
                longestRow = other.longestRow;
                origin = other.origin;
            }
        }

        public Moments getDurations() {
            return durations;
        }

        public long getTimeNs() {
            return timeNs;
        }

        /** Returns a row in the process that has the longest launch. */
        public int getLongestRow() {
            return longestRow;
        }

        /** Returns the origin of the longest launch. */
        public Origin getOrigin() {
            return origin;
        }
    }

    public void addProcess(ScopedProcess scoped) {
        TracedProcess process = scoped.getProcess();
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        boolean[] isKernel = work.matchDescriptors(GpuOp.Kernel.class::isInstance);
        SpillInference spills = new SpillInference(process);
        for (Track stream : work.getTracks()) {
            Int2ObjectMap<Totals> totalsById = new Int2ObjectLinkedOpenHashMap<>();
            scoped.forEachMatch(
                    work,
                    stream,
                    isKernel,
                    (row, id, _, _, durationNs) ->
                            totalsById.computeIfAbsent(id, _ -> new Totals()).addLaunch(row, durationNs));
            for (Totals totals : totalsById.values()) {
                EventRef longest = new EventRef(process, work, totals.longestRow);
                totals.origin = Origin.findOrigin(longest);
                groups.getOrCreate(KernelLaunch.describeLaunch(longest, spills)).merge(totals);
            }
        }
    }

    public void merge(LaunchTotals other) {
        groups.merge(other.groups, Totals::merge);
    }

    public GroupMap<KernelLaunch, Totals> getGroups() {
        return groups;
    }

    /** Returns the configuration with the most time of each kernel, in the order of their names. */
    public List<KernelLaunch> findMainLaunches() {
        return groups.asMap().entrySet().stream()
                .sorted(Comparator.comparingLong(group -> -group.getValue().timeNs))
                .map(Map.Entry::getKey)
                .collect(Collectors.toMap(KernelLaunch::name, launch -> launch, (main, _) -> main, TreeMap::new))
                .values()
                .stream()
                .toList();
    }
}
