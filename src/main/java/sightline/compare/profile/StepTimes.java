package sightline.compare.profile;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import sightline.analysis.steps.ScopedSteps;
import sightline.storage.column.LongColumn;
import sightline.util.Distribution;
import sightline.util.Lazy;
import sightline.util.Moments;

/** The durations of a run's steps, in all processes. */
final class StepTimes {

    /**
     * For a normal distribution: the standard error of the median, times sqrt(count), per median absolute deviation.
     */
    private static final double ERROR_PER_DEVIATION = 1.2533 * 1.4826;

    private final List<LongColumn> durationsByProcess = new ArrayList<>();
    private final IntArrayList warmUpCounts = new IntArrayList();
    private final Lazy<Distribution> durations = new Lazy<>(() -> collectValues(LongUnaryOperator.identity()));

    private boolean hasUnclosedSteps;
    private int firstNumber = 1;

    void addProcess(ScopedSteps steps) {
        hasUnclosedSteps |= steps.all().hasUnclosedSteps();
        if (!steps.isEmpty()) {
            firstNumber = steps.getNumber(0);
            durationsByProcess.add(steps.durations());
            warmUpCounts.add(steps.countWarmUpSteps());
        }
    }

    /** Counts the steps after the warm-up, in all processes. */
    long countSteadySteps() {
        return durations.get().getCount() - warmUpCounts.intStream().sum();
    }

    /** Returns the divisor that makes a total one per step. */
    double countSteadyStepsPerProcess() {
        return isEmpty() ? 1 : (double) countSteadySteps() / durationsByProcess.size();
    }

    private double getWarmUpTimePerProcessNs() {
        return IntStream.range(0, warmUpCounts.size())
                .mapToLong(process -> durationsByProcess
                        .get(process)
                        .streamValues()
                        .limit(warmUpCounts.getInt(process))
                        .sum())
                .average()
                .orElse(0);
    }

    boolean isEmpty() {
        return durationsByProcess.isEmpty();
    }

    private long getStepsPerProcess() {
        return Math.round((double) durations.get().getCount() / durationsByProcess.size());
    }

    private Measurement computeMedian() {
        double median = durations.get().computeSummary().median();
        double scatter = ERROR_PER_DEVIATION
                * collectValues(duration -> Math.round(Math.abs(duration - median)))
                        .computeSummary()
                        .median();
        return Measurement.createMeasurement(median, 0, scatter * scatter / getStepsPerProcess());
    }

    private Distribution collectValues(LongUnaryOperator fromDuration) {
        Distribution values = new Distribution();
        durationsByProcess.forEach(
                steps -> steps.streamValues().map(fromDuration).forEach(values::addValue));
        return values;
    }

    private int getMaxStepCount() {
        return durationsByProcess.stream().mapToInt(LongColumn::size).max().orElse(0);
    }

    /** Returns the durations of one step after warm-up. Ranks are synchronized, so more ranks are no independent samples. */
    private LongSummaryStatistics summarizeSteadyStep(int step) {
        LongSummaryStatistics summary = new LongSummaryStatistics();
        for (int process = 0; process < warmUpCounts.size(); process++) {
            if (step >= warmUpCounts.getInt(process)
                    && step < durationsByProcess.get(process).size()) {
                summary.accept(durationsByProcess.get(process).get(step));
            }
        }
        return summary;
    }

    /** Adds the metrics of the steps, if there are any, to {@code metrics}. */
    StepProfile buildProfile(String name, Map<Metric, Measurement> metrics) {
        int stepCount = getMaxStepCount();
        int blockSize = HashCommon.nextPowerOfTwo(Math.max(1, Math.ceilDiv(stepCount, StepProfile.MAX_BLOCK_COUNT)));
        long[] blockSumsNs = new long[Math.ceilDiv(stepCount, blockSize)];
        int[] blockCounts = new int[blockSumsNs.length];
        LongSummaryStatistics all = new LongSummaryStatistics();
        Moments means = new Moments();
        int slowestIndex = 0;
        double slowestNs = 0;
        for (int index = 0; index < stepCount; index++) {
            LongSummaryStatistics step = summarizeSteadyStep(index);
            if (step.getCount() > 0) {
                all.combine(step);
                means.addValue(step.getAverage());
                blockSumsNs[index / blockSize] += Math.round(step.getAverage());
                blockCounts[index / blockSize]++;
                slowestIndex = step.getAverage() > slowestNs ? index : slowestIndex;
                slowestNs = Math.max(slowestNs, step.getAverage());
            }
        }
        if (!isEmpty()) {
            Measurement median = computeMedian();
            metrics.put(
                    Metric.MEAN_STEP,
                    Measurement.createMeasurement(all.getAverage(), 0, means.getVariance() / means.getCount()));
            metrics.put(Metric.MEDIAN_STEP, median);
            metrics.put(Metric.WARM_UP_STEPS, Measurement.createMeasurement(getWarmUpTimePerProcessNs()));
            metrics.put(Metric.SLOWEST_STEP_EXCESS, Measurement.createMeasurement(slowestNs - median.total()));
        }
        return new StepProfile(
                name,
                isEmpty() ? 0 : getStepsPerProcess(),
                hasUnclosedSteps,
                firstNumber + slowestIndex,
                blockSize,
                blockSumsNs,
                blockCounts);
    }
}
