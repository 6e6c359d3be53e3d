package sightline.analysis.gpu;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.scope.DescriptorLookup;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.ProcessEvents;
import sightline.model.Track;
import sightline.model.TrackKey;
import sightline.storage.column.PairSorter;
import sightline.util.TimeRange;

/** Attributes each idle gap of a GPU to the activity of the thread that launched the next work. */
public final class GpuIdleAttribution {
    public static final Set<EventKind> REQUIREMENTS =
            EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.MPI, EventKind.NVTX);

    /** The name of host code outside any NVTX range. */
    public static final String UNNAMED = "(no NVTX range)";

    /** The name of the time in which work is queued. */
    public static final String SUBMITTED = "(already submitted)";

    /** Several times the usual delay between a launch and its start. */
    private static final long MIN_MEAN_DELAY_NS = 30_000;

    private static final int MIN_DELAY_COUNT = 20;

    private final GpuActivity activity;
    private final GroupMap<Key, IdleStats> statsByKey = new GroupMap<>(IdleStats::new);

    private final Function<Device, LongPredicate> gapFilters;

    public record Key(Device gpu, IdleCause cause, String name) {}

    public static final class IdleStats {
        private final MaxIntervalTracker longest = new MaxIntervalTracker();
        private long totalNs;
        private long gapCount;
        private int lastGap;

        private void merge(IdleStats other) {
            longest.merge(other.longest);
            totalNs += other.totalNs;
            gapCount += other.gapCount;
        }

        public long getTotalNs() {
            return totalNs;
        }

        public long getGapCount() {
            return gapCount;
        }

        /** Returns true if the gaps are many and far longer than a launch takes, even without the longest of them. */
        public boolean isSustainedDelay() {
            return gapCount >= MIN_DELAY_COUNT && totalNs - longest.getCostNs() >= MIN_MEAN_DELAY_NS * gapCount;
        }

        /** Returns the longest contiguous interval. */
        public MaxIntervalTracker getLongest() {
            return longest;
        }
    }

    public GpuIdleAttribution(GpuActivity activity) {
        this(activity, _ -> _ -> true);
    }

    /** Attributes only the gaps whose start passes the filter of their GPU. */
    public GpuIdleAttribution(GpuActivity activity, Function<Device, LongPredicate> gapFilters) {
        this.activity = activity;
        this.gapFilters = gapFilters;
    }

    public GroupMap<Key, IdleStats> getStatsByKey() {
        return statsByKey;
    }

    public void addProcess(ScopedProcess scoped) {
        activity.findTracksByDevice(scoped.getProcess())
                .forEach((gpu, tracks) -> new Sweep(scoped, gpu).attributeGaps(tracks));
    }

    public void merge(GpuIdleAttribution other) {
        statsByKey.merge(other.statsByKey, IdleStats::merge);
    }

    /** Attributes the gaps of one GPU that the work of one process ends. */
    private final class Sweep {
        private final ScopedProcess scoped;
        private final ProcessEvents events;

        private final Device gpu;

        private final LongPredicate gapFilter;
        private final Map<TrackKey, ThreadActivity> threads = new HashMap<>();
        private final Map<IdleCause, IntFunction<@Nullable IdleStats>> byEvent = new EnumMap<>(IdleCause.class);
        private final ThreadActivity.Visitor visitor = this::attributeInterval;
        private final DescriptorLookup<IdleStats> hostStatsByRange;
        private @Nullable IdleStats unnamedHostStats;
        private @Nullable ThreadActivity thread;
        private int gapIndex;

        Sweep(ScopedProcess scoped, Device gpu) {
            this.scoped = scoped;
            this.gpu = gpu;
            events = scoped.getEvents();

            hostStatsByRange = statsByKey.indexByDescriptorId(
                    events.getNvtxRanges(),
                    range -> new Key(
                            gpu,
                            IdleCause.HOST,
                            scoped.getScope().normalizeDescriptor(range).getShortName()));
            gapFilter = gapFilters.apply(gpu);
            registerCause(IdleCause.MPI, events.getMpiCalls(), EventDescriptor::name);
            registerCause(IdleCause.OPENACC, events.getOpenAcc(), EventDescriptor::name);
            registerCause(IdleCause.CUDA, events.getCudaCalls(), EventDescriptor::name);
            registerCause(IdleCause.QUEUED, events.getGpuWork(), _ -> SUBMITTED);
            registerCause(IdleCause.NO_CALL, events.getGpuWork(), EventDescriptor::name);
        }

        private void registerCause(IdleCause cause, EventTable<?> table, Function<EventDescriptor, String> name) {
            byEvent.put(
                    cause,
                    statsByKey.indexByDescriptor(table, descriptor -> new Key(gpu, cause, name.apply(descriptor))));
        }

        void attributeGaps(List<Track> tracks) {
            PairSorter workByGap = new PairSorter();
            tracks.forEach(track -> collectGaps(track, workByGap));
            IntervalCursor[] predecessors = activity.getBusyTimesOfPredecessors(gpu, scoped.getProcess()).stream()
                    .map(IntervalCursor::new)
                    .toArray(IntervalCursor[]::new);
            workByGap.forEachSorted((gap, work) -> {
                if (gap != gapIndex && !isEndedByAny(predecessors, (int) gap)) {
                    gapIndex = (int) gap;
                    attributeGap((int) work);
                }
            });
        }

        /** If the work of several processes ends a gap at the same instant, the gap belongs to the first. */
        private boolean isEndedByAny(IntervalCursor[] processes, int gap) {
            for (IntervalCursor busy : processes) {
                if (busy.contains(gpu.busy().getStartNs(gap))) {
                    return true;
                }
            }
            return false;
        }

        private void collectGaps(Track track, PairSorter workByGap) {
            EventTable<GpuOp> work = events.getGpuWork();
            IntervalCursor busy = new IntervalCursor(gpu.busy());

            TimeRange window = scoped.getWindow();
            for (int row = work.findFirstStartingAtOrAfter(track, window.fromNs()); row < track.to(); row++) {
                long startNs = work.getStartNs(row);
                int next = busy.moveTo(startNs).getIndex();
                if (busy.getPreviousEndNs() >= window.toNs()) {
                    return;
                }
                if (next > 0
                        && busy.getStartNs() == startNs
                        && work.getEndNs(row) > startNs
                        && gapFilter.test(busy.getPreviousEndNs())) {
                    workByGap.addPair(next, row);
                }
            }
        }

        private void attributeGap(int work) {
            long fromNs = Math.max(
                    gpu.busy().getEndNs(gapIndex - 1), scoped.getWindow().fromNs());
            long toNs =
                    Math.min(gpu.busy().getStartNs(gapIndex), scoped.getWindow().toNs());
            int call = scoped.getProcess().getCorrelationIndex().getApiCallRow(work);
            if (call == EventTable.NONE) {
                attributeInterval(IdleCause.NO_CALL, work, fromNs, toNs);
                return;
            }
            long submittedNs =
                    Math.max(fromNs, Math.min(toNs, events.getCudaCalls().getEndNs(call)));
            if (thread == null || !thread.hasCall(call)) {
                thread = threads.computeIfAbsent(
                        events.getCudaCalls().getTrack(call).key(), key -> new ThreadActivity(events, key, fromNs));
            }
            thread.splitInterval(fromNs, submittedNs, visitor);
            attributeInterval(IdleCause.QUEUED, work, submittedNs, toNs);
        }

        private IdleStats getHostStats(int range) {
            if (range != EventTable.NONE) {
                return Objects.requireNonNull(
                        hostStatsByRange.get(events.getNvtxRanges().getDescriptorId(range)));
            }
            if (unnamedHostStats == null) {
                unnamedHostStats = statsByKey.getOrCreate(new Key(gpu, IdleCause.HOST, UNNAMED));
            }
            return unnamedHostStats;
        }

        private void attributeInterval(IdleCause cause, int row, long fromNs, long toNs) {
            long durationNs = scoped.clipToScope(fromNs, toNs);
            if (durationNs > 0) {
                IdleStats idleStats = cause == IdleCause.HOST
                        ? getHostStats(row)
                        : Objects.requireNonNull(
                                Objects.requireNonNull(byEvent.get(cause)).apply(row));

                idleStats.totalNs += durationNs;
                idleStats.gapCount += idleStats.lastGap == gapIndex ? 0 : 1;
                idleStats.lastGap = gapIndex;
                idleStats.longest.offerInterval(scoped.getProcess(), fromNs, toNs, durationNs);
            }
        }
    }
}
