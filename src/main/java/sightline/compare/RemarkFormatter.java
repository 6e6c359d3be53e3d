package sightline.compare;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.Metric;
import sightline.compare.profile.RunProfile;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.KernelNameSet;
import sightline.util.Units;

/** Formats the remarks for cases in which the tables alone would mislead. */
final class RemarkFormatter {
    /** Host time has moved if some rows lost this fraction of the run, and others gained nearly as much. */
    private static final double MIN_MOVED_FRACTION = 0.2;

    private static final double MIN_BALANCE_RATIO = 0.8;
    private static final double MIN_REPORTED_RATIO = 1.25;
    private static final double MIN_LAUNCH_RATIO = 1.1;
    private static final double MIN_HIDDEN_FRACTION = 0.02;
    private static final double MIN_HIDDEN_PERCENT_CHANGE = 10;
    private static final int MAX_NAMES = 3;

    private RemarkFormatter() {}

    /** Returns text such as {@code went from 2 s to 1 s (-50.0%, 2.0× as fast)}. */
    static String formatChange(Change change) {
        double ratio = change.getBeforeTotal() / change.getAfterTotal();
        String factor =
                ratio >= MIN_REPORTED_RATIO && Double.isFinite(ratio) ? ", " + formatFactor(ratio) + " as fast" : "";
        return formatChange(change, Units::formatDuration, factor);
    }

    static String formatSizeChange(Change change) {
        return formatChange(change, Units::formatBytes, "");
    }

    private static String formatChange(Change change, DoubleFunction<String> formatter, String factor) {
        Double percent = change.getPercentChange();
        return "went from " + formatter.apply(change.getBeforeTotal()) + " to "
                + formatter.apply(change.getAfterTotal())
                + (percent == null
                        ? ""
                        : " (" + (percent > 0 ? "+" : "") + Units.formatFixed(percent, 1) + "%" + factor + ")");
    }

    /** Returns a message with a leading space, or the empty string without repeats. */
    static String formatInterval(Change change) {
        return change.findInterval()
                .map(interval -> " The " + ConfidenceInterval.LEVEL_PERCENT
                        + "% confidence interval of that change, from "
                        + Objects.requireNonNull(change.before()).runCount() + " and "
                        + Objects.requireNonNull(change.after()).runCount() + " runs, is "
                        + Units.formatDuration(interval.low()) + " to " + Units.formatDuration(interval.high()) + ".")
                .orElse("");
    }

    /** Describes an idle gap of the GPU that accounts for most of {@code elapsed}. {@code gaps} are sorted by their change. */
    static Optional<String> describeDominantGap(List<Change> gaps, Change elapsed, KernelNameSet kernels) {
        return gaps.stream()
                .filter(gap -> gap.getDifference() / elapsed.getDifference() > 0.5)
                .findFirst()
                .map(gap -> "One idle gap of the GPU"
                        + (gap.name().isEmpty()
                                ? ", after its last kernel,"
                                : ", before the kernel " + kernels.formatName(gap.name()) + ",")
                        + formatShare(gap.getDifference(), elapsed.getDifference()) + ": it "
                        + (gap.before() == null ? "is new" : gap.after() == null ? "is gone" : formatChange(gap))
                        + ".");
    }

    /** Describes a step that accounts for most of {@code changeNs}, which is that of all steps together. */
    static Optional<String> describeDominantStep(RunProfile before, RunProfile after, double changeNs) {
        RunProfile slower = changeNs > 0 ? after : before;
        return before.findMetric(Metric.SLOWEST_STEP_EXCESS)
                .flatMap(first ->
                        after.findMetric(Metric.SLOWEST_STEP_EXCESS).map(second -> second.total() - first.total()))
                .filter(excessChangeNs -> excessChangeNs / changeNs > 0.5 && slower.runCount() == 1)
                .map(excessChangeNs -> "One step, number " + slower.steps().slowestStep() + " of the run "
                        + (changeNs > 0 ? "after," : "before,") + formatShare(excessChangeNs, changeNs) + ".");
    }

    private static String formatShare(double partNs, double wholeNs) {
        return partNs / wholeNs > 1
                ? " changed by " + Units.formatDuration(Math.abs(partNs)) + ", which is more than the whole change"
                : " accounts for " + Units.formatDuration(Math.abs(partNs)) + " of the "
                        + Units.formatDuration(Math.abs(wholeNs));
    }

    /** {@code onHost} must be sorted by descending absolute change. */
    static Optional<String> describeMovedHostTime(List<Change> onHost, double workingTime) {
        List<Change> significant = onHost.stream()
                .filter(change -> change.status() != ChangeStatus.SAME)
                .toList();
        List<Change> decreased = significant.stream()
                .filter(change -> change.getDifference() < 0)
                .toList();
        List<Change> increased = significant.stream()
                .filter(change -> change.getDifference() > 0)
                .toList();
        double decreaseNs =
                -decreased.stream().mapToDouble(Change::getDifference).sum();
        double increaseNs =
                increased.stream().mapToDouble(Change::getDifference).sum();
        if (decreaseNs <= MIN_MOVED_FRACTION * workingTime
                || Math.min(decreaseNs, increaseNs) < MIN_BALANCE_RATIO * Math.max(decreaseNs, increaseNs)) {
            return Optional.empty();
        }
        return Optional.of("Host time moved and was not saved: " + Units.formatDuration(decreaseNs) + " less in "
                + formatNames(decreased) + ", and " + Units.formatDuration(increaseNs) + " more in "
                + formatNames(increased) + ".");
    }

    private static String formatNames(List<Change> changes) {
        List<Change> named = changes.stream()
                .filter(change -> change.getDifference() / changes.getFirst().getDifference() > MIN_MOVED_FRACTION)
                .toList();
        return named.stream().limit(MAX_NAMES).map(Change::formatDisplayName).collect(Collectors.joining(" and "))
                + (named.size() > MAX_NAMES ? " and others" : "");
    }

    /**
     * Returns a remark if the kernel time changed differently from the run. {@code share} is its fraction of the after
     * run.
     */
    static Optional<String> describeKernelChange(List<Change> kernels, ChangeStatus verdict, double share) {
        double before = kernels.stream().mapToDouble(Change::getBeforeTotal).sum();
        double after = kernels.stream().mapToDouble(Change::getAfterTotal).sum();
        Change all = Change.compareMeasurements(
                "", Measurement.createMeasurement(before), Measurement.createMeasurement(after));
        if (all.status() == verdict || Math.max(before, after) <= MIN_REPORTED_RATIO * Math.min(before, after)) {
            return Optional.empty();
        }
        return Optional.of("Kernel time " + formatChange(all)
                + (share < 0.5
                        ? ", but kernels fill only " + Units.formatFixed(100 * share, 0)
                                + "% of the time: they are not the bottleneck."
                        : ", but the elapsed time did not change with it."));
    }

    static Optional<Diagnostic> diagnoseLaunchRatio(OptionalDouble launchRatio) {
        double ratio = launchRatio.orElse(1);
        double factor = Math.max(ratio, 1 / ratio);
        return factor < MIN_LAUNCH_RATIO
                ? Optional.empty()
                : Optional.of(DiagnosticCode.LAUNCH_COUNTS_DIFFER.create(
                        ratio > 1 ? "after" : "before", Units.formatFixed(factor, 1)));
    }

    private static String formatFactor(double ratio) {
        return Units.formatFixed(ratio, 1) + "×";
    }

    /** Describes a notable change of the share of communication that runs behind kernels. */
    static Optional<String> describeOverlapChange(RunProfile before, RunProfile after, double workingTime) {
        double beforePercent = computeHiddenPercent(before);
        double afterPercent = computeHiddenPercent(after);
        if (Math.abs(after.getMetric(Metric.HIDDEN_COMMUNICATION).total()
                                - before.getMetric(Metric.HIDDEN_COMMUNICATION).total())
                        < MIN_HIDDEN_FRACTION * workingTime
                || !(Math.abs(afterPercent - beforePercent) >= MIN_HIDDEN_PERCENT_CHANGE)) {
            return Optional.empty();
        }
        return Optional.of("Kernels hide " + (afterPercent > beforePercent ? "more" : "less")
                + " of the time in MPI, NCCL and copies: " + Units.formatFixed(afterPercent, 0) + "% after, and "
                + Units.formatFixed(beforePercent, 0) + "% before. The report overlap_sum has the details.");
    }

    /** Returns NaN for a run without communication. */
    private static double computeHiddenPercent(RunProfile profile) {
        double exposedNs = profile.categories().entrySet().stream()
                .filter(category -> category.getKey().isCommunication())
                .mapToDouble(category -> category.getValue().total())
                .sum();
        double hiddenNs = profile.getMetric(Metric.HIDDEN_COMMUNICATION).total();
        return 100 * hiddenNs / (hiddenNs + exposedNs);
    }
}
