package sightline.compare;

import java.util.List;
import java.util.Map;
import sightline.compare.match.RunMatching;
import sightline.compare.match.SiteCatalog;
import sightline.compare.profile.CostKind;
import sightline.compare.profile.MeasurementKey;
import sightline.compare.profile.ReportProfile;
import sightline.compare.profile.RunProfile;
import sightline.model.Api;
import sightline.report.Report;
import sightline.report.openacc.DirectiveReport;

/** Joins the rows of two profiles, across the edits that moved their directives and renamed their kernels. */
public final class RowMatcher {
    private final RunProfile before;
    private final RunProfile after;
    private final RunMatching matching;

    /** The renames of the names and qualifiers that are a location or a kernel. */
    private final Map<String, String> costRenames;

    public RowMatcher(RunProfile before, RunProfile after) {
        this.before = before;
        this.after = after;
        matching = new RunMatching(SiteCatalog.fromSnapshot(before.sites()), SiteCatalog.fromSnapshot(after.sites()));
        costRenames = matching.computeRenames(RunProfile::getCostName);
    }

    RunMatching getMatching() {
        return matching;
    }

    TreeMatching matchTrees(ReportProfile beforeReport, ReportProfile afterReport) {
        return new TreeMatching(beforeReport.nodes(), afterReport.nodes(), costRenames);
    }

    public List<Change> compareReports(Report report, ReportProfile beforeReport, ReportProfile afterReport) {
        TreeMatching tree = matchTrees(beforeReport, afterReport);
        Map<String, String> names = tree.isTree() ? tree.getRenames() : matching.computeRenames(report.rowName());
        return RowJoiner.joinRows(
                beforeReport.rows(),
                afterReport.rows(),
                key -> translateKey(key, names),
                // The record type of an MPI call and the launch configuration of a kernel can change between runs.
                report.isSummary() && (report.api() == Api.MPI || report.api() == Api.CUDA),
                scaleThreshold(
                        SignificanceThreshold.createForUnit(afterReport.metric().unit()), 1));
    }

    public List<Change> compareCosts(CostKind kind) {
        double share =
                CostKind.PER_PROCESS.contains(kind) ? 1.0 / Math.max(before.processCount(), after.processCount()) : 1;
        return RowJoiner.joinRows(
                before.getCosts(kind),
                after.getCosts(kind),
                key -> translateKey(key, costRenames),
                false,
                scaleThreshold(SignificanceThreshold.TIME, share));
    }

    List<Change> compareLineCosts() {
        Map<String, String> names = matching.computeRenames(DirectiveReport.BY_LINE.rowName());
        return RowJoiner.joinRows(
                before.lineCosts(),
                after.lineCosts(),
                key -> translateKey(key, names),
                false,
                scaleThreshold(SignificanceThreshold.TIME, 1));
    }

    private MeasurementKey translateKey(MeasurementKey key, Map<String, String> names) {
        return new MeasurementKey(
                names.getOrDefault(key.name(), key.name()),
                key.qualifiers().stream()
                        .map(text -> costRenames.getOrDefault(text, text))
                        .toList());
    }

    /** Periodic work has a slightly different frequency in a run of another length, so one call per process is tolerated. */
    private SignificanceThreshold scaleThreshold(SignificanceThreshold totalThreshold, double share) {
        double steps = Math.min(before.stepDivisor(), after.stepDivisor());
        double calls =
                before.stepDivisor() == after.stepDivisor() ? totalThreshold.minCallChange() : before.processCount();
        return new SignificanceThreshold(
                totalThreshold.minChange() / steps, calls * share / steps, totalThreshold.higherIsBetter());
    }
}
