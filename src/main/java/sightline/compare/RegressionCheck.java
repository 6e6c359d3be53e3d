package sightline.compare;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sightline.compare.profile.CostKind;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.Metric;
import sightline.model.KernelNames;
import sightline.report.Report;
import sightline.report.nvtx.NvtxTimeReports;
import sightline.report.openacc.DirectiveReport;
import sightline.util.BadInputException;

/**
 * One limit of {@code --fail-above}.
 *
 * @param metric as the user wrote it, such as {@code kernel_time} or {@code nvtx:halo}
 * @param percent how much it may grow
 */
public record RegressionCheck(String metric, BigDecimal percent) {
    private static final String ELAPSED = "elapsed";
    private static final Map<String, Metric> TOTALS =
            Map.of("kernel_time", Metric.KERNEL_TIME, "copy_bytes", Metric.COPY_BYTES, "mpi_time", Metric.MPI_TIME);
    private static final Pattern FORMAT = Pattern.compile(
            "(?:(elapsed|kernel_time|copy_bytes|mpi_time|(?:nvtx|kernel):.+|directive:.+:\\d+)=)?\\s*([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,3})?)\\s*%?\\s*",
            Pattern.DOTALL);

    /** In ascending order of precedence. */
    public enum Outcome {
        PASSED,
        FAILED,
        /** A metric that is unknown never passes. */
        UNKNOWN
    }

    public record Result(Outcome outcome, String message) {}

    public static RegressionCheck parseCheck(String text) {
        Matcher match = FORMAT.matcher(text);
        if (!match.matches()) {
            throw new BadInputException("--fail-above " + text
                    + " is not [METRIC=]PERCENT. The metrics are elapsed, kernel_time, copy_bytes,"
                    + " mpi_time, nvtx:NAME, directive:FILE:LINE and kernel:NAME.");
        }
        BigDecimal percent = new BigDecimal(match.group(2));
        if (percent.signum() < 0) {
            throw new BadInputException("--fail-above must be 0 or more, not " + percent + ".");
        }
        return new RegressionCheck(Objects.requireNonNullElse(match.group(1), ELAPSED), percent);
    }

    /** Returns the report that the runs must be read for. */
    public Optional<Report> findRequiredReport() {
        return metric.startsWith("nvtx:")
                ? Optional.of(NvtxTimeReports.ALL)
                : Optional.of(DirectiveReport.BY_LINE).filter(_ -> metric.startsWith("directive:"));
    }

    public Result evaluateCheck(Comparison comparison) {
        if (comparison.getVerdict().status() == ChangeStatus.NOT_COMPARABLE) {
            return new Result(Outcome.UNKNOWN, "The check cannot be made: the runs are not comparable.");
        }
        if (metric.equals(ELAPSED)) {
            return comparison.getVerdict().thresholdMetrics().stream()
                    .map(change -> evaluateChange(change.name(), change))
                    .max(Comparator.comparing(Result::outcome))
                    .orElseThrow();
        }
        Metric total = TOTALS.get(metric);
        if (total != null) {
            return evaluateSums(
                    comparison.getBefore().findMetric(total).stream().toList(),
                    comparison.getAfter().findMetric(total).stream().toList());
        }
        List<Change> rows = selectRows(comparison);
        return evaluateSums(
                rows.stream().flatMap(row -> Stream.ofNullable(row.before())).toList(),
                rows.stream().flatMap(row -> Stream.ofNullable(row.after())).toList());
    }

    /** A name is that of the before run, which stays valid for a baseline while the source is edited; or else that of the after run. */
    private List<Change> selectRows(Comparison comparison) {
        String name = metric.substring(metric.indexOf(':') + 1);
        List<Change> changes;
        Predicate<String> matches;
        if (metric.startsWith("kernel:")) {
            changes = comparison.getRowMatcher().compareCosts(CostKind.KERNEL);
            matches = kernel ->
                    kernel.equals(name) || ("::" + KernelNames.getQualifiedName(kernel)).endsWith("::" + name);
        } else if (metric.startsWith("nvtx:")) {
            changes =
                    comparison.findDiff(NvtxTimeReports.ALL).map(Diff::changes).orElse(List.of());
            matches = range -> range.stripTrailing().equals(name)
                    || range.substring(range.indexOf(':') + 1).stripTrailing().equals(name);
        } else {
            changes = comparison.getRowMatcher().compareLineCosts();
            matches = name.replaceFirst(".*[/\\\\]", "")::equals;
        }
        List<Change> byBeforeName = changes.stream()
                .filter(change -> change.before() != null && matches.test(change.beforeName()))
                .toList();
        List<Change> byAfterName = changes.stream()
                .filter(change -> change.after() != null && matches.test(change.name()))
                .toList();
        // A new instance of a template counts toward its kernel, but another directive on the same line does not.
        return byBeforeName.isEmpty()
                ? byAfterName
                : Stream.concat(
                                byBeforeName.stream(),
                                byAfterName.stream()
                                        .filter(change -> change.before() == null && !metric.startsWith("directive:")))
                        .toList();
    }

    private Result evaluateSums(List<Measurement> before, List<Measurement> after) {
        if (before.isEmpty() || after.isEmpty()) {
            String side = before.isEmpty() && after.isEmpty()
                    ? "both runs"
                    : before.isEmpty() ? "the run before" : "the run after";
            return new Result(
                    Outcome.UNKNOWN, "The check cannot be made: " + metric + " is unknown or absent in " + side + ".");
        }
        return evaluateChange(metric, Change.compareMeasurements(metric, sumTotals(before), sumTotals(after)));
    }

    private static Measurement sumTotals(List<Measurement> measurements) {
        return Measurement.createMeasurement(
                measurements.stream().mapToDouble(Measurement::total).sum());
    }

    private Result evaluateChange(String name, Change change) {
        boolean fails = 100 * change.getDifference() > percent.doubleValue() * change.getBeforeTotal();
        String description = TOTALS.get(metric) == Metric.COPY_BYTES
                ? RemarkFormatter.formatSizeChange(change)
                : RemarkFormatter.formatChange(change);
        return new Result(
                fails ? Outcome.FAILED : Outcome.PASSED,
                "The check " + (fails ? "failed: " : "passed: ") + name + " " + description + ", and " + metric
                        + " may grow by " + percent.toPlainString() + "%.");
    }
}
