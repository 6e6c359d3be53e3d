package sightline.explain.rules;

import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.time.TimeBreakdown;
import sightline.explain.facts.FindingFormatter;
import sightline.model.ProcessTimeRange;
import sightline.model.ProgrammingModel;
import sightline.util.Lazy;

/** Collects the occurrences that a rule finds in one process, with their cost by site, and builds the finding. */
final class FindingBuilder {
    private static final int MAX_ONE_TIME_COUNT = 20;

    private final ProcessRuleContext context;

    // The host and the GPU have their own, so that the times of each ascend.
    private final IntervalCursor hostCursor;
    private final IntervalCursor gpuCursor;
    private final IntervalSet.Builder times = new IntervalSet.Builder();
    private final IntervalSet.Builder copyTimes = new IntervalSet.Builder();
    private final Map<String, SiteCost> bySite = new LinkedHashMap<>();
    private final BitSet calls = new BitSet();
    private final IntervalSet countedTimes;
    private final Lazy<Long> cost;
    private long count;

    static final class SiteCost {
        private final FindingSite site;
        private final MaxIntervalTracker longest = new MaxIntervalTracker();
        private long durationNs;

        private SiteCost(FindingSite site) {
            this.site = site;
        }

        FindingSite getSite() {
            return site;
        }

        long getDurationNs() {
            return durationNs;
        }
    }

    /** An occurrence costs the time during which no kernel runs, outside one-time gaps. */
    FindingBuilder(ProcessRuleContext context) {
        this(context, context.getRecurringIdleTimes());
    }

    /** An occurrence costs its overlap with {@code countedTimes}. */
    FindingBuilder(ProcessRuleContext context, IntervalSet countedTimes) {
        this.context = context;
        this.countedTimes = countedTimes;
        hostCursor = new IntervalCursor(countedTimes);
        gpuCursor = new IntervalCursor(countedTimes);
        cost = new Lazy<>(() -> countedTimes.getLengthNs()
                - new TimeBreakdown(countedTimes, times.build(), copyTimes.build()).getRemainingNs());
    }

    void addOccurrence(FindingSite site, long fromNs, long toNs) {
        addOccurrence(site, fromNs, toNs, hostCursor.getOverlapNs(fromNs, toNs));
        times.addInterval(fromNs, toNs);
    }

    private void addOccurrence(FindingSite site, long fromNs, long toNs, long durationNs) {
        SiteCost siteCost = bySite.computeIfAbsent(site.name(), _ -> new SiteCost(site));
        siteCost.durationNs += durationNs;
        siteCost.longest.offerInterval(context.getScopedProcess().getProcess(), fromNs, toNs, durationNs);
        count++;
    }

    /** A copy costs its own duration and that of its call, but not the time between them. */
    void addCopy(FindingSite site, int work, int call) {
        long callStartNs = context.getCalls().getStartNs(call);
        long callEndNs = context.getCalls().getEndNs(call);
        long copyStartNs = context.getGpuWork().getStartNs(work);
        long copyEndNs = context.getGpuWork().getEndNs(work);
        long inCallNs = hostCursor.getOverlapNs(callStartNs, callEndNs);
        if (inCallNs > copyEndNs - copyStartNs) {
            addOccurrence(site, callStartNs, callEndNs, inCallNs);
        } else {
            addOccurrence(site, copyStartNs, copyEndNs, gpuCursor.getOverlapNs(copyStartNs, copyEndNs));
        }
        times.addInterval(callStartNs, callEndNs);
        copyTimes.addInterval(copyStartNs, copyEndNs);
        markAttributed(call);
    }

    /** If a finding is built, later rules skip {@code call}. */
    void markAttributed(int call) {
        calls.set(call);
    }

    long getOccurrenceCount() {
        return count;
    }

    /** Returns the length of the union of the occurrences. No occurrence may be added afterward. */
    long getCostNs() {
        return cost.get();
    }

    /** Returns the occurrence with the highest cost at the top site. */
    Optional<ProcessTimeRange> findWorstCase() {
        return getTopSites().getFirst().longest.getTimeRange();
    }

    boolean exceedsThreshold() {
        return count > 0 && context.exceedsThreshold(getCostNs());
    }

    /** Returns up to three sites with the highest cost, in descending order. Not empty if there is an occurrence. */
    List<SiteCost> getTopSites() {
        List<SiteCost> sorted = bySite.values().stream()
                .sorted(Comparator.comparingLong(SiteCost::getDurationNs).reversed())
                .toList();
        return sorted.stream()
                .filter(siteCost -> siteCost.durationNs * 10 >= sorted.getFirst().durationNs)
                .limit(3)
                .toList();
    }

    ProgrammingModel getProgrammingModel() {
        return getTopSites().getFirst().site.model();
    }

    /** Returns text such as {@code , mostly at a.c:3 and a.c:9}, or the empty string if the top site has no name. */
    String formatSites() {
        List<SiteCost> topSites = getTopSites();
        List<SiteCost> named = topSites.stream()
                .filter(siteCost -> !siteCost.site.name().isEmpty())
                .toList();
        if (topSites.getFirst().site.name().isEmpty()) {
            return "";
        }
        return (named.size() < bySite.size() ? ", above all" : ",")
                + (topSites.getFirst().site.directive().isPresent() ? " at " : " in ")
                + FindingFormatter.formatList(
                        named.stream().map(siteCost -> siteCost.site.name()).toList());
    }

    /** A few occurrences before and after the time loop, such as the first uploads and the last downloads, do not recur. */
    private boolean isRecurring() {
        return count > MAX_ONE_TIME_COUNT
                || context.getRunFacts()
                        .getTimeLoop()
                        .map(loop -> 4 * times.build().getOverlapNs(loop)
                                >= times.build().getLengthNs())
                        .orElse(true);
    }

    Finding buildFinding(String rule, String title, String evidence, String advice) {
        SiteCost worst = getTopSites().getFirst();
        context.markAttributed(calls);
        return new Finding(
                rule,
                title,
                getCostNs(),
                context.findPathTimes()
                        .intersect(countedTimes)
                        .intersect(times.build().union(copyTimes.build()))
                        .getLengthNs(),
                isRecurring() ? Finding.Recurrence.RECURRING : Finding.Recurrence.ONE_TIME,
                worst.site.name(),
                worst.site.directive().filter(directive -> directive.line() > 0),
                context.prefixWithRank(evidence),
                advice,
                findWorstCase());
    }
}
