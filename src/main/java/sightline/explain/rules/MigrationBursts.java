package sightline.explain.rules;

import java.util.function.BiConsumer;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.managed.ManagedTraffic;
import sightline.analysis.managed.Trigger;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.util.TimeRange;

/** The times in which a process migrates managed memory on demand, with the page faults between the migrations. */
final class MigrationBursts {
    /** Page faults come in bursts. Between migrations this close, the next fault is being handled. */
    private static final long MAX_BURST_GAP_NS = 200_000;

    private final ManagedTraffic traffic = new ManagedTraffic();
    private final GroupMap<Trigger, IntervalSet.Builder> timesByTrigger = new GroupMap<>(IntervalSet.Builder::new);
    private final IntervalSet times;
    private long previousEndNs = -TimeRange.MAX_TIME_NS;

    MigrationBursts(ScopedProcess scoped) {

        IntervalSet.Builder allTimes = new IntervalSet.Builder();
        traffic.addProcess(scoped, (trigger, startNs, endNs) -> {
            if (isOnDemand(trigger)) {
                long fromNs = startNs > previousEndNs && startNs <= previousEndNs + MAX_BURST_GAP_NS
                        ? previousEndNs
                        : startNs;
                timesByTrigger.getOrCreate(trigger).addInterval(fromNs, endNs);
                allTimes.addInterval(fromNs, endNs);
                previousEndNs = endNs;
            }
        });
        times = allTimes.build();
    }

    /** A prefetch is no page fault, and the migrations of MPI calls have their own rule. */
    static boolean isOnDemand(Trigger trigger) {
        return trigger.kind() != Trigger.Kind.PREFETCH && trigger.kind() != Trigger.Kind.MPI;
    }

    ManagedTraffic getTraffic() {
        return traffic;
    }

    IntervalSet getTimes() {
        return times;
    }

    void forEachTrigger(BiConsumer<Trigger, IntervalSet> consumer) {
        timesByTrigger.asMap().forEach((trigger, builder) -> consumer.accept(trigger, builder.build()));
    }
}
