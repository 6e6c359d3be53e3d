package sightline.explain.rules;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.KernelLaunch;
import sightline.analysis.kernel.LaunchTotals;
import sightline.explain.facts.FindingFormatter;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelNames;
import sightline.util.Units;

/** Collects the launches of the user's long kernels that have some property, as the occurrences of a finding. */
final class SelectedKernels {
    private final List<Map.Entry<KernelLaunch, LaunchTotals.Totals>> launches;
    private final ProcessRuleContext context;

    SelectedKernels(ProcessRuleContext context, Predicate<KernelLaunch> filter) {
        this.context = context;
        launches = context.getLaunchTotals().getGroups().asMap().entrySet().stream()
                .filter(group -> filter.test(group.getKey())
                        && !KernelNames.isLibraryKernel(group.getKey().name()))
                .filter(group -> group.getValue().getTimeNs()
                        >= Thresholds.LONG_KERNEL_NS
                                * group.getValue().getDurations().getCount())
                .sorted(Comparator.comparingLong(group -> -group.getValue().getTimeNs()))
                .toList();
    }

    /** Returns the sum of the durations, which is an upper bound of the cost. */
    long getTimeNs() {
        return launches.stream()
                .mapToLong(group -> group.getValue().getTimeNs())
                .sum();
    }

    /** Returns the launch with the most time. Requires that there is one. */
    KernelLaunch getTopLaunch() {
        return launches.getFirst().getKey();
    }

    int getTopRow() {
        return launches.getFirst().getValue().getLongestRow();
    }

    /** The time in which a kernel waits for managed memory does not count. */
    FindingBuilder collectOccurrences() {
        EventTable<GpuOp> work = context.getGpuWork();
        boolean[] isSelected = new boolean[work.getDescriptors().size()];
        launches.forEach(
                group -> isSelected[work.getDescriptorId(group.getValue().getLongestRow())] = true);
        FindingBuilder builder = new FindingBuilder(
                context,
                IntervalSet.fromRange(context.getScopedProcess().getWindow())
                        .subtract(context.getMigrations().getTimes()));
        context.getScopedProcess()
                .forEachMatch(
                        work,
                        isSelected,
                        (row, _, startNs, endNs, _) ->
                                builder.addOccurrence(context.getKernelSite(row), startNs, endNs));
        return builder;
    }

    /** Returns text such as {@code a.c:3 runs for 2 s}, with the others that have the property. */
    String describeTopKernel(String property) {
        String site = context.getKernelSite(getTopRow()).name();
        List<String> others = launches.stream()
                .filter(group -> 10 * group.getValue().getTimeNs() >= getTimeNs())
                .map(group ->
                        context.getKernelSite(group.getValue().getLongestRow()).name())
                .filter(other -> !other.equals(site))
                .distinct()
                .toList();
        return site + " runs for "
                + Units.formatDuration(launches.getFirst().getValue().getTimeNs()) + " " + property + "."
                + (others.isEmpty() ? "" : " It is similar for " + FindingFormatter.formatList(others) + ".");
    }
}
