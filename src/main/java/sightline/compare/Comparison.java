package sightline.compare;

import java.util.List;
import java.util.Optional;
import sightline.compare.match.RunMatching;
import sightline.compare.profile.ProfilePlan;
import sightline.compare.profile.ReportProfile;
import sightline.compare.profile.RunProfile;
import sightline.compare.profile.RunSource;
import sightline.report.Report;
import sightline.util.Progress;

/** Compares two runs, or the means of their repeats, and provides the verdict and the diff of any summary. */
public final class Comparison {
    private final RunProfile before;
    private final RunProfile after;
    private final RowMatcher matcher;
    private final Verdict verdict;

    /** Throws {@link NotComparableException} if a run has no work to compare. */
    public Comparison(NamedProfile first, NamedProfile second) {
        before = first.profile();
        after = second.profile();
        ComparabilityCheck check = new ComparabilityCheck(first, second);
        check.requireWork();
        matcher = new RowMatcher(before, after);
        verdict = new VerdictBuilder(before, after, matcher).buildVerdict(first.name() + " → " + second.name(), check);
    }

    /** Reads each run once. The scopes of the sources may differ only in their time range. */
    public static Comparison compareRuns(RunSource before, RunSource after, List<Report> reports, Progress progress) {
        reports.forEach(ComparableReports::requireComparable);
        // This needs only metadata, and so fails before any event is read.
        if (before.getSetup().hasGpuWork() != after.getSetup().hasGpuWork()) {
            throw new NotComparableException(
                    (before.getSetup().hasGpuWork() ? after.getName() + " (after)" : before.getName() + " (before)")
                            + " has no GPU work, and the other has");
        }
        ProfilePlan plan = ProfilePlan.createPlan(List.of(before.getSetup(), after.getSetup()), reports);
        return new Comparison(
                NamedProfile.computeProfile(before, plan, progress),
                NamedProfile.computeProfile(after, plan, progress));
    }

    public Verdict getVerdict() {
        return verdict;
    }

    public RunMatching getMatching() {
        return matcher.getMatching();
    }

    public RunProfile getBefore() {
        return before;
    }

    public RunProfile getAfter() {
        return after;
    }

    public RowMatcher getRowMatcher() {
        return matcher;
    }

    /** Returns the diff of a report that the runs were read for, or empty if a baseline lacks it. */
    public Optional<Diff> findDiff(Report report) {
        ReportProfile beforeReport = before.reports().get(report.name());
        ReportProfile afterReport = after.reports().get(report.name());
        return beforeReport == null || afterReport == null
                ? Optional.empty()
                : Optional.of(computeDiff(report, beforeReport, afterReport));
    }

    public Diff computeDiff(Report report, ReportProfile beforeReport, ReportProfile afterReport) {
        return new ReportDiffer(before, after, matcher).computeDiff(report, beforeReport, afterReport);
    }
}
