package sightline.compare.profile;

import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.steps.ProcessSteps;
import sightline.analysis.steps.ScopedSteps;

/** The steps of a process that are compared, and its view from the end of their warm-up on. */
record SteadySteps(ScopedSteps steps, ScopedProcess view) {
    /** The steps are the ranges of the scope's NVTX name, unless the scope asks for time steps. */
    static SteadySteps findSteps(ScopedProcess scoped, AnalysisContext context) {
        Scope scope = scoped.getScope();
        ProcessSteps all = scope.steps().isPerStep()
                ? context.getSteps().getSteps(scoped.getProcess())
                : ProcessSteps.fromRanges(
                        scoped,
                        scope.nvtxName(),
                        scoped.getEvents().getNvtxRanges().matchDescriptors(scope::matchesNvtxRange));
        ScopedSteps steps = ScopedSteps.selectSteps(all, scoped);
        int firstSteadyIndex = steps.isEmpty() ? all.size() : steps.indexes().getInt(steps.countWarmUpSteps());
        return new SteadySteps(steps, scoped.restrictTo(all.getTimes(firstSteadyIndex)));
    }
}
