package sightline.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.kernel.KernelLaunch;
import sightline.analysis.time.TimeCategory;
import sightline.compare.profile.CostKind;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.Metric;
import sightline.compare.profile.RunProfile;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.KernelNameSet;
import sightline.util.Units;

/** Computes the verdict from the {@code before} and {@code after} run profiles. */
final class VerdictBuilder {
    private static final int MAX_LARGEST_CHANGES = 3;

    /** A change below this fraction of the elapsed time is not listed. */
    private static final double MIN_LISTED_FRACTION = 0.005;

    /** A category that changes by less than this fraction of the elapsed time is unchanged. */
    private static final double MIN_CATEGORY_CHANGE_FRACTION = 0.001;

    private final RunProfile before;
    private final RunProfile after;
    private final RowMatcher matcher;
    private final boolean isPerStep;
    private final double workingTimeNs;
    private final List<Change> times = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private final List<Diagnostic> warnings;

    /**
     * The result before the comparability check.
     *
     * @param subject the change that the headline is about
     * @param checked the metrics that {@code --fail-above} limits
     */
    private record Evaluation(Change subject, String qualifier, String message, List<Change> checked) {
        String formatHeadline() {
            String summary = switch (subject.status()) {
                case FASTER -> "Faster";
                case SLOWER -> "Slower";
                default -> "No clear change";
            };
            return summary + qualifier + ": " + message + "." + RemarkFormatter.formatInterval(subject);
        }
    }

    VerdictBuilder(RunProfile before, RunProfile after, RowMatcher matcher) {
        this.before = before;
        this.after = after;
        this.matcher = matcher;
        isPerStep = after.basis().isPerStep();
        workingTimeNs = Math.max(
                before.getMetric(Metric.STEADY_STATE).total(),
                after.getMetric(Metric.STEADY_STATE).total());
        warnings = SetupComparator.findDifferences(before.setup(), after.setup());
        if (before.processCount() != after.processCount()
                && before.setup().ranks().equals(after.setup().ranks())) {
            warnings.add(DiagnosticCode.PROCESS_COUNTS_DIFFER.create(before.processCount(), after.processCount()));
        }
    }

    Verdict buildVerdict(String title, ComparabilityCheck check) {
        Evaluation evaluation = isPerStep ? evaluateSteps() : evaluateElapsedTime();
        Optional<String> incomparability = check.findCause(times.getFirst(), isPerStep || haveSameStepRanges());
        addRemarks(evaluation.subject().status());
        List<Change> largest = matcher.compareCosts(CostKind.CRITICAL_PATH).stream()
                .filter(change -> haveSameApis()
                        && change.status() != ChangeStatus.SAME
                        && Math.abs(change.getDifference()) > MIN_LISTED_FRACTION * workingTimeNs)
                .limit(MAX_LARGEST_CHANGES)
                .toList();
        if (!haveSameApis()) {
            warnings.add(DiagnosticCode.BASELINE_HAS_MORE_APIS.create());
        }
        return new Verdict(
                title,
                incomparability.isPresent()
                        ? ChangeStatus.NOT_COMPARABLE
                        : evaluation.subject().status(),
                incomparability.map(cause -> "Not comparable: " + cause + ".").orElse(evaluation.formatHeadline()),
                incomparability.isPresent() ? List.of() : remarks,
                warnings,
                ReportDiffer.mergeDiagnostics(before.coverage(), after.coverage()),
                evaluation.checked(),
                times,
                largest,
                isPerStep ? " in each " + after.steps().getTitle() : "");
    }

    /** Returns false if a baseline has attributed host time to an API that the other run lacks. */
    private boolean haveSameApis() {
        return before.basis().apis().equals(after.basis().apis());
    }

    private void addRemarks(ChangeStatus status) {
        Change headline = times.getFirst();
        if (headline.status() != ChangeStatus.SAME
                && before.steps().count() == after.steps().count()) {
            KernelNameSet kernelNames = new KernelNameSet(
                    after.launches().stream().map(KernelLaunch::name).collect(Collectors.toSet()));
            RemarkFormatter.describeDominantGap(matcher.compareCosts(CostKind.IDLE_GAP), headline, kernelNames)
                    .or(() -> RemarkFormatter.describeDominantStep(
                            before, after, headline.getDifference() * after.stepDivisor()))
                    .ifPresent(remarks::add);
        }
        List<Change> onHost = CostKind.ON_HOST.stream()
                .flatMap(kind -> matcher.compareCosts(kind).stream())
                .sorted(Change.LARGEST_FIRST)
                .toList();
        RemarkFormatter.describeMovedHostTime(onHost, workingTimeNs)
                .filter(_ -> haveSameApis())
                .ifPresent(remarks::add);
        List<Change> onGpu = matcher.compareCosts(CostKind.KERNEL);
        double steadyStateNs = after.getMetric(Metric.STEADY_STATE).total();
        RemarkFormatter.describeKernelChange(
                        onGpu,
                        status,
                        steadyStateNs == 0
                                ? 0
                                : after.getCategory(TimeCategory.KERNELS).total() / steadyStateNs)
                .ifPresent(remarks::add);
        new LaunchChanges(before, after)
                .describeLargestChange(onGpu, workingTimeNs)
                .ifPresent(remarks::add);
        RemarkFormatter.describeOverlapChange(before, after, workingTimeNs)
                .filter(_ -> haveSameApis())
                .ifPresent(remarks::add);
    }

    private Evaluation evaluateSteps() {
        Change mean = compareMeanSteps();
        times.add(mean);
        addCategoryRows();
        times.add(compareMedianSteps());
        times.add(compareMetric("Warm-up steps", Metric.WARM_UP_STEPS));
        if (!before.steps().name().equals(after.steps().name())) {
            warnings.add(DiagnosticCode.SETUP_DIFFERS.create(
                    "steps", before.steps().getTitle(), after.steps().getTitle()));
        }
        if (Stream.of(before, after)
                .anyMatch(
                        profile -> profile.getMetric(Metric.GPU_TIME_AFTER_STEP).total()
                                > profile.getMetric(Metric.STEADY_STATE).total() / 2)) {
            warnings.add(DiagnosticCode.GPU_WORK_AFTER_RANGE.create(
                    after.steps().name().isEmpty() ? "step" : after.steps().name()));
        }
        return new Evaluation(mean, "", formatStepChange(mean), List.of(mean));
    }

    private Evaluation evaluateElapsedTime() {
        Change elapsed = compareMetric("Elapsed", Metric.ELAPSED);
        Change steadyState = compareMetric("Elapsed without warm-up", Metric.STEADY_STATE);
        Change warmUp = compareCategory(TimeCategory.WARM_UP);
        times.add(elapsed);
        addCategoryRows();
        if (warmUp.getBeforeTotal() + warmUp.getAfterTotal() > 0) {
            times.add(warmUp);
            times.add(steadyState);
        }
        if (after.basis().hasTimeRange() != before.basis().hasTimeRange()) {
            warnings.addFirst(DiagnosticCode.TIME_RANGE_IN_ONE_RUN.create());
        } else if (!after.basis().hasTimeRange()) {
            times.add(compareMetric("Startup (not counted)", Metric.STARTUP));
        }

        String elapsedMessage =
                "elapsed time (" + after.basis().span().getDescription() + ") " + RemarkFormatter.formatChange(elapsed);
        Change steadyChange = steadyState;
        String steadyStateMessage = "elapsed time without warm-up " + RemarkFormatter.formatChange(steadyState);
        Optional<Change> meanStep = addStepRows();
        if (haveSameStepRanges()) {
            steadyChange = meanStep.orElseThrow();
            steadyStateMessage = formatStepChange(steadyChange);
            boolean countsDiffer = before.steps().count() != after.steps().count();
            if (countsDiffer) {
                warnings.add(DiagnosticCode.STEP_COUNTS_DIFFER.create(
                        before.steps().count(),
                        after.steps().count(),
                        after.steps().name()));
            }
            // The elapsed time of a truncated recording is only the length of the recording.
            boolean bothTruncated =
                    before.completeness().isTruncated() && after.completeness().isTruncated();
            if (bothTruncated || countsDiffer) {
                remarks.add("The " + elapsedMessage + ".");
                return new Evaluation(
                        steadyChange,
                        " for each step",
                        steadyStateMessage,
                        bothTruncated ? List.of(steadyChange) : List.of(elapsed, steadyChange));
            }
        } else {
            RemarkFormatter.diagnoseLaunchRatio(matcher.getMatching().computeLaunchRatio())
                    .ifPresent(warnings::add);
        }

        boolean isMostlyWarmUp = elapsed.status() != ChangeStatus.SAME
                && Math.abs(warmUp.getDifference()) > Math.abs(steadyState.getDifference());
        if (isMostlyWarmUp || steadyState.status() != elapsed.status()) {
            remarks.add("The " + elapsedMessage + ", but that includes a warm-up of "
                    + Units.formatDuration(warmUp.getBeforeTotal()) + " before and "
                    + Units.formatDuration(warmUp.getAfterTotal()) + " after, in which the GPU was idle.");
            return new Evaluation(
                    steadyChange,
                    " once warmed up",
                    steadyStateMessage,
                    steadyChange.status() == ChangeStatus.SLOWER ? List.of(elapsed, steadyChange) : List.of(elapsed));
        }
        meanStep.filter(mean -> mean.status() != ChangeStatus.SAME || elapsed.status() != ChangeStatus.SAME)
                .ifPresent(mean -> remarks.add("Meanwhile, " + formatStepChange(mean) + "."));
        return new Evaluation(elapsed, "", elapsedMessage, List.of(elapsed));
    }

    /** Returns true if the steps of both runs are NVTX ranges of one name. Only those can replace the elapsed time. */
    private boolean haveSameStepRanges() {
        return before.steps().hasSameRanges(after.steps());
    }

    /** Returns the change of the mean step, if both runs have steps that correspond. */
    private Optional<Change> addStepRows() {
        if (!haveSameStepRanges()
                && (before.steps().isEmpty()
                        || before.steps().count() != after.steps().count())) {
            return Optional.empty();
        }
        Change mean = compareMeanSteps();
        times.add(mean);
        times.add(compareMedianSteps());
        return Optional.of(mean);
    }

    private void addCategoryRows() {
        boolean splitsMpiAlike =
                before.basis().apis().contains(Api.MPI) == after.basis().apis().contains(Api.MPI);
        Stream.of(TimeCategory.values())
                .filter(category -> category != TimeCategory.WARM_UP
                        && (splitsMpiAlike || category.compareTo(TimeCategory.MPI) < 0))
                .map(this::compareCategory)
                .filter(change -> change.getBeforeTotal() + change.getAfterTotal() > 0)
                .forEach(times::add);
    }

    private Change compareCategory(TimeCategory category) {
        return Change.compareMeasurements(
                category.getTitle(),
                before.getCategory(category),
                after.getCategory(category),
                new SignificanceThreshold(MIN_CATEGORY_CHANGE_FRACTION * workingTimeNs, 1, false));
    }

    private Change compareMetric(String name, Metric metric) {
        return Change.compareMeasurements(name, before.getMetric(metric), after.getMetric(metric));
    }

    /** For two single runs, the error is that of the differences between steps of equal index, where that is smaller. */
    private Change compareMeanSteps() {
        String name = "Mean step after warm-up";
        Measurement first = before.getMetric(Metric.MEAN_STEP);
        Measurement second = after.getMetric(Metric.MEAN_STEP);
        double pairedVariance =
                before.steps().computePairedVariance(after.steps()).orElse(Double.POSITIVE_INFINITY);
        return pairedVariance < first.variance() + second.variance()
                ? Change.compareMeasurements(
                        name,
                        Measurement.createMeasurement(first.total()),
                        Measurement.createMeasurement(second.total(), 0, pairedVariance))
                : Change.compareMeasurements(name, first, second);
    }

    private Change compareMedianSteps() {
        return compareMetric("Median " + after.steps().getTitle(), Metric.MEDIAN_STEP);
    }

    private String formatStepChange(Change mean) {
        boolean scattered = mean.status() == ChangeStatus.SAME
                && SignificanceThreshold.TIME.classifyChange(
                                Measurement.createMeasurement(mean.getBeforeTotal()),
                                Measurement.createMeasurement(mean.getAfterTotal()))
                        != ChangeStatus.SAME;
        return "the mean " + after.steps().getTitle() + " after warm-up " + RemarkFormatter.formatChange(mean)
                + (scattered
                        ? ", within the variation between "
                                + (mean.findInterval().isPresent() ? "runs" : "steps")
                        : "");
    }
}
