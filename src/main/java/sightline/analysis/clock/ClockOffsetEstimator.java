package sightline.analysis.clock;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.util.TimeRange;

/**
 * Estimates the shift of each host's clock relative to the first host. The ends of collectives give the estimate, which
 * is then adjusted until no message arrives before it was sent.
 */
public final class ClockOffsetEstimator {
    private final Object2IntMap<String> hosts = new Object2IntOpenHashMap<>();
    private final Map<HostPair, ClockConstraint> constraints = new LinkedHashMap<>();
    private final long[] shifts;
    private final long[] uncertainties;
    private long collectiveCount;
    private long messageCount;
    private boolean consistent = true;

    private record HostPair(int first, int second) {}

    /** An edge of the host graph, or a path of them. */
    private record Edge(int host, long shiftNs, long uncertaintyNs) {}

    /** Add the messages, if any, and then call {@link #solveOffsets}. */
    public ClockOffsetEstimator(List<String> clockIds, List<? extends CollectiveTimes> collectives) {
        clockIds.forEach(clockId -> hosts.putIfAbsent(clockId, hosts.size()));
        shifts = new long[hosts.size()];
        uncertainties = new long[hosts.size()];
        collectives.forEach(this::addCollectives);
    }

    public void addMessage(String senderClockId, long sentNs, String receiverClockId, long receivedNs) {
        if (!senderClockId.equals(receiverClockId)) {
            messageCount++;
            addCausalOrder(hosts.getInt(senderClockId), sentNs, hosts.getInt(receiverClockId), receivedNs);
        }
    }

    public void solveOffsets() {
        propagateOffsets();
        restoreCausality();
    }

    private ClockConstraint getConstraint(int first, int other) {
        return constraints.computeIfAbsent(
                new HostPair(Math.min(first, other), Math.max(first, other)), _ -> new ClockConstraint());
    }

    private void addCausalOrder(int from, long causeNs, int to, long effectNs) {
        if (from < to) {
            getConstraint(from, to).addLowerBound(causeNs, effectNs);
        } else {
            getConstraint(from, to).addUpperBound(effectNs, causeNs);
        }
    }

    /** Compares each host only with the communicator's first, so that the cost is linear in the number of ranks. */
    private void addCollectives(CollectiveTimes series) {
        int[] hostIndexes =
                series.getMemberClockIds().stream().mapToInt(hosts::getInt).toArray();
        int[] involved = Arrays.stream(hostIndexes).distinct().sorted().toArray();
        Arrays.setAll(hostIndexes, member -> Arrays.binarySearch(involved, hostIndexes[member]));
        long[] lastEntry = new long[involved.length];
        long[] firstExit = new long[involved.length];
        long[] exits = new long[involved.length];
        int[] rankCountsByHost = new int[involved.length];
        Arrays.stream(hostIndexes).forEach(hostIndex -> rankCountsByHost[hostIndex]++);
        for (int round = 0; involved.length > 1 && round < series.getRoundCount(); round++) {
            if (!series.endsTogether(round)) {
                continue;
            }
            collectiveCount++;
            Arrays.fill(lastEntry, Long.MIN_VALUE);
            Arrays.fill(firstExit, Long.MAX_VALUE);
            Arrays.fill(exits, 0);
            for (int member = 0; member < hostIndexes.length; member++) {

                int hostIndex = hostIndexes[member];
                lastEntry[hostIndex] = Math.max(lastEntry[hostIndex], series.getEntryNs(member, round));
                firstExit[hostIndex] = Math.min(firstExit[hostIndex], series.getExitNs(member, round));
                exits[hostIndex] += series.getExitNs(member, round);
            }
            for (int hostIndex = 1; hostIndex < involved.length; hostIndex++) {
                ClockConstraint constraint = getConstraint(involved[0], involved[hostIndex]);
                // Uses the mean exit time: the earliest one is biased toward hosts with more ranks.
                constraint.addSimultaneousEvent(
                        exits[0] / rankCountsByHost[0], exits[hostIndex] / rankCountsByHost[hostIndex]);
                constraint.addLowerBound(lastEntry[0], firstExit[hostIndex]);
                constraint.addUpperBound(firstExit[0], lastEntry[hostIndex]);
            }
        }
    }

    /** Runs Dijkstra's algorithm from the first host, with the uncertainty as the distance. */
    private void propagateOffsets() {
        List<List<Edge>> neighbors =
                Stream.<List<Edge>>generate(ArrayList::new).limit(shifts.length).toList();
        constraints.forEach((pair, constraint) -> {
            ClockConstraint.Estimate estimate = constraint.estimateShift();
            neighbors.get(pair.first()).add(new Edge(pair.second(), estimate.shiftNs(), estimate.uncertaintyNs()));
            neighbors.get(pair.second()).add(new Edge(pair.first(), -estimate.shiftNs(), estimate.uncertaintyNs()));
        });
        BitSet visited = new BitSet();
        PriorityQueue<Edge> reachable = new PriorityQueue<>(Comparator.comparingLong(Edge::uncertaintyNs));
        for (int start = 0; start < shifts.length; start = visited.nextClearBit(start)) {
            reachable.add(new Edge(start, 0, start == 0 ? 0 : TimeRange.MAX_TIME_NS));
            while (!reachable.isEmpty()) {
                Edge edge = reachable.remove();
                if (!visited.get(edge.host())) {
                    visited.set(edge.host());
                    shifts[edge.host()] = edge.shiftNs();
                    uncertainties[edge.host()] = edge.uncertaintyNs();
                    for (Edge next : neighbors.get(edge.host())) {
                        long uncertaintyNs = edge.uncertaintyNs()
                                + Math.min(next.uncertaintyNs(), TimeRange.MAX_TIME_NS - edge.uncertaintyNs());
                        reachable.add(new Edge(next.host(), edge.shiftNs() + next.shiftNs(), uncertaintyNs));
                    }
                }
            }
        }
    }

    /**
     * Runs Bellman-Ford on the causal bounds. If it does not converge, the clocks drift, and the estimates are kept.
     */
    private void restoreCausality() {
        long[] adjustedShifts = shifts.clone();
        for (int pass = 0; pass <= shifts.length; pass++) {
            long[] before = adjustedShifts.clone();
            constraints.forEach((pair, constraint) -> {
                adjustedShifts[pair.second()] = Math.max(
                        adjustedShifts[pair.second()], adjustedShifts[pair.first()] + constraint.getLowerBoundNs());
                adjustedShifts[pair.first()] = Math.max(
                        adjustedShifts[pair.first()], adjustedShifts[pair.second()] - constraint.getUpperBoundNs());
            });
            if (Arrays.equals(before, adjustedShifts)) {
                for (int host = 0; host < shifts.length; host++) {
                    long shiftNs = adjustedShifts[host] - adjustedShifts[0];
                    uncertainties[host] = Math.max(uncertainties[host], Math.abs(shiftNs - shifts[host]));
                    shifts[host] = shiftNs;
                }
                return;
            }
        }
        consistent = false;
    }

    public long getShiftNs(String clock) {
        return hosts.containsKey(clock) ? shifts[hosts.getInt(clock)] : 0;
    }

    /** Returns {@link TimeRange#MAX_TIME_NS} for a host that no matched call connects to the first host. */
    public long getUncertaintyNs(String clock) {
        return uncertainties[hosts.getInt(clock)];
    }

    /** Describes the method and the remaining uncertainty. Returns nothing for a single host. */
    public List<Diagnostic> createDiagnostics() {
        List<Diagnostic> diagnostics = new ArrayList<>();
        long unverifiedHostCount = Arrays.stream(uncertainties)
                .filter(first -> first >= TimeRange.MAX_TIME_NS)
                .count();
        if (collectiveCount + messageCount > 0) {
            long largest = Arrays.stream(shifts).map(Math::abs).max().orElse(0);
            long uncertaintyNs = Arrays.stream(uncertainties)
                    .filter(first -> first < TimeRange.MAX_TIME_NS)
                    .max()
                    .orElse(0);
            diagnostics.add(DiagnosticCode.CLOCKS_ALIGNED.create(
                    hosts.size(), collectiveCount, messageCount, Duration.ofNanos(largest)));
            if (unverifiedHostCount + 1 < hosts.size()) {
                diagnostics.add(DiagnosticCode.CLOCK_UNCERTAINTY.create(Duration.ofNanos(uncertaintyNs)));
            }
        }
        if (unverifiedHostCount > 0) {
            diagnostics.add(DiagnosticCode.CLOCKS_UNVERIFIED.create(unverifiedHostCount));
        }
        if (!consistent) {
            long drift = constraints.values().stream()
                    .mapToLong(constraint -> constraint.getLowerBoundNs() - constraint.getUpperBoundNs())
                    .max()
                    .orElse(0);
            diagnostics.add(DiagnosticCode.CLOCK_DRIFT.create(Duration.ofNanos(Math.max(1, drift))));
        }
        return diagnostics;
    }
}
