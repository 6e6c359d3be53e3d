package sightline.analysis.path;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.gpu.ThreadActivity;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.openacc.DirectiveAttribution;
import sightline.analysis.path.PathActivity.Kind;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.model.ProcessTimeRange;
import sightline.model.SourceLocation;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.util.Moments;
import sightline.util.Parallel;

/** Sums times by {@link PathActivity}: those on the critical path, or all in scope. */
public final class PathCosts {

    private final GroupMap<PathActivity, Cost> costs = new GroupMap<>(Cost::new);

    /** The segments of one activity. */
    public static final class Cost {
        private final Moments durations = Moments.createAround(0);
        private final MaxIntervalTracker longest = new MaxIntervalTracker();
        private long totalNs;

        private void merge(Cost other) {
            durations.merge(other.durations);
            longest.merge(other.longest);
            totalNs += other.totalNs;
        }

        public long getTotalNs() {
            return totalNs;
        }

        /** Returns the square of the standard error of the total. */
        public double getVariance() {
            return durations.getCount() * durations.getVariance();
        }

        public Optional<ProcessTimeRange> findLongestSegment() {
            return longest.getTimeRange();
        }
    }

    /** Adds the part of {@code path} that is in the process during {@code countedTimes}. */
    public void addPath(ScopedProcess scoped, CriticalPath path, IntervalSet countedTimes) {
        ProcessPath own = path.getProcessPath(scoped.getProcess());
        PathCosts onGpu = new PathCosts();
        Parallel.runTasks(
                List.<Runnable>of(
                        () -> {
                            Attribution attribution = new Attribution(scoped);
                            own.timesByThread()
                                    .forEach((thread, times) ->
                                            attribution.addThreadTimes(thread, times.intersect(countedTimes)));
                            costs.getOrCreate(PathActivity.UNKNOWN).totalNs +=
                                    own.unknown().intersect(countedTimes).getLengthNs();
                        },
                        () -> onGpu.new Attribution(scoped)
                                .addGpuSegments(own.gpuSegments(), new IntervalCursor(countedTimes))),
                Runnable::run);
        merge(onGpu);
    }

    /** Adds the GPU work and the time of the threads during {@code times}, whether it is on the path or not. */
    public void addAllActivities(ScopedProcess scoped, IntervalSet times) {
        Attribution attribution = new Attribution(scoped);
        ProcessEvents events = scoped.getEvents();
        GroupMap<TrackKey, IntervalSet.Builder> spans = new GroupMap<>(IntervalSet.Builder::new);
        Stream.<EventTable<?>>of(
                        events.getCudaCalls(), events.getOpenAcc(), events.getMpiCalls(), events.getNvtxRanges())
                .forEach(table -> table.getTracks()
                        .forEach(track -> spans.getOrCreate(track.key())
                                .addAll(IntervalSet.fromRange(table.getTimeSpan(track)))));
        spans.asMap()
                .forEach((thread, parts) -> parts.build()
                        .findTimeSpan()
                        .ifPresent(span ->
                                attribution.addThreadTimes(thread, times.intersect(IntervalSet.fromRange(span)))));
        IntervalCursor cursor = new IntervalCursor(times);
        scoped.withoutRanges().forEachInterval(events.getGpuWork(), (row, _, startNs, endNs, _) -> {
            long durationNs = cursor.getOverlapNs(startNs, endNs);
            if (durationNs > 0) {
                attribution.getWorkCosts(row)[0].totalNs += durationNs;
            }
        });
    }

    public void merge(PathCosts other) {
        costs.merge(other.costs, Cost::merge);
    }

    /** Returns the activities that have time. */
    public Stream<Map.Entry<PathActivity, Cost>> streamCosts() {
        return costs.asMap().entrySet().stream().filter(entry -> entry.getValue().totalNs > 0);
    }

    public long sumTimeNs(Predicate<PathActivity> filter) {
        return streamCosts()
                .filter(entry -> filter.test(entry.getKey()))
                .mapToLong(entry -> entry.getValue().totalNs)
                .sum();
    }

    public long getTotalNs(PathActivity activity) {
        Cost cost = costs.asMap().get(activity);
        return cost == null ? 0 : cost.totalNs;
    }

    /** Finds the activities of one process, and caches them by descriptor. */
    private final class Attribution {
        private final TracedProcess process;
        private final EventTable<GpuOp> work;
        private final EventTable<OpenAccSite> directives;
        private final LongColumn directiveRows;
        private final MpiTransfers transfers;
        private final Map<IdleCause, IntFunction<@Nullable Cost>> hostCosts = new EnumMap<>(IdleCause.class);
        private final Long2ObjectMap<Cost[]> workCosts = new Long2ObjectOpenHashMap<>();
        private final Cost unnamedHostCode =
                costs.getOrCreate(new PathActivity(Kind.HOST_CODE, GpuIdleAttribution.UNNAMED, null));

        Attribution(ScopedProcess scoped) {
            process = scoped.getProcess();
            ProcessEvents events = scoped.getEvents();
            work = events.getGpuWork();
            directives = events.getOpenAcc();
            directiveRows =
                    directives.isEmpty() ? LongColumn.EMPTY : DirectiveAttribution.findOutermostDirectives(process);
            transfers = MpiTransfers.findOrBuild(process);
            hostCosts.put(
                    IdleCause.MPI,
                    costs.indexByDescriptor(
                            events.getMpiCalls(), call -> new PathActivity(Kind.MPI_CALL, call.name(), null)));
            hostCosts.put(
                    IdleCause.CUDA,
                    costs.indexByDescriptor(
                            events.getCudaCalls(), call -> new PathActivity(Kind.CUDA_CALL, call.name(), null)));
            hostCosts.put(
                    IdleCause.OPENACC,
                    costs.indexByDescriptor(
                            directives,
                            site -> new PathActivity(
                                    Kind.DIRECTIVE,
                                    site.kind().getNvprofName(),
                                    site.findSourceLocation().orElse(null))));
            hostCosts.put(
                    IdleCause.HOST,
                    costs.indexByDescriptor(
                            events.getNvtxRanges(),
                            range -> new PathActivity(
                                    Kind.HOST_CODE,
                                    scoped.getScope().normalizeDescriptor(range).getShortName(),
                                    null)));
        }

        private void addSegment(Cost cost, long fromNs, long toNs, long durationNs) {
            if (durationNs > 0) {
                cost.totalNs += durationNs;
                cost.durations.addValue((double) durationNs);
                cost.longest.offerInterval(process, fromNs, toNs, durationNs);
            }
        }

        void addThreadTimes(TrackKey thread, IntervalSet times) {
            if (!times.isEmpty()) {
                ThreadActivity activity = new ThreadActivity(process.getEvents(), thread, times.getStartNs(0));
                ThreadActivity.Visitor visitor = (cause, row, fromNs, toNs) -> addSegment(
                        row == EventTable.NONE
                                ? unnamedHostCode
                                : Objects.requireNonNull(Objects.requireNonNull(hostCosts.get(cause))
                                        .apply(row)),
                        fromNs,
                        toNs,
                        toNs - fromNs);
                for (int index = 0; index < times.size(); index++) {
                    activity.splitInterval(times.getStartNs(index), times.getEndNs(index), visitor);
                }
            }
        }

        void addGpuSegments(ProcessPath.GpuSegments segments, IntervalCursor countedTimes) {
            for (int index = segments.rows().size() - 1; index >= 0; index--) {
                Cost[] runningAndQueued = getWorkCosts(segments.rows().getInt(index));
                long readyNs = segments.readyTimes().get(index);
                long startNs = segments.starts().get(index);
                long endNs = segments.ends().get(index);
                addSegment(runningAndQueued[1], readyNs, startNs, countedTimes.getOverlapNs(readyNs, startNs));
                addSegment(runningAndQueued[0], startNs, endNs, countedTimes.getOverlapNs(startNs, endNs));
            }
        }

        /** Returns the costs of the work while it runs and while it is queued. A transfer of an MPI call counts as that call. */
        Cost[] getWorkCosts(int row) {
            int mpiCall = transfers.findCall(row);
            if (mpiCall != EventTable.NONE) {
                Cost cost = Objects.requireNonNull(
                        Objects.requireNonNull(hostCosts.get(IdleCause.MPI)).apply(mpiCall));
                return new Cost[] {cost, cost};
            }
            int call = directiveRows.isEmpty()
                    ? EventTable.NONE
                    : process.getCorrelationIndex().getApiCallRow(row);
            int directive = call == EventTable.NONE ? EventTable.NONE : directiveRows.getInt(call);
            long key = (long) work.getDescriptorId(row) << Integer.SIZE
                    | (directive == EventTable.NONE ? 0 : directives.getDescriptorId(directive) + 1);
            Cost[] found = workCosts.get(key);
            if (found == null) {
                GpuOp op = work.getDescriptor(row);
                SourceLocation location = directive == EventTable.NONE
                        ? null
                        : directives
                                .getDescriptor(directive)
                                .findSourceLocation()
                                .orElse(null);
                found = Stream.of(op.isMemoryOp() ? Kind.COPY : op.isNccl() ? Kind.NCCL : Kind.KERNEL, Kind.QUEUED)
                        .map(kind -> costs.getOrCreate(new PathActivity(
                                kind, kind == Kind.QUEUED ? GpuIdleAttribution.SUBMITTED : op.name(), location)))
                        .toArray(Cost[]::new);
                workCosts.put(key, found);
            }
            return found;
        }
    }
}
