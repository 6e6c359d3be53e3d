package sightline.compare;

import java.util.List;
import sightline.compare.match.RunMatching;
import sightline.compare.profile.RecordedRun;
import sightline.report.Report;
import sightline.util.Progress;

/** A comparison of two recorded runs that computes each diff on request, with another pass over each run. */
public record RunPair(RecordedRun before, RecordedRun after, Comparison comparison) {
    public static RunPair compareRuns(RecordedRun before, RecordedRun after, Progress progress) {
        return new RunPair(before, after, Comparison.compareRuns(before, after, List.of(), progress));
    }

    public Verdict getVerdict() {
        return comparison.getVerdict();
    }

    public RunMatching getMatching() {
        return comparison.getMatching();
    }

    public Diff computeDiff(Report report, Progress progress) {
        ComparableReports.requireComparable(report);
        return comparison.computeDiff(
                report,
                before.computeReport(report, comparison.getBefore(), progress),
                after.computeReport(report, comparison.getAfter(), progress));
    }
}
