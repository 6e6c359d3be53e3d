package sightline.explain.facts;

import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.ToLongFunction;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.MpiWindow;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/** The useful time and the MPI time of each rank in the steady state. */
public final class RankTimes {
    private final MpiJob job;
    private final TimeRange steadyStateRange;
    private final boolean hasGpuWork;
    private final List<Rank> ranks = new ArrayList<>();
    private final GroupMap<Integer, Delay> byLateRank = new GroupMap<>(Delay::new);

    /**
     * The times of one rank, in scope and after startup.
     *
     * @param span the MPI window
     * @param usefulNs the part of {@code windowNs} outside MPI
     * @param waitTimeNs the part of the MPI time that is a known wait for another rank
     */
    public record Rank(
            String title,
            int number,
            TimeRange span,
            long windowNs,
            long usefulNs,
            long waitTimeNs,
            long longestWaitNs,
            Call longestCall) {
        public long getOtherMpiNs() {
            return windowNs - usefulNs - waitTimeNs;
        }
    }

    public record Call(String function, MaxIntervalTracker window) {}

    /** The wait time that one rank causes. */
    public static final class Delay {
        private final MaxIntervalTracker longest = new MaxIntervalTracker();
        private final Object2LongOpenHashMap<Site> bySite = new Object2LongOpenHashMap<>();
        private long totalNs;

        private void merge(Delay other) {
            longest.merge(other.longest);
            other.bySite.forEach(bySite::addTo);
            totalNs += other.totalNs;
        }

        public long getTotalNs() {
            return totalNs;
        }

        public MaxIntervalTracker getLongest() {
            return longest;
        }

        /** Returns the site with the most wait time. */
        public Site getTopSite() {
            return Collections.max(bySite.keySet(), Comparator.comparingLong(bySite::getLong));
        }
    }

    /** An MPI function, and the name of its enclosing NVTX range or the empty string. */
    public record Site(String function, String range) {
        public String formatText() {
            return range.isEmpty() ? function : function + " (NVTX range " + range + ")";
        }

        public String getLocation() {
            return range.isEmpty() ? function : range;
        }
    }

    /** If the run {@code hasGpuWork}, its server ranks are omitted. */
    RankTimes(MpiJob job, TimeRange steadyStateRange, boolean hasGpuWork) {
        this.hasGpuWork = hasGpuWork;
        this.job = job;
        this.steadyStateRange = steadyStateRange;
    }

    void addProcess(ScopedProcess unrestricted) {
        EventTable<MpiCall> calls = unrestricted.getEvents().getMpiCalls();
        if (calls.isEmpty()) {
            return;
        }
        TracedProcess process = unrestricted.getProcess();
        ScopedProcess scoped = unrestricted.restrictTo(steadyStateRange);
        MpiWindow window = MpiWindow.computeWindow(scoped);
        if (hasGpuWork && window.isServer(scoped)) {
            return;
        }
        NvtxRangeNames ranges = new NvtxRangeNames(scoped);

        LongSummaryStatistics waits = new LongSummaryStatistics();
        long waitNs = window.measureWaitNs(job, scoped, wait -> {
            Delay delay = byLateRank.getOrCreate(wait.awaitedRank());
            delay.totalNs += wait.durationNs();
            delay.longest.offerInterval(process, wait.getStartNs(), wait.endNs(), wait.durationNs());
            delay.bySite.addTo(
                    new Site(wait.getFunction(), ranges.findEnclosingName(wait.calls(), wait.call())),
                    wait.durationNs());

            waits.accept(wait.durationNs());
        });
        ranks.add(new Rank(
                process.getTitle(),
                process.getRank().orElse(-1),
                window.span(),
                window.inScope().getLengthNs(),
                window.inScope().getLengthNs() - window.inMpi().getLengthNs(),
                waitNs,
                Math.max(0, waits.getMax()),
                findLongestCall(scoped, window)));
    }

    void merge(RankTimes other) {
        ranks.addAll(other.ranks);
        byLateRank.merge(other.byLateRank, Delay::merge);
    }

    private static Call findLongestCall(ScopedProcess scoped, MpiWindow window) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        MaxIntervalTracker longest = new MaxIntervalTracker();
        int[] call = {0};
        scoped.forEachEvent(calls, (row, duration) -> {
            if (duration > longest.getCostNs()
                    && window.inScope().getOverlapNs(calls.getStartNs(row), calls.getEndNs(row)) > 0) {
                longest.offerInterval(scoped.getProcess(), calls.getStartNs(row), calls.getEndNs(row), duration);
                call[0] = row;
            }
        });
        return new Call(calls.getDescriptor(call[0]).name(), longest);
    }

    public List<Rank> getRanks() {
        return ranks;
    }

    public Map<Integer, Delay> getDelaysByRank() {
        return byLateRank.asMap();
    }

    /** Returns the longest MPI window of any rank. */
    public long getMaxWindowNs() {
        return ranks.stream().mapToLong(Rank::windowNs).max().orElse(0);
    }

    public long computeAverage(ToLongFunction<Rank> metric) {
        return Math.round(ranks.stream().mapToLong(metric).average().orElse(0));
    }

    public LongSummaryStatistics getUsefulTimeStats() {
        return ranks.stream().mapToLong(Rank::usefulNs).summaryStatistics();
    }

    /** Returns the maximum useful time minus the mean. */
    public long getImbalanceNs() {
        return ranks.isEmpty()
                ? 0
                : getUsefulTimeStats().getMax()
                        - Math.round(getUsefulTimeStats().getAverage());
    }
}
