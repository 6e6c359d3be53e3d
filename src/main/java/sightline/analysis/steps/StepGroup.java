package sightline.analysis.steps;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sightline.model.ProcessTimeRange;

/** Some steps of a run, such as the outliers or those with one activity. It adds up the processes that have them. */
public final class StepGroup {
    /** The node of the call tree that grows in these steps. Its path is empty for time outside all nodes. */
    public record Growth(List<String> path, double perStepNs) {}

    private final Map<List<String>, Double> growthByPath = new LinkedHashMap<>();
    private final Map<Integer, Integer> processCountsByPeriod = new TreeMap<>();
    private int processCount;
    private long stepCount;
    private long timeNs;
    private double excessNs;
    private @Nullable ProcessTimeRange longest;

    /**
     * Adds the steps of one process.
     *
     * @param period 0 if there is none
     */
    void addProcess(int processStepCount, long processTimeNs, int period, ProcessTimeRange longestStep) {
        processCount++;
        stepCount += processStepCount;
        timeNs += processTimeNs;
        processCountsByPeriod.merge(period, 1, Integer::sum);
        updateLongest(longestStep);
    }

    /** Adds by how much the steps of a process exceed usual ones in total, and the part of one node in that. */
    void addGrowth(double processExcessNs, List<String> path, double nodeExcessNs) {
        excessNs += processExcessNs;
        growthByPath.merge(path, nodeExcessNs, Double::sum);
    }

    private void updateLongest(ProcessTimeRange step) {
        if (longest == null
                || step.timeRange().getLengthNs() > longest.timeRange().getLengthNs()) {
            longest = step;
        }
    }

    void merge(StepGroup other) {
        processCount += other.processCount;
        stepCount += other.stepCount;
        timeNs += other.timeNs;
        excessNs += other.excessNs;
        other.growthByPath.forEach((path, growthNs) -> growthByPath.merge(path, growthNs, Double::sum));
        other.processCountsByPeriod.forEach(
                (period, count) -> processCountsByPeriod.merge(period, count, Integer::sum));
        updateLongest(other.getLongestStep());
    }

    public int getProcessCount() {
        return processCount;
    }

    public long getStepsPerProcess() {
        return Math.round((double) stepCount / processCount);
    }

    public long getTimeNs() {
        return timeNs;
    }

    public double getMeanNs() {
        return (double) timeNs / stepCount;
    }

    /** Returns by how much these steps of the mean process exceed as many usual ones. */
    public long getExcessPerProcessNs() {
        return Math.round(excessNs / processCount);
    }

    /** Returns the period of most processes, if they have one. */
    public Optional<Integer> findPeriod() {
        return Optional.of(Collections.max(processCountsByPeriod.entrySet(), Map.Entry.comparingByValue())
                        .getKey())
                .filter(period -> period > 0);
    }

    /** Returns empty for the usual steps and for an activity. */
    public Optional<Growth> findGrowth() {
        return growthByPath.entrySet().stream()
                .max(Comparator.comparingDouble(entry -> Math.abs(entry.getValue())))
                .map(entry -> new Growth(entry.getKey(), entry.getValue() / stepCount));
    }

    public ProcessTimeRange getLongestStep() {
        return Objects.requireNonNull(longest);
    }
}
