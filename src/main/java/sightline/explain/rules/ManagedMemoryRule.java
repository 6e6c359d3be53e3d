package sightline.explain.rules;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import sightline.analysis.managed.ManagedTraffic;
import sightline.analysis.managed.ManagedTraffic.Metric;
import sightline.analysis.managed.Trigger;
import sightline.explain.facts.FindingFormatter;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.util.Units;

/** Detects managed memory that migrates on page faults: back and forth, on first touch, or because the GPU is full. */
final class ManagedMemoryRule implements ProcessRule {
    private static final String RULE_ID = "managed-memory";

    /** The share of the bytes that repeated migrations, or evictions, must have to be the cause. */
    private static final double MIN_CAUSE_SHARE = 0.2;

    private static final int MAX_NAMED_TRIGGERS = 2;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        ManagedTraffic traffic = context.getMigrations().getTraffic();
        FindingBuilder builder =
                new FindingBuilder(context, context.getScopedProcess().getTimesInScope());
        context.getMigrations().forEachTrigger((trigger, times) -> {
            FindingSite site = createSite(context, trigger);
            IntStream.range(0, times.size())
                    .forEach(index -> builder.addOccurrence(site, times.getStartNs(index), times.getEndNs(index)));
        });
        long bytes = sumBytes(traffic, MigrationBursts::isOnDemand);
        long downloadedBytes = traffic.sumMetric(Metric.DOWNLOADED_BYTES, _ -> true);
        long repeatedBytes = traffic.sumMetric(Metric.REPEATED_BYTES, MigrationBursts::isOnDemand);
        boolean thrashes = repeatedBytes >= MIN_CAUSE_SHARE * bytes;
        boolean isCausedByMpi = thrashes
                && 2 * traffic.sumMetric(Metric.DOWNLOADED_BYTES, trigger -> trigger.kind() == Trigger.Kind.MPI)
                        > downloadedBytes;
        if (bytes == 0 || isCausedByMpi || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        String evidence =
                "the page faults move " + describeDirection(context, Metric.UPLOADED_BYTES, "to the GPU") + ", and "
                        + describeDirection(context, Metric.DOWNLOADED_BYTES, "to the host") + ", at "
                        + FindingFormatter.formatRate(bytes, builder.getCostNs()) + ".";
        if (sumBytes(traffic, trigger -> trigger.kind() == Trigger.Kind.EVICTION) >= MIN_CAUSE_SHARE * bytes) {
            return Optional.of(
                    builder.buildFinding(
                            RULE_ID,
                            "Unified Memory oversubscription",
                            evidence,
                            "The data does not fit the GPU, so the driver evicts pages: use more GPUs, or work on one part of the data at a time."));
        }
        if (thrashes) {
            return Optional.of(builder.buildFinding(
                    RULE_ID,
                    "Unified Memory thrashing",
                    evidence + " Of that, " + Units.formatBytes(repeatedBytes)
                            + " are pages that had gone there and back before.",
                    formatThrashingAdvice(context)));
        }
        return Optional.of(createFirstTouchFinding(context, builder, evidence));
    }

    private static Finding createFirstTouchFinding(
            ProcessRuleContext context, FindingBuilder builder, String evidence) {
        ManagedTraffic traffic = context.getMigrations().getTraffic();
        boolean recurs = traffic.lacksAddresses()
                || builder.findWorstCase()
                        .filter(context.getRunFacts()::isInsideTimeLoop)
                        .isPresent();
        return builder.buildFinding(
                        RULE_ID,
                        traffic.lacksAddresses()
                                ? "Unified Memory migrates on page faults"
                                : "Unified Memory migrates on first touch",
                        evidence + (traffic.lacksAddresses() ? "" : " The pages do not go back and forth."),
                        context.getProgrammingModel()
                                .selectText(
                                        "Move the arrays in one piece before their first kernel: with a data region, built with -gpu=mem:separate, or with cudaMemPrefetchAsync.",
                                        "Move the arrays in one piece before their first kernel: with a target data region, built with -gpu=mem:separate, or with cudaMemPrefetchAsync.",
                                        "Move the arrays in one piece before the first do concurrent loop: prefetch them with cudaMemPrefetchAsync, or put an OpenACC data region around the loops and build with -gpu=mem:separate.",
                                        "Prefetch the arrays with cudaMemPrefetchAsync before their first kernel, and before the host reads them."))
                .withRecurrence(recurs ? Finding.Recurrence.RECURRING : Finding.Recurrence.ONE_TIME);
    }

    private static String formatThrashingAdvice(ProcessRuleContext context) {
        List<String> functions =
                findTopNames(context, Metric.REPEATED_BYTES, trigger -> trigger.kind() == Trigger.Kind.HOST);
        String code = functions.isEmpty()
                ? "the host code that touches those pages"
                : "the part of " + FindingFormatter.formatList(functions) + " that touches those pages";
        return context.getProgrammingModel()
                .selectText(
                        "Port " + code + " to the GPU, or build with -gpu=mem:separate and use a data region.",
                        "Port " + code + " to the GPU, or build with -gpu=mem:separate and use a target data region.",
                        "Write " + code + " as a do concurrent loop too, so that the data stays on the GPU.",
                        "Port " + code + " to the GPU, or move them in one piece with cudaMemPrefetchAsync.");
    }

    private static long sumBytes(ManagedTraffic traffic, Predicate<Trigger> filter) {
        return traffic.sumMetric(Metric.UPLOADED_BYTES, filter) + traffic.sumMetric(Metric.DOWNLOADED_BYTES, filter);
    }

    private static String describeDirection(ProcessRuleContext context, Metric metric, String direction) {
        List<String> names = findTopNames(context, metric, MigrationBursts::isOnDemand);
        return Units.formatBytes(context.getMigrations().getTraffic().sumMetric(metric, MigrationBursts::isOnDemand))
                + " " + direction + (names.isEmpty() ? "" : ", above all in " + FindingFormatter.formatList(names));
    }

    /** Returns the triggers that have at least a tenth of {@code metric}. */
    private static List<String> findTopNames(ProcessRuleContext context, Metric metric, Predicate<Trigger> filter) {
        ManagedTraffic traffic = context.getMigrations().getTraffic();
        long total = traffic.sumMetric(metric, filter);
        return traffic.getGroups().asMap().entrySet().stream()
                .filter(group -> filter.test(group.getKey())
                        && group.getKey().isIdentified()
                        && 10 * group.getValue().getValue(metric) > total)
                .sorted(Comparator.comparingLong(group -> -group.getValue().getValue(metric)))
                .map(group -> createSite(context, group.getKey()).name())
                .distinct()
                .limit(MAX_NAMED_TRIGGERS)
                .toList();
    }

    private static FindingSite createSite(ProcessRuleContext context, Trigger trigger) {
        return trigger.origin()
                .location()
                .map(line -> FindingSite.fromDirective(
                        new OpenAccSite(OpenAccKind.COMPUTE_CONSTRUCT, line.file(), line.line(), "", "")))
                .orElseGet(() -> trigger.kind() == Trigger.Kind.KERNEL && trigger.isIdentified()
                        ? FindingSite.fromKernel(
                                context.getScopedProcess().getProcess(), new GpuOp.Kernel(trigger.name(), null))
                        : FindingSite.fromName(
                                trigger.isIdentified() ? trigger.name() : "", context.getProgrammingModel()));
    }
}
