package sightline.compare.trend;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.compare.ChangeStatus;
import sightline.compare.ComparableReports;
import sightline.compare.Comparison;
import sightline.compare.NamedProfile;
import sightline.compare.NotComparableException;
import sightline.compare.Verdict;
import sightline.compare.profile.Metric;
import sightline.compare.profile.ProfilePlan;
import sightline.compare.profile.RunProfile;
import sightline.compare.profile.RunSetup;
import sightline.compare.profile.RunSource;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.report.Report;
import sightline.report.mpi.EfficiencyReport;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;
import sightline.util.Units;

/** A series of runs, each compared with a reference: the first that has work, did not end early and had its GPU to itself. */
public final class Trend {
    public static final String RUNS_TABLE = "trend_runs";
    public static final List<String> TABLE_NAMES =
            List.of(RUNS_TABLE, HeadlineTables.TIMES_TABLE, ScalingTables.FACTORS_TABLE, ScalingTables.ROWS_TABLE);

    private final List<TrendRun> runs = new ArrayList<>();
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final List<String> runsComparedPerStep = new ArrayList<>();
    private final List<NamedProfile> profiles;
    private final NamedProfile reference;

    private Trend(List<NamedProfile> profiles) {
        this.profiles = profiles;
        reference = profiles.stream()
                .filter(run -> run.profile().findHeadlineMetric().isPresent() && !isDisturbed(run))
                .filter(run -> profiles.stream()
                        .noneMatch(other -> run.profile()
                                .completeness()
                                .endsEarlierThan(other.profile().completeness())))
                .findFirst()
                .orElseThrow(() -> new BadInputException("The runs are not comparable: none has "
                        + (profiles.getFirst().profile().basis().isPerStep() ? "steps" : "work") + " in scope."));
        profiles.forEach(run -> runs.add(compareWithReference(run)));
        if (!runsComparedPerStep.isEmpty()) {
            diagnostics.add(DiagnosticCode.SPEEDUP_PER_STEP.create(String.join(", ", runsComparedPerStep)));
        }
        profiles.forEach(run -> run.profile()
                .coverage()
                .forEach(note -> diagnostics.add(DiagnosticCode.ABOUT_RUN.create(run.name(), note))));
    }

    /** Reads one run at a time. {@code reports} are those whose tables can be built afterward. */
    public static Trend computeTrend(List<RunSource> sources, List<Report> reports, Progress progress) {
        reports.forEach(ComparableReports::requireComparable);
        List<RunSetup> setups = sources.stream().map(RunSource::getSetup).toList();
        boolean needsEfficiency =
                setups.stream().map(RunSetup::jobSize).distinct().count() > 1
                        && !reports.contains(EfficiencyReport.REPORT);
        ProfilePlan plan = ProfilePlan.createPlan(
                setups,
                Stream.concat(
                                reports.stream(),
                                Stream.of(EfficiencyReport.REPORT).filter(_ -> needsEfficiency))
                        .toList());
        List<String> names = createUniqueNames(sources);
        return new Trend(IntStream.range(0, sources.size())
                .mapToObj(index ->
                        new NamedProfile(names.get(index), sources.get(index).computeProfile(plan, progress)))
                .toList());
    }

    /** Returns the default summaries, or all, that any of the runs can have rows of. */
    public static List<Report> selectReports(List<RunSource> sources, boolean all) {
        Set<Report> possible = sources.stream()
                .flatMap(source -> ComparableReports.selectReports(List.of(source.getSetup()), all).stream())
                .collect(Collectors.toSet());
        return ComparableReports.getAllReports().stream()
                .filter(possible::contains)
                .toList();
    }

    /** Runs of one name get that of their directory, and their position if that is equal too. */
    private static List<String> createUniqueNames(List<RunSource> sources) {
        List<String> names = sources.stream().map(RunSource::getName).toList();
        List<String> qualified = sources.stream()
                .map(source -> source.getRuns().stream()
                                .filter(_ -> Collections.frequency(names, source.getName()) > 1)
                                .flatMap(run -> Stream.ofNullable(run.getFiles()
                                        .getFirst()
                                        .toAbsolutePath()
                                        .normalize()
                                        .getParent()))
                                .map(directory -> directory.getFileName() + "/")
                                .findFirst()
                                .orElse("")
                        + source.getName())
                .toList();
        return IntStream.range(0, names.size())
                .mapToObj(index -> Collections.frequency(qualified, qualified.get(index)) > 1
                        ? names.get(index) + " #" + (index + 1)
                        : qualified.get(index))
                .toList();
    }

    /** Such a run can be clearly faster than the reference, but not by the factor that its time gives. */
    private boolean isDisturbed(NamedProfile run) {
        return run.profile().isMostlyQueued()
                && profiles.stream()
                        .anyMatch(other ->
                                other.profile().hasKernels() && !other.profile().isMostlyQueued());
    }

    private TrendRun compareWithReference(NamedProfile run) {
        Optional<ChangeStatus> status = Optional.of(ChangeStatus.NOT_COMPARABLE);
        Optional<Double> speedup = Optional.empty();
        try {
            Verdict verdict = new Comparison(reference, run).getVerdict();
            if (isDisturbed(run)) {
                diagnostics.add(DiagnosticCode.NO_SPEEDUP_WHILE_QUEUED.create(
                        run.name(),
                        Units.formatDuration(run.profile()
                                .getMetric(Metric.FOREIGN_QUEUE_TIME)
                                .total())));
            } else if (verdict.status() == ChangeStatus.NOT_COMPARABLE) {
                diagnostics.add(DiagnosticCode.NO_SPEEDUP.create(run.name(), verdict.headline()));
            } else {
                status = Optional.of(verdict.status()).filter(_ -> !run.name().equals(reference.name()));
                speedup = computeSpeedup(run);
                verdict.warnings().stream()
                        .filter(Trend::concernsSeries)
                        .forEach(warning -> diagnostics.add(
                                DiagnosticCode.ABOUT_RUN.create(reference.name() + " → " + run.name(), warning)));
            }
        } catch (NotComparableException failure) {
            diagnostics.add(DiagnosticCode.NO_SPEEDUP.create(run.name(), BadInputException.formatMessage(failure)));
        }
        double rankRatio = (double) run.profile().setup().jobSize()
                / reference.profile().setup().jobSize();
        return new TrendRun(run.name(), run.profile(), status, speedup, speedup.map(factor -> factor / rankRatio));
    }

    /** Versions of a program have other names and arguments, and a scaling series has other rank counts. */
    private static boolean concernsSeries(Diagnostic warning) {
        return switch (warning.code()) {
            case SETUP_DIFFERS ->
                !List.of("programs", "rank counts")
                        .contains(warning.parameters().getFirst());
            case ARGUMENTS_DIFFER, STEP_COUNTS_DIFFER, BASELINE_HAS_MORE_APIS -> false;
            default -> true;
        };
    }

    private Optional<Double> computeSpeedup(NamedProfile run) {
        RunProfile first = reference.profile();
        RunProfile second = run.profile();
        boolean coversOtherSteps = first.hasOtherStepCount(second)
                || (first.sumsSameSteps(second)
                        && first.completeness().isTruncated()
                        && !run.name().equals(reference.name()));
        if (coversOtherSteps) {
            runsComparedPerStep.add(run.name());
        }
        Metric metric = coversOtherSteps || first.basis().isPerStep() ? Metric.MEAN_STEP : Metric.ELAPSED;
        return Optional.of(first.getMetric(metric).total()
                        / second.getMetric(metric).total())
                .filter(Double::isFinite);
    }

    public List<TrendRun> getRuns() {
        return runs;
    }

    public boolean hasSeveralRankCounts() {
        return runs.stream().map(TrendRun::getRankCount).distinct().count() > 1;
    }

    /** Returns what the times of the runs are, such as {@code elapsed time (first to last GPU work)}. */
    public String describeHeadlineMetric() {
        RunProfile profile = reference.profile();
        return profile.basis().isPerStep()
                ? "mean " + profile.steps().getTitle() + " after warm-up"
                : "elapsed time (" + profile.basis().span().getDescription() + ")";
    }

    public String formatTitle() {
        return runs.getFirst().name() + " … " + runs.getLast().name();
    }

    /** Names the fastest of the comparable runs. */
    public String formatHeadline() {
        return runs.stream()
                .filter(run -> run.status().equals(Optional.of(ChangeStatus.FASTER))
                        && run.speedup().isPresent())
                .max(Comparator.comparingDouble(run -> run.speedup().orElseThrow()))
                .map(run -> "The fastest of " + runs.size() + " runs is " + run.name() + ", with a speed-up of "
                        + Units.formatFixed(run.speedup().orElseThrow(), 2) + " over " + reference.name() + ".")
                .orElse("No comparable run is faster than " + reference.name() + ".");
    }

    public String getReferenceName() {
        return reference.name();
    }

    /** Returns the tables of the runs and their times and, for several rank counts, those on scaling. */
    public List<Table> buildHeadlineTables() {
        HeadlineTables headlines = new HeadlineTables(this);
        List<Table> tables =
                new ArrayList<>(List.of(headlines.buildRunsTable(diagnostics), headlines.buildTimesTable()));
        if (hasSeveralRankCounts()) {
            ScalingTables scaling = new ScalingTables(runs);
            tables.add(scaling.buildFactorsTable());
            scaling.buildRowsTable().ifPresent(tables::add);
        }
        return tables;
    }

    /** {@code report} must be among those that the runs were read for. */
    public Table buildReportTable(Report report, boolean forDisplay) {
        return new SummarySeries(runs, report).buildTable(forDisplay);
    }
}
