package sightline.explain.rules;

import java.util.Optional;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.util.Units;

/** Detects profiler overhead between the first and the last GPU work. */
final class ProfilerOverheadRule implements ProcessRule {
    static final String RULE_ID = "profiler-overhead";

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<?> overhead = context.getScopedProcess().getEvents().getTable(EventKind.OVERHEAD);
        FindingBuilder builder = new FindingBuilder(context, context.getKernelIdleTimes());
        context.getScopedProcess().forEachEvent(overhead, (row, _) -> {
            // Overhead on a thread without CUDA calls delays nothing.
            if (context.getCalls().findTrack(overhead.getTrack(row).key()) != null) {
                builder.addOccurrence(
                        FindingSite.fromName(overhead.getDescriptor(row).name(), context.getProgrammingModel()),
                        overhead.getStartNs(row),
                        overhead.getEndNs(row));
            }
        });
        if (!builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                        RULE_ID,
                        "High profiler overhead",
                        "the profiler stops a launching thread "
                                + Units.formatCount(builder.getOccurrenceCount(), "time") + " while no kernel runs"
                                + builder.formatSites() + ".",
                        "Do not tune this time away: it is not there without nsys. Trace fewer APIs (-t), or fewer steps.")
                .withRecurrence(
                        builder.getOccurrenceCount() < Thresholds.MIN_LOOP_ITERATIONS
                                ? Finding.Recurrence.ONE_TIME
                                : Finding.Recurrence.RECURRING));
    }
}
