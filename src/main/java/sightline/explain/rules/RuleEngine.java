package sightline.explain.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.RunFacts;
import sightline.model.EventKind;
import sightline.util.Units;

/** The registry of rules. It evaluates them in one pass, and collects their findings. */
public final class RuleEngine {

    private static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(
            EventKind.CUDA_CALLS,
            EventKind.OPENACC,
            EventKind.MPI,
            EventKind.NVTX,
            EventKind.PAGE_FAULTS,
            EventKind.OVERHEAD,
            EventKind.CPU_SAMPLES);

    /** Causes precede their symptoms, since the calls that one finding accounts for are skipped by later rules. */
    private static final List<ProcessRule> PROCESS_RULES = List.of(
            new RowByRowCopyRule(),
            new CopiesAroundLaunchesRule(),
            new HaloStagingRule(),
            new SmallGridRule(),
            new LowOccupancyRule(),
            new RegisterSpillRule(),
            new ManagedMemoryRule(),
            new AllocationInLoopRule(),
            new SlowCopiesRule(),
            new SmallCopiesRule(),
            new SyncAfterLaunchRule(),
            new LaunchOverheadRule(),
            new ProfilerOverheadRule());

    private final RunFacts facts;
    private final List<RunRule> runRules;
    private final List<Finding> processFindings;

    public RuleEngine(RunFacts facts, AnalysisPass pass) {
        this.facts = facts;
        runRules = List.of(
                new UnmatchedMpiCallRule(facts),
                LongPhaseRule.createForStartup(facts),
                LongPhaseRule.createForTeardown(facts),
                new OneTimeCostRule(facts),
                new LoadImbalanceRule(facts),
                new LateRanksRule(facts),
                new NcclWaitRule(facts),
                new CopiesInsideMpiRule(facts),
                new SmallMessagesRule(facts),
                new GpuIdleInMpiRule(facts),
                new LongMpiCallsRule(facts),
                new HostBoundRule(facts),
                new SharedGpuRule(facts),
                new QueuedWorkRule(facts),
                new IrregularStepsRule(facts));
        processFindings = pass.addCollector(REQUIREMENTS, ArrayList::new, this::evaluateProcess, List::addAll);
        runRules.forEach(rule -> pass.addConsumer(REQUIREMENTS, rule::addProcess));
    }

    private void evaluateProcess(List<Finding> findings, ScopedProcess scoped) {
        ProcessRuleContext.createContext(scoped.withCountersFolded(), facts)
                .ifPresent(context -> PROCESS_RULES.forEach(
                        rule -> rule.evaluateProcess(context).ifPresent(findings::add)));
    }

    /** Returns at most one finding per rule, the most important first. Requires that the pass was executed. */
    public List<Finding> collectFindings() {
        List<Finding> findings = processFindings.stream()
                .collect(Collectors.groupingBy(Finding::ruleId, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(this::selectWorstFinding)
                .collect(Collectors.toCollection(ArrayList::new));
        runRules.forEach(rule -> rule.evaluateRun(List.copyOf(findings))
                .map(finding -> rule.getPathKinds().isEmpty()
                        ? finding
                        : finding.withPathTime(facts.getPathTimeNs(rule.getPathKinds())))
                .ifPresent(findings::add));
        findings.sort(Finding.RANKING);
        return findings;
    }

    /** Takes the findings of one rule, and appends the number of the other processes to the evidence. */
    private Finding selectWorstFinding(List<Finding> findings) {
        Finding finding = Collections.max(findings, Comparator.comparingLong(Finding::costNs))
                .withPathTime(findings.stream().mapToLong(Finding::pathNs).sum());
        int others = findings.size() - 1;
        if (others == 0) {
            return finding;
        }
        String evidence = finding.evidence() + " The same shows on " + Units.formatCount(others) + " other "
                + (facts.getRankTimes().getRanks().isEmpty()
                        ? "process" + (others == 1 ? "." : "es.")
                        : "rank" + (others == 1 ? "." : "s."));
        return finding.withEvidence(evidence);
    }
}
