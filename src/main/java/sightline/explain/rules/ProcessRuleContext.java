package sightline.explain.rules;

import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.LaunchTotals;
import sightline.analysis.openacc.DirectiveAttribution;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.ProcessActivity;
import sightline.explain.facts.RunFacts;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.ProgrammingModel;
import sightline.storage.column.LongColumn;
import sightline.util.Lazy;

/** A process as the rules examine it: from its first GPU work to its last, in scope.  */
final class ProcessRuleContext {
    private final ScopedProcess scoped;
    private final EventTable<CudaCall> calls;
    private final EventTable<GpuOp> work;
    private final ProgrammingModel model;
    private final IntervalSet kernelIdleTimes;
    private final LaunchedWork launched;
    private final LongColumn directiveRowsByCall;
    private final NvtxRangeNames ranges;
    private final @Nullable FindingSite[] directiveSites;
    private final @Nullable FindingSite[] kernelSites;
    private final BitSet attributedCalls = new BitSet();

    private final Lazy<IntervalSet> pathTimes;
    private final RunFacts facts;
    private final IntervalSet recurringIdleTimes;
    private final long recurringTimeNs;
    private final MigrationBursts migrations;
    private final LaunchTotals launches = new LaunchTotals();

    private ProcessRuleContext(ScopedProcess scoped, RunFacts facts) {
        this.scoped = scoped;
        this.facts = facts;
        pathTimes = new Lazy<>(facts.getCriticalPath().getProcessPath(scoped.getProcess())::findTimes);
        // The copies of the MPI library are not the program's.
        MpiTransfers.findOrBuild(scoped.getProcess())
                .workRows()
                .asIntList()
                .intStream()
                .map(scoped.getProcess().getCorrelationIndex()::getApiCallRow)
                .filter(call -> call != EventTable.NONE)
                .forEach(attributedCalls::set);
        calls = scoped.getEvents().getCudaCalls();
        work = scoped.getEvents().getGpuWork();
        model = scoped.getProcess().getProgrammingModel();
        kernelIdleTimes = scoped.getTimesInScope().subtract(ProcessActivity.KERNELS.findIntervals(scoped));
        IntervalSet oneTimeGaps = facts.getGpuActivity().findTracksByDevice(scoped.getProcess()).keySet().stream()
                .map(facts::getOneTimeGaps)
                .reduce(IntervalSet::intersect)
                .orElse(IntervalSet.NONE);
        recurringIdleTimes = oneTimeGaps.isEmpty() ? kernelIdleTimes : kernelIdleTimes.subtract(oneTimeGaps);
        recurringTimeNs = scoped.getTimesInScope().subtract(oneTimeGaps).getLengthNs();
        migrations = new MigrationBursts(scoped);
        launches.addProcess(scoped);
        launched = LaunchedWork.findWork(scoped, _ -> true);
        directiveRowsByCall = DirectiveAttribution.findOutermostDirectives(scoped.getProcess());
        ranges = new NvtxRangeNames(scoped);
        directiveSites =
                new FindingSite[scoped.getEvents().getOpenAcc().getDescriptors().size()];
        kernelSites = new FindingSite[work.getDescriptors().size()];
    }

    /** Returns empty for a process without GPU work. */
    static Optional<ProcessRuleContext> createContext(ScopedProcess whole, RunFacts facts) {
        return whole.getEvents()
                .getGpuWork()
                .findTimeSpan()
                .map(span -> new ProcessRuleContext(whole.restrictTo(span), facts));
    }

    ScopedProcess getScopedProcess() {
        return scoped;
    }

    EventTable<CudaCall> getCalls() {
        return calls;
    }

    EventTable<GpuOp> getGpuWork() {
        return work;
    }

    LaunchedWork getLaunchedWork() {
        return launched;
    }

    ProgrammingModel getProgrammingModel() {
        return model;
    }

    /** Returns the times during which no kernel of the process runs. Host activity outside them costs nothing. */
    IntervalSet getKernelIdleTimes() {
        return kernelIdleTimes;
    }

    /** Returns the times during which the critical path is in this process. */
    IntervalSet findPathTimes() {
        return pathTimes.get();
    }

    /** Returns the {@link #getKernelIdleTimes} outside one-time gaps. */
    IntervalSet getRecurringIdleTimes() {
        return recurringIdleTimes;
    }

    /** Returns the length of the times in scope outside one-time gaps. */
    long getRecurringTimeNs() {
        return recurringTimeNs;
    }

    RunFacts getRunFacts() {
        return facts;
    }

    MigrationBursts getMigrations() {
        return migrations;
    }

    LaunchTotals getLaunchTotals() {
        return launches;
    }

    boolean exceedsThreshold(long costNs) {
        return CostThreshold.MINOR.isExceededBy(costNs, recurringTimeNs);
    }

    /** Returns true for a call within a compute construct, which the runtime makes for the kernel and its arguments. */
    boolean isInComputeConstruct(int call) {
        int directive = getDirectiveRow(call);
        return directive != EventTable.NONE
                && scoped.getEvents().getOpenAcc().getDescriptor(directive).kind() == OpenAccKind.COMPUTE_CONSTRUCT;
    }

    /** Returns true if a previous finding accounts for {@code call}. */
    boolean isAttributed(int call) {
        return attributedCalls.get(call);
    }

    void markAttributed(BitSet callRows) {
        attributedCalls.or(callRows);
    }

    /** Returns the row of the outermost OpenACC event around {@code call}, or {@link EventTable#NONE}. */
    int getDirectiveRow(int call) {
        return call == EventTable.NONE ? EventTable.NONE : directiveRowsByCall.getInt(call);
    }

    FindingSite getDirectiveSite(int row) {
        EventTable<OpenAccSite> directives = scoped.getEvents().getOpenAcc();
        return getCachedSite(
                directiveSites,
                directives.getDescriptorId(row),
                () -> FindingSite.fromDirective(directives.getDescriptor(row)));
    }

    FindingSite getCallSite(int call) {
        int directive = getDirectiveRow(call);
        return directive != EventTable.NONE
                ? getDirectiveSite(directive)
                : FindingSite.fromName(ranges.findEnclosingName(calls, call), model);
    }

    FindingSite getKernelSite(int row) {
        int directive =
                getDirectiveRow(scoped.getProcess().getCorrelationIndex().getApiCallRow(row));
        return directive != EventTable.NONE
                        && !getDirectiveSite(directive).name().isEmpty()
                ? getDirectiveSite(directive)
                : getCachedSite(
                        kernelSites,
                        work.getDescriptorId(row),
                        () -> FindingSite.fromKernel(scoped.getProcess(), work.getDescriptor(row)));
    }

    private static FindingSite getCachedSite(
            @Nullable FindingSite[] sites, int descriptorId, Supplier<FindingSite> factory) {
        FindingSite site = sites[descriptorId];
        if (site == null) {
            site = factory.get();
            sites[descriptorId] = site;
        }
        return site;
    }

    /** Matches {@code names} against the call descriptors. The result is indexed by descriptor id. */
    boolean[] matchCallNames(Pattern names) {
        return calls.matchDescriptors(call -> names.matcher(call.name()).matches());
    }

    /** Prepends text such as {@code On rank 2, } if the process has a rank. */
    String prefixWithRank(String message) {
        OptionalInt rank = scoped.getProcess().getRank();
        return rank.isPresent() ? "On rank " + rank.getAsInt() + ", " + message : message.replaceFirst("^the ", "The ");
    }
}
