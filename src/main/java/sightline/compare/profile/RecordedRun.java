package sightline.compare.profile;

import java.util.List;
import java.util.function.Supplier;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.scope.Scope;
import sightline.model.Run;
import sightline.report.Report;
import sightline.table.Table;
import sightline.util.Progress;

/**
 * A run with its events, and the part of it to compare.
 *
 * @param cacheSupplier returns the cache for one computation. A new one each time keeps the heap of many runs at that of one
 */
public record RecordedRun(Run run, Supplier<AnalysisCache> cacheSupplier, Scope scope) implements RunSource {
    public RecordedRun(Run run, Scope scope) {
        this(run, () -> new AnalysisCache(run), scope);
    }

    @Override
    public String getName() {
        return run.getName();
    }

    @Override
    public RunSetup getSetup() {
        return RunSetup.describeRun(run);
    }

    @Override
    public List<Run> getRuns() {
        return List.of(run);
    }

    @Override
    public RunProfile computeProfile(ProfilePlan plan, Progress progress) {
        return new RunProfiler(cacheSupplier.get(), scope, plan, progress).computeProfile();
    }

    /** Computes a report that {@code profile} lacks, with a pass over its events alone. */
    public ReportProfile computeReport(Report report, RunProfile profile, Progress progress) {
        ComparedPart part =
                new ComparedPart(cacheSupplier.get(), scope, profile.basis().span(), progress);
        AnalysisPass pass = part.preparePass(List.of(report));
        Supplier<Table> table = part.registerReport(pass, report);
        pass.execute();
        return ReportRows.readReport(report, table.get(), profile.stepDivisor(), new Anonymizer(getRuns()));
    }
}
