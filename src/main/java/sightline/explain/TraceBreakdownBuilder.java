package sightline.explain;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sightline.analysis.gpu.GpuActivity.Device;
import sightline.analysis.gpu.GpuIdleAttribution;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.time.TimeBreakdown;
import sightline.explain.TraceBreakdown.Category;
import sightline.explain.TraceBreakdown.Slice;
import sightline.explain.facts.Phase;
import sightline.explain.facts.RankTimes;
import sightline.explain.facts.RunFacts;
import sightline.util.TimeRange;
import sightline.util.Units;

/** Computes the breakdown of the trace duration for the mean GPU or, without GPU work, for the mean rank. */
final class TraceBreakdownBuilder {
    private final Map<Category, Long> sums = new EnumMap<>(Category.class);

    private final RunFacts facts;

    private TraceBreakdownBuilder(RunFacts facts) {
        this.facts = facts;
    }

    static TraceBreakdown buildBreakdown(RunFacts facts) {
        TraceBreakdownBuilder builder = new TraceBreakdownBuilder(facts);
        Collection<Device> gpus = facts.getGpuActivity().getDevices();
        if (gpus.isEmpty()) {
            List<RankTimes.Rank> ranks = facts.getRankTimes().getRanks();
            ranks.forEach(rank -> builder.addRank(rank));
            return builder.computeAverage(
                    ranks.size(),
                    ranks.size() == 1 ? "the one rank" : "the average of " + Units.formatCount(ranks.size(), "rank"));
        }
        gpus.forEach(gpu -> builder.addGpu(gpu, facts.getTimesInScope(gpu)));
        for (GpuIdleAttribution idle : facts.getIdleAttributions()) {
            idle.getStatsByKey().asMap().forEach((key, idleStats) -> {
                builder.addDuration(Category.IDLE_OTHER, -idleStats.getTotalNs());
                builder.addDuration(getCategory(key.cause()), idleStats.getTotalNs());
            });
        }
        return builder.computeAverage(
                gpus.size(),
                gpus.size() == 1
                        ? gpus.iterator().next().title()
                        : "the average of " + Units.formatCount(gpus.size(), "GPU"));
    }

    private void addGpu(Device gpu, IntervalSet times) {
        TimeBreakdown.partitionTimes(
                        times,
                        List.of(
                                Map.entry(
                                        Category.STARTUP,
                                        IntervalSet.fromRange(
                                                -TimeRange.MAX_TIME_NS,
                                                gpu.getSpan().fromNs())),
                                Map.entry(
                                        Category.TEARDOWN,
                                        IntervalSet.fromRange(gpu.getSpan().toNs(), TimeRange.MAX_TIME_NS)),
                                Map.entry(Category.KERNELS, gpu.kernels()),
                                Map.entry(Category.NCCL, gpu.nccl()),
                                Map.entry(Category.COPIES, gpu.busy())),
                        Category.IDLE_OTHER)
                .forEach(this::addDuration);
    }

    private void addRank(RankTimes.Rank rank) {
        if (!facts.getScope().selectsRanges()) {
            TimeRange elapsed = facts.getTraceSpan();
            addDuration(
                    Category.STARTUP,
                    elapsed.intersect(
                                    new TimeRange(elapsed.fromNs(), rank.span().fromNs()))
                            .getLengthNs());
            addDuration(
                    Category.TEARDOWN,
                    elapsed.intersect(new TimeRange(rank.span().toNs(), elapsed.toNs()))
                            .getLengthNs());
        }
        addDuration(Category.OUTSIDE_MPI, rank.usefulNs());
        addDuration(Category.MPI_WAITING, rank.waitTimeNs());
        addDuration(Category.MPI_OTHER, rank.getOtherMpiNs());
    }

    private static Category getCategory(IdleCause cause) {
        return switch (cause) {
            case MPI -> Category.IDLE_IN_MPI;
            case OPENACC -> Category.IDLE_IN_OPENACC;
            case CUDA -> Category.IDLE_IN_CUDA;
            case HOST -> Category.IDLE_IN_HOST_CODE;
            case QUEUED -> Category.IDLE_QUEUED;
            case NO_CALL -> Category.IDLE_NO_CALL;
        };
    }

    private void addDuration(Category category, long durationNs) {
        sums.merge(category, durationNs, Long::sum);
    }

    private TraceBreakdown computeAverage(int count, String subject) {
        Map<Category, Optional<Phase>> phases = Map.of(
                Category.STARTUP,
                facts.getPhases().getStartup(),
                Category.TEARDOWN,
                facts.getPhases().getTeardown());
        List<Slice> slices = sums.entrySet().stream()
                .map(sum -> new Slice(sum.getKey(), sum.getValue() / count))
                .filter(slice -> slice.durationNs() > 0)
                .toList();
        return new TraceBreakdown(
                facts.getScope().limitsTime() ? "Working time in scope" : "Working time",
                subject,
                slices.stream()
                        .filter(slice -> !phases.containsKey(slice.category()))
                        .toList(),
                slices.stream()
                        .flatMap(slice -> Stream.ofNullable(phases.get(slice.category()))
                                .map(phase -> new TraceBreakdown.PhaseLine(
                                        slice, phase.map(Phase::formatParts).orElse(""))))
                        .toList());
    }
}
