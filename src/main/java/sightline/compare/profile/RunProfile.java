package sightline.compare.profile;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import sightline.analysis.kernel.KernelLaunch;
import sightline.analysis.time.TimeCategory;
import sightline.compare.match.SiteSnapshot;
import sightline.diagnostic.Diagnostic;
import sightline.model.EventDescriptor;
import sightline.model.OpenAccSite;
import sightline.report.Report;
import sightline.table.Unit;

/**
 * All that a comparison needs of one run, or of the mean of its repeats. It has no events. A baseline file stores it
 * under the names of its components and those of the records inside it, so renaming one needs a new format version.
 *
 * @param processCount the number of processes that have work. If it is 0, there are no metrics
 * @param metrics without those that are unknown
 * @param categories the means per process, which add up to the elapsed time or to the mean step
 * @param lineCosts the {@link DirectiveCost#getCostNs} of each line, if {@code openacc_line_sum} is among the reports
 * @param launches the configuration with the most time of each kernel
 * @param reports by name
 * @param stepDivisor the steps per process after the warm-up if steps are compared, and otherwise 1
 * @param coverage the limits of the input
 */
public record RunProfile(
        int runCount,
        RunSetup setup,
        Basis basis,
        Completeness completeness,
        int processCount,
        Map<Metric, Measurement> metrics,
        Map<TimeCategory, Measurement> categories,
        StepProfile steps,
        Map<CostKind, MeasuredRows> costs,
        MeasuredRows lineCosts,
        List<KernelLaunch> launches,
        SiteSnapshot sites,
        Map<String, ReportProfile> reports,
        double stepDivisor,
        List<Diagnostic> coverage) {
    /** Returns the name of a descriptor's events among the costs. */
    public static String getCostName(EventDescriptor descriptor) {
        return descriptor instanceof OpenAccSite site && !site.formatLocation().isEmpty()
                ? site.formatLocation()
                : descriptor.getShortName();
    }

    public Optional<Measurement> findMetric(Metric metric) {
        return Optional.ofNullable(metrics.get(metric));
    }

    /** Requires that the metric is known. */
    public Measurement getMetric(Metric metric) {
        return findMetric(metric).orElseThrow();
    }

    public Measurement getCategory(TimeCategory category) {
        return Objects.requireNonNull(categories.get(category));
    }

    public MeasuredRows getCosts(CostKind kind) {
        return costs.getOrDefault(kind, MeasuredRows.EMPTY);
    }

    public boolean hasKernels() {
        return !getCosts(CostKind.KERNEL).rows().isEmpty();
    }

    /** Returns the mean step if steps are compared, and otherwise the elapsed time. */
    public Optional<Measurement> findHeadlineMetric() {
        return findMetric(basis.isPerStep() ? Metric.MEAN_STEP : Metric.ELAPSED);
    }

    /** Returns true if the totals of both runs are sums over the same step range. */
    public boolean sumsSameSteps(RunProfile other) {
        return !basis.isPerStep() && steps.hasSameRanges(other.steps);
    }

    public boolean hasOtherStepCount(RunProfile other) {
        return sumsSameSteps(other) && steps.count() != other.steps.count();
    }

    /** Returns true if the work mostly waited for a GPU that another program used. */
    public boolean isMostlyQueued() {
        return findHeadlineMetric()
                .filter(time -> getMetric(Metric.FOREIGN_QUEUE_TIME).total() > time.total() / 2)
                .isPresent();
    }

    /** Returns the title of a table that compares {@code summary}. */
    public String formatTitle(Report report, ReportProfile summary) {
        return report.title()
                + (summary.comparesEachMetric() || summary.metric().unit() == Unit.RATIO
                        ? ""
                        : ", by " + summary.metric().getHeading())
                + (basis.isPerStep() ? ", for each " + steps.getTitle() + " after warm-up" : "");
    }

    /** Returns the mean over the runs of both. What is no metric comes from this one. */
    public RunProfile poolRuns(RunProfile other) {
        boolean hasSameSteps = steps.name().equals(other.steps.name()) && !other.steps.isEmpty();
        return new RunProfile(
                runCount + other.runCount,
                setup,
                basis,
                completeness,
                Math.min(processCount, other.processCount),
                poolCommonValues(metrics, other.metrics, Measurement::poolRuns),
                poolCommonValues(categories, other.categories, Measurement::poolRuns),
                new StepProfile(
                        steps.name(),
                        hasSameSteps ? steps.count() : 0,
                        steps.hasUnclosedSteps() || other.steps.hasUnclosedSteps(),
                        0,
                        1,
                        new long[0],
                        new int[0]),
                poolCommonValues(costs, other.costs, (own, others) -> own.poolRuns(runCount, others, other.runCount)),
                lineCosts.poolRuns(runCount, other.lineCosts, other.runCount),
                launches,
                sites,
                poolCommonValues(
                        reports, other.reports, (own, others) -> own.poolRuns(runCount, others, other.runCount)),
                stepDivisor,
                Stream.concat(coverage.stream(), other.coverage.stream())
                        .distinct()
                        .toList());
    }

    private static <K, V> Map<K, V> poolCommonValues(Map<K, V> first, Map<K, V> second, BinaryOperator<V> pool) {
        Map<K, V> pooled = new TreeMap<>(first);
        pooled.keySet().retainAll(second.keySet());
        pooled.replaceAll((key, value) -> pool.apply(value, Objects.requireNonNull(second.get(key))));
        return pooled;
    }

    /** Returns the profile with at most {@code maxRowCount} sorted rows in each list, and with nothing private. */
    public RunProfile reduceForStorage(int maxRowCount, Anonymizer anonymizer) {
        Map<CostKind, MeasuredRows> largestCosts = new TreeMap<>(costs);
        largestCosts.replaceAll((_, rows) -> rows.selectLargest(maxRowCount));
        Map<String, ReportProfile> largestReports = new TreeMap<>(reports);
        largestReports.replaceAll(
                (_, report) -> report.reduceForStorage(maxRowCount, anonymizer::anonymizeDiagnostics));
        return new RunProfile(
                runCount,
                setup,
                basis,
                completeness,
                processCount,
                metrics,
                categories,
                steps,
                largestCosts,
                lineCosts.selectLargest(maxRowCount),
                launches,
                sites,
                largestReports,
                stepDivisor,
                anonymizer.anonymizeDiagnostics(coverage));
    }
}
