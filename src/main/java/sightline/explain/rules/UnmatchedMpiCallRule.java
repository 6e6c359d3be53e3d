package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.RunFacts;
import sightline.model.EventTable;
import sightline.model.MpiCall;
import sightline.util.Lazy;
import sightline.util.Units;

/** A long MPI call that has no matching call on a recorded rank, or that never returns: the sign of a deadlock. */
final class UnmatchedMpiCallRule implements RunRule {
    static final String RULE_ID = "unanswered-call";

    /** A recording can stop in any call. The rank is stuck only if the call is this many times its longest finished one. */
    private static final int MIN_UNFINISHED_RATIO = 5;

    private final RunFacts facts;
    private final MaxIntervalTracker longest = new MaxIntervalTracker();
    private String function = "";
    private boolean unfinished;

    UnmatchedMpiCallRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        facts.getMpiJob().forEachUnmatchedCall(scoped.getProcess(), call -> considerCall(scoped, call));
        Lazy<Long> maxFinishedNs = new Lazy<>(() -> calls.findRows(call -> !call.isInit())
                .filter(call -> !calls.isUnfinished(call))
                .mapToLong(calls::getDurationNs)
                .max()
                .orElse(0));
        scoped.forEachEvent(calls, (call, _) -> {
            if (calls.isUnfinished(call) && calls.getDurationNs(call) > MIN_UNFINISHED_RATIO * maxFinishedNs.get()) {
                considerCall(scoped, call);
            }
        });
    }

    private void considerCall(ScopedProcess scoped, int call) {
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        long durationNs = scoped.getScopedDurationNs(calls, call);
        if (durationNs > longest.getCostNs()) {
            function = calls.getDescriptor(call).name();
            unfinished = calls.isUnfinished(call);
            longest.offerInterval(scoped.getProcess(), calls.getStartNs(call), calls.getEndNs(call), durationNs);
        }
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        long elapsedNs = facts.getTraceSpan().getLengthNs();
        return longest.getTimeRange()
                .filter(_ -> unfinished
                        ? CostThreshold.MAJOR.isExceededBy(longest.getCostNs(), elapsedNs)
                        : CostThreshold.DOMINANT.isExceededBy(longest.getCostNs(), elapsedNs))
                .map(timeRange -> new Finding(
                        RULE_ID,
                        "Unmatched MPI call, possible deadlock",
                        longest.getCostNs(),
                        function,
                        timeRange.processName() + " stays in " + function + " for "
                                + Units.formatDuration(longest.getCostNs())
                                + (unfinished
                                        ? ", and the call is unfinished when the recording stops."
                                        : ", and no other rank makes the matching call."),
                        "The job most likely hung there: check that the other rank makes that call, with the same communicator and tag, before it waits for anything else.",
                        Optional.of(timeRange)));
    }
}
